"""A table's view of the store. Its command runs exactly the jobs that it asks for here."""

from dataclasses import dataclass
from math import nan
from statistics import fmean
from typing import Any

from benchmarks.cases import SEEDS
from benchmarks.jobs import NO_HINTS, Case, Hints, Job, Task
from benchmarks.store import Record, Store


@dataclass(frozen=True)
class Sample:
    """The records found, by job, out of the `wanted` jobs of one cell. `capped` ones have none."""

    found: dict[Job, Record]
    wanted: int
    capped: int = 0

    def __add__(self, other: "Sample") -> "Sample":
        return Sample(
            self.found | other.found, self.wanted + other.wanted, self.capped + other.capped
        )

    @property
    def complete(self) -> bool:
        return len(self.found) == self.wanted

    @property
    def records(self) -> list[Record]:
        return list(self.found.values())

    @property
    def by_seed(self) -> dict[int, Record]:
        return {job.seed: record for job, record in self.found.items()}

    def values(self, field: str) -> list[Any]:
        return [record[field] for record in self.records if field in record]

    def mean(self, field: str = "shd") -> float:
        return mean(self.values(field))

    def on_seeds_of(self, other: "Sample") -> "Sample":
        found = {job: record for job, record in self.found.items() if job.seed in other.by_seed}
        return Sample(found, other.wanted)


NOTHING = Sample({}, 0)


class Runs:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.asked: list[Job] = []

    def get(
        self,
        learner: str,
        *cases: Case,
        seeds: int = SEEDS,
        hints: Hints = NO_HINTS,
        task: Task = "",
    ) -> Sample:
        jobs = [Job(learner, case, seed, hints, task) for case in cases for seed in range(seeds)]
        self.asked += jobs
        stored = {job: record for job in jobs if (record := self.store.get(job))}
        found = {job: record for job, record in stored.items() if "capped" not in record}
        return Sample(found, len(jobs), len(stored) - len(found))


def mean(values: list[float]) -> float:
    return fmean(values) if values else nan
