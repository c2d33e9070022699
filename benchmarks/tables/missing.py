"""Scattered missing cells."""

from benchmarks import cases
from benchmarks.jobs import Variant
from benchmarks.runs import Runs, Sample, mean
from benchmarks.section import Section, cell, counted, number, share
from benchmarks.store import Record
from benchmarks.tables.calibration import point_the_right_way

# Each kind of gap, with the most errors that it may add to the skeleton.
_GAPS: dict[Variant, tuple[str, int]] = {
    "missing": ("10% at random", 2),
    "missing-dependent": ("10% by other columns", 2),
    "missing-quarter": ("25% at random", 5),
    "missing-quarter-dependent": ("25% by other columns", 5),
}


def gaps(runs: Runs) -> Section:
    """Errors in the skeleton at d = 15 with 25 edges, and wrong marks summed over a row's runs."""
    whole = [runs.get("nedag", case, seeds=cases.FEW_SEEDS) for case in cases.GAPPED]
    section, wrong = Section(), _wrong_marks(whole)
    rows = [["None", *(number(_skeleton(sample)) for sample in whole), str(wrong)]]
    for variant, (name, most) in _GAPS.items():
        holed = [runs.get("nedag", c.varied(variant), seeds=cases.FEW_SEEDS) for c in cases.GAPPED]
        complete = all(sample.complete for sample in whole + holed)
        added = max(_skeleton(a) - _skeleton(b) for a, b in zip(holed, whole, strict=True))
        marks = _wrong_marks(holed)
        section.target(f"{name}: skeleton", added, complete, high=most, unit=" more")
        section.target(f"{name}: wrong `data` marks", marks, complete, high=wrong)
        rows.append([name, *(counted(number(_skeleton(s)), s) for s in holed), str(marks)])
    names = [f"{'Curves' if c.source == 'gp' else 'Lines'}, n = {c.n:,}" for c in cases.GAPPED]
    section.table(["Missing", *names, "Wrong `data` marks"], rows)
    return section


def _skeleton(sample: Sample) -> float:
    return sample.mean("extra") + sample.mean("missing")


def _wrong_marks(samples: list[Sample]) -> int:
    return sum(point_the_right_way(sample, "d").count(False) for sample in samples)


def missing(runs: Runs) -> Section:
    """Additive GP, d = 20. Strengths are compared on the edges found with and without gaps."""
    whole, gaps = runs.get("nedag", cases.GP), runs.get("nedag", cases.GP.varied("missing"))
    complete_rows = runs.get("nedag", cases.GP.varied("complete-rows"))
    changes = [change for pair in _paired(whole, gaps) for change in _strength_changes(*pair)]
    section = Section()
    both, change = whole.complete and gaps.complete, 100 * mean(changes)
    section.target("SHD", gaps.mean(), gaps.complete, high=3)
    section.target("Change in strength", change, both, high=15, unit="%")
    rows = [
        ["SHD", cell(gaps)],
        ["SHD from the complete rows only", cell(complete_rows)],
        ["Mean change in an edge's strength", counted(number(change, unit="%"), gaps)],
        ["Edges whose strength changes by at most 15%", share([c <= 0.15 for c in changes])],
    ]
    independent = cases.INDEPENDENT["gaussian"]
    whole, gaps = runs.get("nedag", independent), runs.get("nedag", independent.varied("missing"))
    added = mean([holed["extra"] - full["extra"] for full, holed in _paired(whole, gaps)])
    name = "False edges that gaps add among 20 independent columns"
    section.target(name, added, whole.complete and gaps.complete, high=0)
    rows.append([name, counted(number(added), gaps)])
    section.table(["With 10% of cells missing", "Figure"], rows)
    return section


def _paired(whole: Sample, gaps: Sample) -> list[tuple[Record, Record]]:
    return [(whole.by_seed[seed], gaps.by_seed[seed]) for seed in whole.on_seeds_of(gaps).by_seed]


def _strength_changes(whole: Record, gaps: Record) -> list[float]:
    before, after = (
        dict(zip(map(tuple, record["edges"]), record["strength_raw"], strict=True))
        for record in (whole, gaps)
    )
    return [abs(after[edge] / before[edge] - 1) for edge in before if edge in after]
