"""Whether the marks of trust on a result mean what they say."""

from itertools import pairwise
from math import nan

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


def marks(runs: Runs) -> Section:
    """Of the edges whose true direction is known, the share that point the right way."""
    measured = [*cases.MEASURED, *cases.ORDERED, cases.SACHS_SKEWED, cases.TUNNEL]
    section, rows = Section(), []
    for name, sample, least in [
        ("Measured tables, Sachs and the light tunnel", runs.get("nedag", *measured, seeds=1), 90),
        ("Tübingen pairs", runs.get("nedag", *cases.PAIRS, seeds=1), 80),
        ("Sampled networks", runs.get("nedag", *cases.SAMPLED, seeds=1), 95),
        ("Additive simulations", runs.get("nedag", *_ADDITIVE), 95),
    ]:
        right = [point_the_right_way(sample, mark) for mark in "dlu"]
        section.target(name, percent(right[0]), sample.complete, least, unit="%")
        rows.append([name, *(counted(share(flags), sample) for flags in right)])
    section.table(["Arrows that point right", "Marked `data`", "`leaning`", "Neither"], rows)
    sample = runs.get("nedag", cases.GP)
    true = sum(r["correct"] + r["reversed"] + r["missing"] for r in sample.records)
    value = 100 * sum(point_the_right_way(sample, "d")) / (true or nan)
    section.target("True arrows marked `data`, additive GP", value, sample.complete, 90, unit="%")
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
    """The share of edges that are true, direction included, by their stability over 20 draws."""
    additive = [cases.GP, cases.GP_FEW_ROWS, cases.SINE]
    sample = runs.get("nedag", *additive, seeds=cases.FEW_SEEDS, task="stability")
    edges = [
        (value, verdict == "c")
        for record in sample.records
        for value, verdict in zip(record["stability"], record["verdicts"], strict=True)
    ]
    bands = [
        [true for value, true in edges if start <= value < end]
        for start, end in pairwise([0, 0.5, 0.9, 2])
    ]
    section = Section()
    section.target("Edges with stability ≥ 0.9", percent(bands[-1]), sample.complete, 95, unit="%")
    row = ["Additive simulations", *(counted(share(band), sample) for band in bands)]
    section.table(["True edges, by stability", "Below 0.5", "0.5 to 0.9", "0.9 or more"], [row])
    return section


def checks(runs: Runs) -> Section:
    """Runs with any warning. Where the model holds, that is a false alarm."""
    clean = runs.get("nedag", *_ADDITIVE, *cases.INDEPENDENT.values())
    samples = {
        "The model holds": clean,
        "Sine, one cause hidden": runs.get("nedag", cases.SINE.varied("hidden-cause")),
        "MLP": runs.get("nedag", cases.MLP),
        "Light tunnel and Sachs": runs.get("nedag", cases.TUNNEL, cases.SACHS_SKEWED),
    }
    section = Section()
    section.target("False alarms", percent(_warned(clean)), clean.complete, high=10, unit="%")
    cells = [counted(share(_warned(sample)), sample) for sample in samples.values()]
    section.table(["", *samples], [["Runs with a warning", *cells]])
    return section


def _warned(sample: Sample) -> list[bool]:
    return [count > 0 for count in sample.values("warned")]
