"""Whether the marks of trust on a result mean what they say."""

from itertools import pairwise
from math import nan

from benchmarks import cases
from benchmarks.runs import Runs, Sample
from benchmarks.section import Section, counted, number, percent, share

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


def marks(runs: Runs) -> Section:
    """The `data` mark on outside tables, and how many of the release's marks remain."""
    measured = [*cases.MEASURED, *cases.ORDERED, cases.SACHS_SKEWED, cases.TUNNEL]
    section, rows = Section(), []
    for name, group, least_right, least_kept in [
        ("Measured tables, Sachs and the light tunnel", measured, 90, 40),
        ("Tübingen pairs", cases.PAIRS, 80, None),
        ("Sampled networks", cases.SAMPLED, 95, 75),
    ]:
        before, ours = (runs.get(learner, *group, seeds=1) for learner in ("release", "nedag"))
        old, new = point_the_right_way(before, "d"), point_the_right_way(ours, "d")
        title, kept = f"`data` marks, {name}", 100 * sum(new) / (sum(old) or nan)
        aim = section.target(f"{title}: right", percent(new), ours.complete, least_right, unit="%")
        row = [name, share(old), counted(share(new), ours), aim, number(kept, 0, "%"), ""]
        if least_kept:
            both = ours.complete and before.complete
            row[-1] = section.target(f"{title}: kept", kept, both, least_kept, unit="%")
        rows.append([*row, *(share(point_the_right_way(ours, mark)) for mark in "lu")])
    section.table(
        [
            "Data",
            "Right, 0.1.0",
            "Right now",
            "Target",
            "Right marks kept",
            "Target",
            "Right, `leaning`",
            "Right, neither",
        ],
        rows,
    )
    sample = runs.get("nedag", cases.GP)
    true = sum(r["correct"] + r["reversed"] + r["missing"] for r in sample.records)
    value = 100 * sum(point_the_right_way(sample, "d")) / (true or nan)
    name = "True arrows marked `data`, additive GP"
    aim = section.target(name, value, sample.complete, low=90, unit="%")
    section.blocks.append(f"{name}: {number(value, unit='%')}. Target {aim}.")
    return section


def direction(runs: Runs) -> Section:
    section, rows = Section(), []
    groups = {cases.LABELS[case]: [case] for case in _ADDITIVE} | {_ALL_ABOVE: _ADDITIVE}
    for name, group in (groups | {cases.LABELS[case]: [case] for case in _OTHERS}).items():
        sample = runs.get("nedag", *group)
        marked, aim = point_the_right_way(sample, "d"), ""
        if name == _ALL_ABOVE:
            title = "Directions marked `data`"
            aim = section.target(title, percent(marked), sample.complete, low=95, unit="%")
        undetermined = share(point_the_right_way(sample, "ul"))
        rows.append([name, counted(share(marked), sample), aim, undetermined])
    section.table(["Data", "Right, marked `data`", "Target", "Right, marked `undetermined`"], rows)
    return section


def point_the_right_way(sample: Sample, letters: str) -> list[bool]:
    """For each edge with one of these marks whose true direction is known, whether it has it."""
    return [
        verdict == "c"
        for record in sample.records
        for verdict, direction in zip(record["verdicts"], record["directions"], strict=True)
        if direction in letters and verdict != "e"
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
