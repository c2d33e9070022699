"""The run queue, as the web service uses it. Each call is its own transaction."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from nedag.errors import NedagError
from nedag.knowledge import Knowledge
from nedag.result import Result
from nedag.settings import Settings
from nedag_store import jobs
from nedag_store.broker import Broker
from nedag_store.config import Config
from nedag_store.database import Database
from nedag_store.models import Project, Upload
from nedag_store.run_models import UNFINISHED, WHOLE_TABLE, Job, Run, Worker
from nedag_store.run_views import RunView, view_of, views_of_project

_SUBMISSION_LOCK = 0x6E65646168
_Row = TypeVar("_Row")
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RunInputs:
    """A run's own copy of what it was asked. `reading` leaves out `settings.log`."""

    dataset_id: str
    reading: dict[str, Any]
    knowledge: Knowledge
    settings: Settings


class RunQueue:
    """It trusts its caller to have checked access, data and knowledge."""

    def __init__(
        self, config: Config, database: Database, clock: Callable[[], float] = time.time
    ) -> None:
        self.config = config
        self.database = database
        self.clock = clock
        self.broker = Broker(config)

    def submit(
        self,
        dataset_id: str,
        reading: dict[str, Any],
        knowledge: Knowledge,
        settings: Settings,
        owner_id: str | None = None,
    ) -> RunView:
        """The run is safe once this returns, even if the broker is down."""
        with self.database.write() as session:
            self._admit(session, owner_id)
            upload = session.get(Upload, dataset_id, with_for_update={"read": True})
            if upload is None:
                raise NedagError("not_found", "The data file has been deleted. Upload it again.")
            family = (
                Upload.project_id == upload.project_id
                if upload.project_id
                else Upload.id == dataset_id
            )
            last = session.scalar(select(func.max(Run.number)).join(Upload).where(family))
            number = (last or 0) + 1
            if upload.project_id and (project := session.get(Project, upload.project_id)):
                project.last_run = number = max(number, (project.last_run or 0) + 1)
            run = Run(
                dataset_id=dataset_id,
                owner_id=owner_id,
                number=number,
                created_at=self.clock(),
                reading=reading,
                knowledge=knowledge.model_dump(mode="json"),
                settings=settings.model_dump(mode="json"),
            )
            session.add(run)
            session.flush()
            jobs.enqueue(session, run, [WHOLE_TABLE], owner_id, self.clock())
            accepted = self.view(session, run.id)
        log.info("run %s: queued", run.id)
        self.broker.wake(run.id)
        return accepted

    def add_stability(self, run_id: str, draws: int, owner_id: str | None = None) -> RunView:
        """Measure a finished run's stability. Draws from an earlier request are used again."""
        with self.database.write() as session:
            self._admit(session, owner_id)
            run = _succeeded(jobs.lock_run(session, run_id))
            if run.draws_status == "running":
                raise NedagError(
                    "stability_in_progress",
                    "This run's stability is being measured already. Wait for it, or cancel it.",
                )
            missing = jobs.start_draws(session, run, draws, owner_id, self.clock())
            accepted = self.view(session, run.id)
        log.info("run %s: %d draws queued", run_id, missing)
        self.broker.wake(run_id, missing)
        return accepted

    def cancel(self, run_id: str) -> RunView:
        """On a run that has ended, this stops only stability draws that were asked for later."""
        with self.database.write() as session:
            run = _found(jobs.lock_run(session, run_id))
            jobs.cancel(session, run, self.clock())
            log.info("run %s: asked to cancel", run_id)
            return self.view(session, run.id)

    def delete(self, run_id: str) -> None:
        with self.database.deleting() as session:
            session.delete(_found(jobs.lock_run(session, run_id)))
        log.info("run %s: deleted", run_id)

    def get(self, run_id: str) -> RunView:
        with self.database.read() as session:
            return self.view(session, run_id)

    def view(self, session: Session, run_id: str) -> RunView:
        """As `get`, inside the caller's transaction."""
        return _found(view_of(session, run_id, self.clock()))

    def of_project(self, project_id: str) -> list[RunView]:
        """Newest first."""
        with self.database.read() as session:
            return views_of_project(session, project_id, self.clock())

    def inputs(self, run_id: str) -> RunInputs:
        """A run from before 0.3 read its table as it stood, and is asked about the same way."""
        release = Run.result["graph"]["nedag_version"].as_string().label("release")
        query = select(Run.dataset_id, Run.reading, Run.knowledge, Run.settings, release)
        with self.database.read() as session:
            row = _found(session.execute(query.filter_by(id=run_id)).first())
        early = (row.release or "").startswith(("0.1.", "0.2."))
        return RunInputs(
            row.dataset_id,
            row.reading | ({"as_is": {"all": True}} if early else {}),
            Knowledge.model_validate(row.knowledge),
            Settings.model_validate(row.settings),
        )

    def result(self, run_id: str) -> Result:
        with self.database.read() as session:
            return Result.model_validate(_succeeded(session.get(Run, run_id)).result)

    def change_result(self, run_id: str, change: Callable[[Result], Result]) -> None:
        """Store what `change` makes of the result, with nothing in between."""
        with self.database.write() as session:
            run = _succeeded(jobs.lock_run(session, run_id))
            run.result = change(Result.model_validate(run.result)).to_dict()

    def model(self, run_id: str) -> bytes:
        with self.database.read() as session:
            return _found(_succeeded(session.get(Run, run_id)).model)

    def workers(self, name_ending: str = "") -> int:
        """How many are alive."""
        named = Worker.name.endswith(name_ending, autoescape=True)
        alive = select(func.count()).where(Worker.alive_until > self.clock(), named)
        with self.database.read() as session:
            return session.scalar(alive) or 0

    def close(self) -> None:
        self.broker.close()

    def _admit(self, session: Session, owner_id: str | None) -> None:
        """Submissions take turns, so that the limit and the numbering hold."""
        if not self.database.is_sqlite:
            session.execute(select(func.pg_advisory_xact_lock(_SUBMISSION_LOCK)))
        unfinished = select(func.count(Job.run_id.distinct())).where(
            Job.status.in_(UNFINISHED), Job.owner_id == owner_id
        )
        most = self.config.max_queued_runs
        if (session.scalar(unfinished) or 0) >= most:
            raise NedagError(
                "too_many_runs",
                f"You have {most} unfinished runs, which is the limit. "
                "Wait for one to end, or cancel one.",
                {"limit": most},
            )


def _found(row: _Row | None) -> _Row:
    if row is None:
        raise NedagError("not_found", "There is no such run. It may have been deleted.")
    return row


def _succeeded(run: Run | None) -> Run:
    run = _found(run)
    if run.status == "succeeded":
        return run
    reasons = {
        "failed": "This run failed, so it has no result. See its error, and run it again.",
        "cancelled": "This run was cancelled, so it has no result. Run it again.",
    }
    message = reasons.get(run.status, "This run has no result yet. Wait for it to finish.")
    raise NedagError("run_not_finished", message, {"status": run.status})
