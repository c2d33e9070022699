"""Wall-clock times on ordinary tables, beside FLOP's in the same run. It needs a quiet machine."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import cases
from benchmarks.figures import RESULTS, figure, save
from benchmarks.jobs import Case
from benchmarks.measure import as_numbers
from benchmarks.peers import PEERS
from benchmarks.problems import DATA, load
from nedag import NedagGP, read_table
from nedag.run.warm import rehearse

_WIDER = {f"suite-{name}" for name in ("assembly2", "fmri4", "petshop", "dream1", "dream2")}
_METHOD = (
    "Default runs on one core, with reading and chances. The 13 tables are the suite but for its "
    "last five measured ones. The two ratios take the least of three runs on additive GP data."
)


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _run(table: Path | pd.DataFrame | None, threads: int = 1) -> float:
    learner = NedagGP(threads=threads)
    return _seconds(lambda: learner.fit(read_table(table) if isinstance(table, Path) else table))


def _ratio(first: Callable[[], float], second: Callable[[], float]) -> float:
    one, other = np.min([(first(), second()) for _ in range(3)], axis=0)
    return float(one / other)


def main() -> int:
    rehearse()
    flop, suite = PEERS["flop"](), [load(c, 0) for c in cases.SUITE if c.source not in _WIDER]
    ours = sum(_run(problem.file) for problem in suite)
    theirs = sum(_seconds(partial(flop, as_numbers(problem.frame), 0)) for problem in suite)
    counts = _run(DATA.parent / "cases/defaults/counts_2000_40.csv")
    acic = _run(DATA / "studies/acic2/data.csv")
    whole, wide = load(Case("gp", 30, 60, n=20_000), 0).frame, load(cases.GP_WIDE, 0).frame
    gapped = whole.copy()
    gapped.iloc[5, 3] = np.nan
    blank = _ratio(partial(_run, gapped), partial(_run, whole))
    cores = _ratio(partial(_run, wide), partial(_run, wide, 2))
    figures = [
        figure("13 outside tables: NEDAG", ours, "s"),
        figure("13 outside tables: FLOP", theirs, "s"),
        figure("13 outside tables: ratio", ours / theirs, at_most=7.5),
        figure("Counts, 2,000 × 40", counts, "s", at_most=7.8),
        figure("ACIC 2016, 2,000 × 60, of mixed kinds", acic, "s", at_most=13),
        figure("Time with one empty cell in 20,000 × 30, over that without", blank, at_most=1.1),
        figure("Time on one core over that on two, d = 100", cores, at_least=1.5),
    ]
    met = save(RESULTS / "pace.json", "Time", "python -m benchmarks.pace", _METHOD, figures)
    return 0 if met else 1


if __name__ == "__main__":
    raise SystemExit(main())
