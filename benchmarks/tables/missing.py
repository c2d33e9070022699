"""Scattered missing cells."""

from benchmarks import cases
from benchmarks.runs import Runs, Sample, mean
from benchmarks.section import Section, cell, counted, number, share
from benchmarks.store import Record


def missing(runs: Runs) -> Section:
    whole, gaps = runs.get("nedag", cases.GP), runs.get("nedag", cases.GP.varied("missing"))
    complete_rows = runs.get("nedag", cases.GP.varied("complete-rows"))
    changes = [change for pair in _paired(whole, gaps) for change in _strength_changes(*pair)]
    section = Section()
    both, change = whole.complete and gaps.complete, 100 * mean(changes)
    rows = [
        [
            "SHD",
            cell(gaps),
            section.target("Missing cells, SHD", gaps.mean(), gaps.complete, high=3),
        ],
        ["SHD from the complete rows only", cell(complete_rows), ""],
        [
            "Mean change in an edge's strength, against the whole table",
            counted(number(change, unit="%"), gaps),
            section.target("Missing cells, strengths", change, both, high=15, unit="%"),
        ],
        ["Edges whose strength changes by at most 15%", share([c <= 0.15 for c in changes]), ""],
    ]
    independent = cases.INDEPENDENT["gaussian"]
    whole, gaps = runs.get("nedag", independent), runs.get("nedag", independent.varied("missing"))
    added = mean([holed["extra"] - full["extra"] for full, holed in _paired(whole, gaps)])
    both = whole.complete and gaps.complete
    rows.append(
        [
            "False edges that gaps add among 20 independent columns",
            counted(number(added), gaps),
            section.target("Missing cells, false edges", added, both, high=0),
        ]
    )
    section.table(["With 10% of cells missing", "Figure", "Target"], rows)
    return section


def _paired(whole: Sample, gaps: Sample) -> list[tuple[Record, Record]]:
    return [(whole.by_seed[seed], gaps.by_seed[seed]) for seed in whole.on_seeds_of(gaps).by_seed]


def _strength_changes(whole: Record, gaps: Record) -> list[float]:
    before, after = (
        dict(zip(map(tuple, record["edges"]), record["strength_raw"], strict=True))
        for record in (whole, gaps)
    )
    return [abs(after[edge] / before[edge] - 1) for edge in before if edge in after]
