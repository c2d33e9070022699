"""Raw results: one JSON line per finished job, one file per learner."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.jobs import Job

Record = dict[str, Any]


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._records = {
            record["job"]: record for path in folder.glob("*.jsonl") for record in _read(path)
        }

    def __iter__(self) -> Iterator[Record]:
        return iter(self._records.values())

    def get(self, job: Job) -> Record | None:
        return self._records.get(job.key)

    def add(self, job: Job, record: Record) -> None:
        self._records[job.key] = record = {"job": job.key, **record}
        path = self._path(job)
        path.parent.mkdir(parents=True, exist_ok=True)
        torn = path.exists() and path.read_bytes()[-1:] not in (b"", b"\n")
        with path.open("a", encoding="utf-8") as file:
            file.write("\n" * torn + _line(record))

    def forget(self, jobs: Iterable[Job]) -> None:
        stored = [job for job in set(jobs) if self._records.pop(job.key, None)]
        keys = {job.key for job in stored}
        for path in {self._path(job) for job in stored}:
            kept = "".join(_line(record) for record in _read(path) if record["job"] not in keys)
            draft = path.with_suffix(".tmp")
            draft.write_text(kept, encoding="utf-8")
            draft.replace(path)

    def _path(self, job: Job) -> Path:
        return self.folder / f"{job.family}.jsonl"


def _line(record: Record) -> str:
    return json.dumps(record, separators=(",", ":"), allow_nan=False) + "\n"


def _read(path: Path) -> list[Record]:
    records = []
    for line in path.read_text(encoding="utf-8").splitlines():
        try:
            records.append(json.loads(line))
        except json.JSONDecodeError:
            continue  # Cut short by an interruption: that job counts as not run.
    return records
