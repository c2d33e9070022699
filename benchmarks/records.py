"""The parts that every learner's record has."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

import numpy as np

from benchmarks.jobs import Problem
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
    """Scores, and the edges as [k, j] in row order, which every per-edge list follows.

    `verdicts` has a letter an edge: correct, reversed, or else extra (or within one tier).
    """
    truth, edges = problem.truth, np.argwhere(weights).tolist()
    # Two variables that feed back on each other are one link, which is right either way round.
    ahead = np.triu(weights.T == 0) | np.tril(weights != 0)
    truth = truth & (~truth.T | ahead)
    verdicts = "".join("c" if truth[k, j] else "r" if truth[j, k] else "e" for k, j in edges)
    record: Record = {"edges": edges, "verdicts": verdicts}
    if problem.order_only:
        return record
    scores = {name: round(value, 4) for name, value in asdict(score(weights, truth)).items()}
    return scores | {"shd_lenient": score(weights, truth, undirected="correct").shd} | record


def short(value: float) -> float:
    return float(f"{value:.4g}")
