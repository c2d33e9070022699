"""The parts that every learner's record has."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

import numpy as np

from benchmarks.problems import Problem
from benchmarks.simulate import Array
from benchmarks.store import Record
from nedag.metrics import score


@contextmanager
def clocked() -> Iterator[Record]:
    times: Record = {}
    wall, cpu = time.perf_counter(), time.process_time()
    yield times
    times["seconds"] = round(time.perf_counter() - wall, 3)
    times["cpu_seconds"] = round(time.process_time() - cpu, 3)


def scored(weights: Array, problem: Problem) -> Record:
    """Scores, and the edges as [k, j] in row order, which every per-edge list follows."""
    scores = asdict(score(weights, problem.truth))
    record: Record = {name: round(value, 4) for name, value in scores.items()}
    record["shd_lenient"] = score(weights, problem.truth, undirected="correct").shd
    record["edges"] = np.argwhere(weights).tolist()
    return record


def short(value: float) -> float:
    return float(f"{value:.4g}")
