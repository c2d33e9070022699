"""Run one job and reduce it to a record."""

import resource
import sys
from pathlib import Path

import numpy as np

from benchmarks import cases
from benchmarks.jobs import Job
from benchmarks.peers import PEERS
from benchmarks.problems import Problem, load
from benchmarks.records import clocked, scored, short
from benchmarks.store import Record


def measure(job: Job, data: Path) -> Record:
    problem = load(job.case, job.seed, data)
    if job.family == "nedag":
        from benchmarks.learner import run_nedag  # Only a process that learns needs torch.

        record = run_nedag(job, problem)
    else:
        record = _run_peer(job, problem)
    if job.timed:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        record["peak_mb"] = round(peak * (1 if sys.platform == "darwin" else 1024) / 1e6)
    return record


def _run_peer(job: Job, problem: Problem) -> Record:
    peer, values = PEERS[job.learner](), np.array(problem.frame, dtype=float, order="C")
    with clocked() as times:
        weights = np.abs(peer(values, job.seed))
    record = times | scored(weights, problem)
    if job.case == cases.SINE:
        record["strength_raw"] = [short(weight) for weight in weights[weights != 0]]
    return record
