"""Time, scaling and memory. Every run here has a fresh process and the machine to itself."""

from math import inf

from benchmarks import cases
from benchmarks.jobs import Case, Task
from benchmarks.runs import Runs, Sample
from benchmarks.section import Section, cell, number


def speed(runs: Runs) -> Section:
    def timed(learner: str, case: Case, seeds: int = 1, task: Task = "timing") -> Sample:
        return runs.get(learner, case, seeds=seeds, task=task)

    base = timed("nedag", cases.GP, cases.FEW_SEEDS)
    long = timed("nedag", Case("gp", 20, 40, n=100_000), cases.FEW_SEEDS)
    wide = timed("nedag", cases.GP_WIDE, cases.FEW_SEEDS)
    large = timed("nedag", Case("gp", 50, 100, n=100_000))
    all_cores = timed("nedag", cases.GP, cases.FEW_SEEDS, "timing-all-cores")
    wide_all_cores = timed("nedag", cases.GP_WIDE, 1, "timing-all-cores")
    paper = timed("nedag:paper", cases.GP)
    notears = timed("notears-mlp", cases.GP)
    work = {
        "Default, d = 20": base,
        "Default, d = 20, every core": all_cores,
        "Default, d = 20, n = 100,000": long,
        "Default, d = 100": wide,
        "Default, d = 100, every core": wide_all_cores,
        "Default, d = 50, n = 100,000": large,
        "Paper's method, d = 20": paper,
        "NOTEARS-MLP, d = 20, raw data": notears,
    }
    section = Section()
    section.table(
        ["Run", "Seeds", "Seconds", "CPU seconds", "Peak memory, MB", "SHD"],
        [
            [
                name,
                str(sample.wanted),
                cell(sample, "seconds"),
                number(sample.mean("cpu_seconds")),
                number(sample.mean("peak_mb"), 0),
                number(sample.mean()),
            ]
            for name, sample in work.items()
        ],
    )
    rows = []
    for name, slow, low, high in [
        ("NOTEARS-MLP's time over the default's", notears, 30, inf),
        ("Time for 100 times the rows", long, -inf, 6),
        ("Time for 5 times the variables", wide, -inf, 25),
    ]:
        quick = base.on_seeds_of(slow)
        ratio = slow.on_seeds_of(quick).mean("seconds") / quick.mean("seconds")
        aim = section.target(name, ratio, slow.complete and quick.complete, low, high, "×")
        rows.append([name, number(ratio, unit="×"), aim])
    name, memory = "Memory for 100,000 rows by 50 variables", large.mean("peak_mb") / 1000
    aim = section.target(name, memory, large.complete, high=2, unit=" GB")
    section.table(
        ["On the same seeds", "Figure", "Target"], [*rows, [name, number(memory, 2, " GB"), aim]]
    )
    return section
