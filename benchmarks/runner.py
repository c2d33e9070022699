"""Run the jobs that the store lacks, and store each as it ends."""

import sys
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from multiprocessing import get_context
from pathlib import Path

from benchmarks.jobs import Job
from benchmarks.measure import measure
from benchmarks.store import Record, Store


def run(jobs: list[Job], store: Store, data: Path, processes: int) -> list[Job]:
    """Returns the jobs that failed. An interrupted run loses only the jobs in progress."""
    waiting = [job for job in dict.fromkeys(jobs) if not store.get(job)]
    failed = []
    for done, (job, future) in enumerate(_finished(waiting, data, processes), 1):
        if error := future.exception():
            failed.append(job)
            remedy = " Install the `peers` extra." * isinstance(error, ModuleNotFoundError)
            remedy += " Name the data folder with --data." * isinstance(error, FileNotFoundError)
            print(f"FAILED {job.key}: {type(error).__name__}: {error}.{remedy}", file=sys.stderr)
            continue
        record = future.result()
        store.add(job, record)
        outcome = {key: record[key] for key in ("shd", "cpu_seconds", "capped") if key in record}
        print(f"[{done}/{len(waiting)}] {job.key}: {outcome}", flush=True)
    return failed


def _finished(jobs: list[Job], data: Path, processes: int) -> Iterator[tuple[Job, Future[Record]]]:
    """Timed jobs come last, one at a time, each in a process of its own."""
    batches = [[job for job in jobs if not job.timed], *([job] for job in jobs if job.timed)]
    for batch in filter(None, batches):
        pool = ProcessPoolExecutor(min(processes, len(batch)), get_context("spawn"))
        try:
            futures = {pool.submit(measure, job, data): job for job in batch}
            for future in as_completed(futures):
                yield futures[future], future
        finally:
            pool.shutdown(cancel_futures=True)
