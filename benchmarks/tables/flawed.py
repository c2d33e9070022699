"""Simulations with the flaws of real tables, and how crowded the graphs get."""

from benchmarks import cases
from benchmarks.runs import NOTHING, Runs, Sample
from benchmarks.section import Section, counted, number
from benchmarks.tables.suite import relative_shd

_DETAILS = {"nedag:main": "`main`", "nedag": "`balanced`", "nedag:all": "`all`"}


def flawed(runs: Runs) -> Section:
    """d = 15, 20 edges, n = 2,000. `benchmarks/flaws.py` defines each flaw."""
    section, rows, total = Section(), [], NOTHING
    for name, clean in cases.CLEAN.items():
        samples = [runs.get("nedag", clean.varied(f), seeds=cases.FEW_SEEDS) for f in cases.FLAWS]
        total = sum(samples, total)
        rows.append([name, *map(_errors, samples)])
    section.target("Mean extra edges", total.mean("extra"), total.complete, high=6.5)
    section.table(["Extra / missing / reversed", *map(str.capitalize, cases.FLAWS.values())], rows)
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
