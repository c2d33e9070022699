"""Simulations with the flaws of real tables, and how crowded the graphs get."""

from itertools import product

from benchmarks import cases
from benchmarks.runs import NOTHING, Runs, Sample
from benchmarks.section import Section, counted, number
from benchmarks.tables.suite import relative_shd

_LEARNERS = {"release": "0.1.0", "nedag": "NEDAG"}
_DETAILS = {"nedag:main": "`main`", "nedag": "`balanced`", "nedag:all": "`all`"}


def flawed(runs: Runs) -> Section:
    section, rows, totals = Section(), [], [NOTHING] * len(_LEARNERS)
    for (variant, flaw), (name, clean) in product(cases.FLAWS.items(), cases.CLEAN.items()):
        case = clean.varied(variant)
        samples = [runs.get(learner, case, seeds=cases.FEW_SEEDS) for learner in _LEARNERS]
        totals = [total + sample for total, sample in zip(totals, samples, strict=True)]
        rows.append([f"{name}, {flaw}", *map(_errors, samples), ""])
    before, ours = totals
    ratio, complete = ours.mean("extra") / before.mean("extra"), ours.complete and before.complete
    name = "Flawed simulations: extra edges against 0.1.0"
    aim = section.target(name, ratio, complete, high=0.5, unit="×")
    rows.append(["Mean", *map(_errors, totals), f"{number(ratio, 2, '×')} the extra edges; {aim}"])
    section.table(["Extra / missing / reversed", *_LEARNERS.values(), "Target"], rows)
    return section


def detail(runs: Runs) -> Section:
    blurred = [case.varied("measurement-error") for case in cases.CLEAN.values()]
    groups = {
        "Sampled networks": cases.SAMPLED,
        "Measured tables": cases.MEASURED,
        "Simulations with measurement error": blurred,
    }
    rows = []
    for name, group in groups.items():
        samples = [runs.get(learner, *group, seeds=1) for learner in _DETAILS]
        rows.append([name, *(f"{number(relative_shd(s), 2)}: {_errors(s)}" for s in samples)])
    section = Section()
    section.table(["SHD ÷ true edges: extra / missing / reversed", *_DETAILS.values()], rows)
    return section


def _errors(sample: Sample) -> str:
    parts = (number(sample.mean(part)) for part in ("extra", "missing", "reversed"))
    return counted(" / ".join(parts), sample)
