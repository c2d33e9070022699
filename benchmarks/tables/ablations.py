"""What each part of the default earns."""

from benchmarks import cases
from benchmarks.runs import Runs
from benchmarks.section import Section, counted, number

_VARIANTS = {
    "nedag": "Default",
    "nedag:no-optimise": "No optimiser",
    "nedag:no-refine": "No order search",
    "nedag:no-confirm": "No check on ranks",
    "nedag:gaussian-noise": "Gaussian noise",
    "nedag:no-interactions": "No interaction block",
}
_CASES = [
    cases.GP,
    cases.GP_FEW_ROWS,
    cases.GP_DENSE,
    cases.LINEAR["exponential"],
    cases.INDEPENDENT["lognormal"],
    cases.MLP,
    cases.TUNNEL,
    cases.SACHS_SKEWED,
]


def ablations(runs: Runs) -> Section:
    rows = []
    for case in _CASES:
        samples = [runs.get(learner, case, seeds=cases.FEW_SEEDS) for learner in _VARIANTS]
        cells = [
            counted(f"{number(sample.mean())} in {number(sample.mean('cpu_seconds'))} s", sample)
            if sample.found
            else number(sample.mean())
            for sample in samples
        ]
        rows.append([cases.LABELS[case], *cells])
    section = Section()
    section.table(["Data", *_VARIANTS.values()], rows)
    return section
