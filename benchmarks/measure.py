"""Run one job and reduce it to a record."""

import multiprocessing
import os
import platform
import re
import resource
import signal
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from benchmarks import cases
from benchmarks.jobs import Job, Problem
from benchmarks.peers import CAPS, PEERS, Peer
from benchmarks.problems import load
from benchmarks.records import clocked, scored, short
from benchmarks.simulate import Array
from benchmarks.store import Record


def measure(job: Job, data: Path) -> Record:
    problem = load(job.case, job.seed, data)
    if job.family in PEERS:
        peer = PEERS[job.learner]()
        record = capped(lambda: _run_peer(peer, job, problem), CAPS[job.learner])
    else:
        from benchmarks.learner import run_nedag  # Only a process that learns needs torch.

        record = run_nedag(job, problem)
    if job.timed:
        whose = resource.RUSAGE_CHILDREN if job.family in PEERS else resource.RUSAGE_SELF
        peak = resource.getrusage(whose).ru_maxrss
        record["peak_mb"] = round(peak * (1 if sys.platform == "darwin" else 1024) / 1e6)
    return record | {"machine": machine()}


def machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    processor = model[1] if model else platform.processor()
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}"


def capped(work: Callable[[], Record], seconds: float) -> Record:
    """Do `work` in a child that the system ends after so much CPU time, even in compiled code."""
    answers, answer = multiprocessing.Pipe(duplex=False)

    def child() -> None:
        signal.setitimer(signal.ITIMER_PROF, seconds)
        answer.send(work())

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    answer.close()
    try:
        return answers.recv()
    except EOFError:
        process.join()
        if process.exitcode != -signal.SIGPROF:
            raise RuntimeError(f"The peer ended with status {process.exitcode}") from None
        return {"capped": seconds}
    finally:
        process.join()


def as_numbers(frame: pd.DataFrame) -> Array:
    """The peers take only numbers, so a category is numbered in the order of its labels."""
    columns = [
        column if is_numeric_dtype(column) else pd.factorize(column, sort=True)[0]
        for _, column in frame.items()
    ]
    return np.array(np.column_stack(columns), dtype=float, order="C")


def _run_peer(peer: Peer, job: Job, problem: Problem) -> Record:
    values = as_numbers(problem.frame)
    with clocked() as times:
        weights = np.abs(peer(values, job.seed))
    record = times | scored(weights, problem)
    if job.case == cases.SINE:
        record["strength_raw"] = [short(weight) for weight in weights[weights != 0]]
    return record
