"""The paper's figure 2: BSF by kind and rate of knowledge, on MLP data with d = 20.

The rate is the share of true edges given, or of variables placed in their layer of the true graph.
The paper does not print the values behind its plot, so the last rows compare conclusions.
"""

from dataclasses import replace
from functools import partial
from itertools import pairwise, product

from benchmarks import cases
from benchmarks.jobs import Hints
from benchmarks.runs import Runs, Sample
from benchmarks.section import ABSENT, Section, cell

_RATES = {
    "required": (0, 0.2, 0.5, 1),
    "initial": (0, 0.2, 0.5, 1),
    "tiers": (0, 0.25, 0.5, 0.75, 1),
}
_METHODS = {"paper": "Paper's method", "nedag": "Default"}
_PAPER_BEST = {200: "required and initial", 1000: "tiers"}
Curves = dict[str, dict[float, Sample]]


def knowledge(runs: Runs) -> Section:
    panels = {
        (learner, n): _curves(runs, learner, n) for learner, n in product(_METHODS, _PAPER_BEST)
    }
    titled = {f"{_METHODS[learner]}, n = {n:,}": curves for (learner, n), curves in panels.items()}
    steps = [("tiers", 0), *((kind, rate) for kind in _RATES for rate in _RATES[kind] if rate)]
    rows = [
        [
            f"{kind.capitalize()}, {rate:.0%}" if rate else "None",
            *(cell(curves[kind][rate], "bsf", 2) for curves in panels.values()),
        ]
        for kind, rate in steps
    ]
    rows += [
        ["Kinds whose BSF rises at every step", *(_rising(curves) for curves in panels.values())],
        ["… in the paper", *("all" if learner == "paper" else ABSENT for learner, _ in panels)],
        ["Best kind at 50%", *(_best(curves) for curves in panels.values())],
        [
            "Most useful in the paper",
            *(_PAPER_BEST[n] if learner == "paper" else ABSENT for learner, n in panels),
        ],
    ]
    section = Section()
    section.table(["Knowledge", *titled], rows)
    return section


def _curves(runs: Runs, learner: str, n: int) -> Curves:
    get = partial(runs.get, learner, replace(cases.MLP, n=n), seeds=cases.FEW_SEEDS)
    return {
        kind: {rate: get(hints=Hints(**{kind: rate})) for rate in rates}
        for kind, rates in _RATES.items()
    }


def _comparable(curves: Curves) -> bool:
    seeds = {tuple(sample.by_seed) for curve in curves.values() for sample in curve.values()}
    return len(seeds) == 1 and seeds != {()}


def _rising(curves: Curves) -> str:
    kinds = [
        kind
        for kind, curve in curves.items()
        if all(a.mean("bsf") < b.mean("bsf") for a, b in pairwise(curve.values()))
    ]
    return (", ".join(kinds) or "none") if _comparable(curves) else ABSENT


def _best(curves: Curves) -> str:
    best = max(curves, key=lambda kind: curves[kind][0.5].mean("bsf"))
    return best if _comparable(curves) else ABSENT
