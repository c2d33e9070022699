"""Whether the marks of trust on a result mean what they say."""

from itertools import pairwise

from benchmarks import cases
from benchmarks.runs import Runs, Sample
from benchmarks.section import Section, counted, percent, share

# The simulations in which the additive model holds.
_ADDITIVE = [
    cases.GP,
    cases.GP_FEW_ROWS,
    cases.GP_DENSE,
    cases.GP_WIDE,
    cases.SINE,
    cases.LINEAR_GAUSSIAN,
    *cases.LINEAR.values(),
]
_OTHERS = [cases.MLP, cases.TUNNEL, cases.SACHS_SKEWED]
_ALL_ABOVE = "All of the above"


def direction(runs: Runs) -> Section:
    section, rows = Section(), []
    groups = {cases.LABELS[case]: [case] for case in _ADDITIVE} | {_ALL_ABOVE: _ADDITIVE}
    for name, group in (groups | {cases.LABELS[case]: [case] for case in _OTHERS}).items():
        sample = runs.get("nedag", *group)
        marked, aim = _point_the_right_way(sample, "d"), ""
        if name == _ALL_ABOVE:
            title = "Directions marked `data`"
            aim = section.target(title, percent(marked), sample.complete, low=95, unit="%")
        undetermined = share(_point_the_right_way(sample, "u"))
        rows.append([name, counted(share(marked), sample), aim, undetermined])
    section.table(["Data", "Right, marked `data`", "Target", "Right, marked `undetermined`"], rows)
    return section


def _point_the_right_way(sample: Sample, mark: str) -> list[bool]:
    return [
        verdict == "c"
        for record in sample.records
        for verdict, direction in zip(record["verdicts"], record["directions"], strict=True)
        if direction == mark and verdict != "e"
    ]


def stability(runs: Runs) -> Section:
    additive = [cases.GP, cases.GP_FEW_ROWS, cases.SINE]
    groups = {cases.LABELS[case]: [case] for case in additive} | {_ALL_ABOVE: additive}
    section, rows = Section(), []
    for name, group in groups.items():
        sample = runs.get("nedag", *group, seeds=cases.FEW_SEEDS, task="stability")
        edges = [
            (value, verdict == "c")
            for record in sample.records
            for value, verdict in zip(record["stability"], record["verdicts"], strict=True)
        ]
        low, middle, high = (
            [true for value, true in edges if start <= value < end]
            for start, end in pairwise([0, 0.5, 0.9, 2])
        )
        aim = ""
        if name == _ALL_ABOVE:
            title = "Edges with stability ≥ 0.9"
            aim = section.target(title, percent(high), sample.complete, low=95, unit="%")
        rows.append([name, counted(share(high), sample), aim, share(middle), share(low)])
    section.table(["Data", "True, stability ≥ 0.9", "Target", "0.5 to 0.9", "Below 0.5"], rows)
    return section


def checks(runs: Runs) -> Section:
    clean = [*_ADDITIVE, *cases.INDEPENDENT.values()]
    groups = {cases.LABELS[case]: [case] for case in clean} | {_ALL_ABOVE: clean}
    groups[f"{cases.LABELS[cases.SINE]}, one cause hidden"] = [cases.SINE.varied("hidden-cause")]
    groups |= {cases.LABELS[case]: [case] for case in _OTHERS}
    section, rows = Section(), []
    for name, group in groups.items():
        sample = runs.get("nedag", *group)
        warned, aim = [count > 0 for count in sample.values("warned")], ""
        if name == _ALL_ABOVE:
            title = "False alarms of the model checks"
            aim = section.target(
                title, percent(warned), sample.complete, high=10, unit="%", strict=True
            )
        rows.append([name, counted(share(warned), sample), aim])
    section.table(["Data", "Runs with any warning", "Target"], rows)
    return section
