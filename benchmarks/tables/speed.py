"""Time, scaling and memory. Every run here has a fresh process and the machine to itself."""

from math import inf, nan

from benchmarks import cases
from benchmarks.jobs import Case, Task
from benchmarks.runs import Runs, Sample
from benchmarks.section import Section, cell, number


def speed(runs: Runs) -> Section:
    def timed(learner: str, case: Case, seeds: int = 1, task: Task = "timing") -> Sample:
        return runs.get(learner, case, seeds=seeds, task=task)

    few = cases.FEW_SEEDS
    work = {
        "d = 20": (base := timed("nedag", cases.GP, few)),
        "d = 20, n = 100,000": (long := timed("nedag", Case("gp", 20, 40, n=100_000), few)),
        "d = 100": (wide := timed("nedag", cases.GP_WIDE, few)),
        "Breast cancer, 569 × 31": timed("nedag", cases.BREAST_CANCER),
        "d = 100, n = 200": timed("nedag", Case("gp", 100, 200, n=200)),
        "d = 50, one a category of 100 levels, n = 2,000": timed("nedag", cases.MANY_LEVELS),
        "d = 50, n = 100,000": (large := timed("nedag", Case("gp", 50, 100, n=100_000))),
        "d = 500, every core": (widest := timed("nedag", cases.GP_500, 1, "timing-all-cores")),
        "Paper's method, d = 20": timed("paper", cases.GP),
        "NOTEARS-MLP, d = 20, raw data": (notears := timed("notears-mlp", cases.GP)),
    }
    rows = [
        [name, str(s.wanted), cell(s, "seconds", 2), *_figures(s), number(s.mean("peak_mb"), 0)]
        for name, s in work.items()
    ]
    for name, case in {"FLOP, d = 20": cases.GP, "FLOP, d = 100": cases.GP_WIDE}.items():
        flop = runs.get("flop", case, seeds=1)
        rows.append([name, "1", number(nan), *_figures(flop), number(nan)])
    section = Section()
    section.table(["Run", "Seeds", "Seconds", "SHD", "CPU seconds", "Peak memory, MB"], rows)

    for name, value, ours, low, high, unit in [
        ("NOTEARS-MLP's time over ours, d = 20", _over(notears, base), base, 150, inf, "×"),
        ("Time for 100 times the rows", _over(long, base), long + base, -inf, 4, "×"),
        ("Time for 5 times the variables", _over(wide, base), wide + base, -inf, 25, "×"),
        ("Memory for 100,000 rows by 50 variables", _gigabytes(large), large, -inf, 2, " GB"),
        ("d = 500: SHD", widest.mean(), widest, -inf, 25, ""),
        (
            "d = 500: time over NOTEARS-MLP's at d = 20",
            _over(widest, notears),
            widest,
            -inf,
            2,
            "×",
        ),
        ("d = 500: memory", _gigabytes(widest), widest, -inf, 3, " GB"),
    ]:
        section.target(name, value, ours.complete, low, high, unit)
    return section


def _figures(sample: Sample) -> list[str]:
    return [number(sample.mean()), number(sample.mean("cpu_seconds"), 2)]


def _over(first: Sample, second: Sample) -> float:
    return first.on_seeds_of(second).mean("seconds") / second.on_seeds_of(first).mean("seconds")


def _gigabytes(sample: Sample) -> float:
    return sample.mean("peak_mb") / 1000
