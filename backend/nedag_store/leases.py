"""The run queue, as a worker uses it. Every write after the claim is conditional on its token."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, delete, func, select, update
from sqlalchemy.orm import Session

from nedag.errors import NedagError
from nedag.progress import Progress
from nedag.result import Result
from nedag_store import jobs
from nedag_store.models import new_id
from nedag_store.queue import RunQueue
from nedag_store.run_models import LOADING, WHOLE_TABLE, Job, Run, Worker

MOST_ATTEMPTS = 3
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Claim:
    job_id: int
    run_id: str
    draw: int
    token: str

    @property
    def is_draw(self) -> bool:
        return self.draw != WHOLE_TABLE

    def __str__(self) -> str:
        return f"run {self.run_id}" + (f" draw {self.draw}" if self.is_draw else "")


class LeaseLost(Exception):
    """The job was cancelled, deleted or given to another worker."""


class Leases:
    def __init__(self, queue: RunQueue) -> None:
        self._queue = queue
        self._database = queue.database
        self._clock = queue.clock
        self._seconds = queue.config.lease_seconds

    def claim(self, worker: str) -> Claim | None:
        """Take the job that is first in line."""
        return self._claim_first(worker)

    def claim_waiting_run(self, worker: str, seconds: float) -> Claim | None:
        """Take a run, and no draw, that has found no free worker for that long."""
        return self._claim_first(worker, ~jobs.IS_DRAW, Job.queued_at < self._clock() - seconds)

    def waiting(self) -> int:
        with self._database.read() as session:
            return session.scalar(select(func.count()).where(Job.status == "queued")) or 0

    def seconds_spent(self, run_id: str) -> float:
        """On the run's graph and its finished draws, which share one time limit."""
        draws = (
            select(Job.progress).where(jobs.IS_DRAW).filter_by(run_id=run_id, status="succeeded")
        )
        with self._database.read() as session:
            graph = session.scalar(select(Run.seconds).filter_by(id=run_id)) or 0.0
            return graph + sum(each["seconds"] for each in session.scalars(draws) if each)

    def renew(self, claim: Claim, progress: Progress | None = None) -> None:
        values: dict[str, Any] = {"lease_until": self._clock() + self._seconds}
        if progress is not None:
            values["progress"] = progress.model_dump(mode="json")
        held = update(Job).filter_by(id=claim.job_id, token=claim.token)
        with self._database.write() as session:
            if session.scalar(held.values(values).returning(Job.id)) is None:
                raise LeaseLost

    def finish_run(self, claim: Claim, result: Result, model: bytes) -> None:
        """Store the graph. The run ends with that, unless it asked for stability draws."""
        with self._held(claim) as (session, run, job):
            job.status, job.token = "succeeded", None
            run.result, run.model = result.to_dict(), model
            run.edge_count, run.seconds = len(result.edges), result.graph.seconds
            draws = run.settings.get("stability", 0)
            if draws:
                edges = [(edge.source, edge.target) for edge in result.edges]
                job.progress = Progress(stage="Learned", fraction=1, edges=edges).model_dump()
                jobs.start_draws(session, run, draws, job.owner_id, self._clock())
            else:
                job.progress = None
                jobs.end_run(run, "succeeded", self._clock())
        log.info("%s: finished", claim)
        if draws:
            self._queue.broker.wake(claim.run_id, draws)

    def finish_draw(self, claim: Claim, output: dict[str, Any], seconds: float = 0.0) -> None:
        with self._held(claim) as (session, run, job):
            job.status, job.token, job.output = "succeeded", None, output
            job.progress = {"seconds": seconds}
            jobs.gather_draws(session, run, self._clock())
        log.info("%s: finished", claim)

    def fail(self, claim: Claim, error: NedagError) -> None:
        with self._held(claim) as (session, run, _):
            jobs.fail(session, run, error, self._clock())
        log.warning("%s: failed (%s)", claim, error.code)

    def hand_back(self, claim: Claim) -> None:
        """Return a job through no fault of its own, so that the attempt does not count."""
        with self._held(claim) as (_, run, job):
            job.attempts -= 1
            jobs.requeue(run, job)
        log.info("%s: handed back", claim)
        self._queue.broker.wake(claim.run_id)

    def retry(self, claim: Claim, *conditions: ColumnElement[bool]) -> None:
        """Queue an interrupted job again, or fail its run if that keeps happening."""
        with self._held(claim, *conditions) as (session, run, job):
            again = job.attempts < MOST_ATTEMPTS
            if again:
                jobs.requeue(run, job)
            else:
                jobs.fail(session, run, _interrupted(), self._clock())
        log.warning("%s: interrupted, and %s", claim, "queued again" if again else "failed")
        if again:
            self._queue.broker.wake(claim.run_id)

    def recover(self, dead_worker: str | None = None) -> None:
        """Retry the jobs whose lease has lapsed, or those of a worker known to be dead."""
        lost = Job.worker == dead_worker if dead_worker else Job.lease_until < self._clock()
        query = select(Job.id, Job.run_id, Job.draw, Job.token).filter_by(status="running")
        with self._database.read() as session:
            rows = session.execute(query.where(lost))
            claims = [Claim(row.id, row.run_id, row.draw, row.token) for row in rows]
        for claim in claims:
            with suppress(LeaseLost):
                self.retry(claim, lost)

    def report_alive(self, worker: str, loading: bool = False) -> None:
        name, lapsed = LOADING * loading + worker, Worker.alive_until < self._clock()
        with self._database.write() as session:
            session.execute(delete(Worker).where(lapsed | (Worker.name == LOADING + worker)))
            session.merge(Worker(name=name, alive_until=self._clock() + self._seconds))

    def report_gone(self, worker: str) -> None:
        with self._database.write() as session:
            session.execute(delete(Worker).where(Worker.name.in_([worker, LOADING + worker])))

    def _claim_first(self, worker: str, *conditions: ColumnElement[bool]) -> Claim | None:
        line = select(Job.id, Job.run_id, Job.draw).where(Job.status == "queued", *conditions)
        while True:
            with self._database.read() as session:
                first = session.execute(line.order_by(*jobs.LINE_ORDER).limit(1)).first()
            if first is None:
                return None
            claim = Claim(first.id, first.run_id, first.draw, token=new_id())
            if self._take(claim, worker):
                log.info("%s: started", claim)
                return claim

    def _take(self, claim: Claim, worker: str) -> bool:
        """One conditional update, which only one of the workers that try it can make."""
        with self._database.write() as session:
            run = jobs.lock_run(session, claim.run_id)
            now = self._clock()
            taken = session.scalar(
                update(Job)
                .filter_by(id=claim.job_id, run_id=claim.run_id, draw=claim.draw, status="queued")
                .values(status="running", token=claim.token, lease_until=now + self._seconds)
                .values(worker=worker, started_at=now, attempts=Job.attempts + 1)
                .returning(Job.id)
            )
            if run is not None and taken is not None and not claim.is_draw:
                run.status, run.started_at = "running", now
        return taken is not None

    @contextmanager
    def _held(
        self, claim: Claim, *conditions: ColumnElement[bool]
    ) -> Iterator[tuple[Session, Run, Job]]:
        held = select(Job).filter_by(id=claim.job_id, token=claim.token).where(*conditions)
        with self._database.write() as session:
            run = jobs.lock_run(session, claim.run_id)
            job = session.scalar(held.with_for_update())
            if run is None or job is None:
                raise LeaseLost
            yield session, run, job


def _interrupted() -> NedagError:
    return NedagError(
        "interrupted",
        f"The computation was interrupted {MOST_ATTEMPTS} times, so it was given up. The worker "
        "may have run out of memory or been restarted. Run it again, perhaps with fewer variables.",
    )
