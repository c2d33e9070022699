"""A run as its user sees it: status, progress, time left and place in the queue."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field
from sqlalchemy import bindparam, exists, func, select, tuple_
from sqlalchemy.orm import Session

from nedag.progress import Progress
from nedag.settings import Settings
from nedag_store.jobs import IS_DRAW, LINE_ORDER
from nedag_store.models import Upload
from nedag_store.run_models import LOADING, UNFINISHED, WHOLE_TABLE, Job, Run, Worker

Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]

# Draws take about equally long, so their pace tells the time left. A search's stages do not.
_ENOUGH_SECONDS = 1.0
_ENOUGH_FRACTION = 0.2


class RunError(BaseModel):
    code: str
    message: str
    details: dict[str, Any] = {}


class RunProgress(BaseModel):
    stage: str
    fraction: float = 0.0
    seconds_left: float | None = Field(None, description="Estimated for stability draws alone.")
    queue_place: int | None = Field(None, description="1 is next; absent unless it is waiting.")
    edges: list[tuple[str, str]] | None = Field(None, description="The best graph so far.")


class RunStability(BaseModel):
    """The latest request for stability draws."""

    status: Literal["running", "succeeded", "failed", "cancelled"]
    draws: int
    done: int
    error: RunError | None = None


class RunView(BaseModel):
    id: str
    dataset_id: str
    project_id: str | None
    number: int = Field(description="Counts the project's runs from 1.")
    status: Status
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    settings: Settings
    attempts: int = Field(description="More than 1 where a worker was lost on the way.")
    progress: RunProgress
    error: RunError | None
    stability: RunStability | None
    edge_count: int | None
    seconds: float | None


# Status is polled many times a second, so its queries are few, and built once.
_RUNS = (
    select(Run, Upload.project_id, Job)
    .join(Upload, Upload.id == Run.dataset_id)
    .outerjoin(Job, (Job.run_id == Run.id) & ~IS_DRAW)
)
_ONE_RUN = _RUNS.where(Run.id == bindparam("id"))
_PLACE = tuple_(bindparam("is_draw"), bindparam("turn"), bindparam("id"))
_ALIVE = Worker.alive_until > bindparam("now")
_AHEAD_AND_STAFFED = select(
    func.count(), exists().where(_ALIVE), exists().where(_ALIVE, ~Worker.name.startswith(LOADING))
).where(Job.status == "queued", tuple_(*LINE_ORDER) < _PLACE)


def view_of(session: Session, run_id: str, now: float) -> RunView | None:
    row = session.execute(_ONE_RUN, {"id": run_id}).first()
    return None if row is None else _view(session, *row, now)


def views_of_project(session: Session, project_id: str, now: float) -> list[RunView]:
    query = _RUNS.where(Upload.project_id == project_id).order_by(Run.number.desc())
    return [_view(session, *row, now) for row in session.execute(query).all()]


def _view(
    session: Session, run: Run, project_id: str | None, whole: Job | None, now: float
) -> RunView:
    draws: Sequence[Job] = ()
    stability = None
    if run.draws_status is not None:
        done = run.draws
        if run.draws_status != "succeeded":
            wanted = select(Job).where(Job.run_id == run.id, IS_DRAW, Job.draw < run.draws)
            draws = session.scalars(wanted.order_by(Job.draw)).all()
            done = sum(job.status == "succeeded" for job in draws)
        stability = RunStability.model_validate(
            {"status": run.draws_status, "draws": run.draws, "done": done, "error": run.draws_error}
        )

    if whole is not None and whole.status in UNFINISHED:
        progress = _learning(session, run, whole, now)
    elif run.draws_status == "running":
        progress = _drawing(session, run, whole, draws, now)
    else:
        stage = {"failed": "Failed", "cancelled": "Cancelled"}.get(run.status, "Done")
        progress = RunProgress(stage=stage, fraction=float(run.status == "succeeded"))

    derived = {
        "project_id": project_id,
        "attempts": whole.attempts if whole else 1,
        "progress": progress,
        "stability": stability,
    }
    stored = {name: getattr(run, name) for name in RunView.model_fields if name not in derived}
    return RunView.model_validate(stored | derived)


def _learning(session: Session, run: Run, job: Job, now: float) -> RunProgress:
    if job.started_at is None:
        return _waiting(session, job, now)
    reported = Progress.model_validate(job.progress or {"stage": "Starting", "fraction": 0})
    fraction = min(max(reported.fraction, 0), 1)
    draws_follow = run.settings.get("stability", 0)
    return RunProgress(
        stage=reported.stage,
        fraction=fraction / (1 + draws_follow),
        edges=reported.edges,
    )


def _drawing(
    session: Session, run: Run, whole: Job | None, draws: Sequence[Job], now: float
) -> RunProgress:
    done = sum(job.status == "succeeded" for job in draws)
    # Draws kept from an earlier request say nothing about this one's pace.
    asked_at = min(job.queued_at for job in draws if job.status in UNFINISHED)
    fresh = [job for job in draws if job.queued_at >= asked_at]
    starts = [job.started_at for job in fresh if job.started_at is not None]
    if starts:
        share = sum(job.status == "succeeded" for job in fresh) / len(fresh)
        progress = RunProgress(
            stage=f"Checking stability: {done} of {run.draws} draws",
            seconds_left=_seconds_left(now - min(starts), share),
        )
    else:
        progress = _waiting(session, fresh[0], now)
    # Where the run waits for its draws, learning from the whole table counts as one of them.
    learned = int(run.status in UNFINISHED)
    progress.fraction = (learned + done) / (learned + run.draws)
    if learned and whole is not None and whole.progress is not None:
        progress.edges = Progress.model_validate(whole.progress).edges
    return progress


def _waiting(session: Session, job: Job, now: float) -> RunProgress:
    place = {"is_draw": int(job.draw != WHOLE_TABLE), "turn": job.turn, "id": job.id}
    ahead, alive, ready = session.execute(_AHEAD_AND_STAFFED, {**place, "now": now}).one()
    stage = "Waiting in the queue" if alive else "Waiting for a worker to start"
    if alive and not ready:
        stage = "Loading the learner. The first time, compiling it takes a minute or two"
    return RunProgress(stage=stage, queue_place=ahead + 1)


def _seconds_left(elapsed: float, fraction: float) -> float | None:
    if elapsed < _ENOUGH_SECONDS or fraction < _ENOUGH_FRACTION:
        return None
    return round(elapsed * (1 - fraction) / fraction, 1)
