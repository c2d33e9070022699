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
