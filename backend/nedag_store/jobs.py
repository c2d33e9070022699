"""The order of jobs, and the steps by which a run ends.

Each step takes a run that the caller has locked with `lock_run`. Everyone locks a run before its
jobs, so two transactions never wait for each other.
"""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import case, delete, func, select, update
from sqlalchemy.orm import Session

from nedag.errors import NedagError
from nedag.notices import Notice
from nedag.result import Result
from nedag.trust.stability import Draw, with_stability
from nedag_store.run_models import UNFINISHED, WHOLE_TABLE, Job, Run

IS_DRAW = Job.draw != WHOLE_TABLE
# Runs go before stability draws. Within each kind, users take turns.
LINE_ORDER = (case((IS_DRAW, 1), else_=0), Job.turn, Job.id)


def lock_run(session: Session, run_id: str) -> Run | None:
    return session.get(Run, run_id, with_for_update=True, populate_existing=True)


def enqueue(session: Session, run: Run, draws: list[int], owner_id: str | None, now: float) -> None:
    """A user's new jobs follow that user's earlier ones. A newcomer joins at the front."""
    alike = [Job.status.in_(UNFINISHED), ~IS_DRAW if draws == [WHOLE_TABLE] else IS_DRAW]
    front = session.scalar(select(func.min(Job.turn)).where(*alike, Job.status == "queued"))
    own_last = session.scalar(select(func.max(Job.turn)).where(*alike, Job.owner_id == owner_id))
    first = max(front or 0, 0 if own_last is None else own_last + 1)
    session.add_all(
        Job(run_id=run.id, draw=draw, owner_id=owner_id, turn=turn, queued_at=now)
        for turn, draw in enumerate(draws, first)
    )
    session.flush()


def start_draws(session: Session, run: Run, draws: int, owner_id: str | None, now: float) -> int:
    """Queue the draws that no earlier request has computed, and say how many those are."""
    session.execute(delete(Job).where(Job.run_id == run.id, IS_DRAW, Job.status != "succeeded"))
    known = set(session.scalars(select(Job.draw).where(Job.run_id == run.id)))
    missing = [draw for draw in range(draws) if draw not in known]
    run.draws, run.draws_status, run.draws_error = draws, "running", None
    enqueue(session, run, missing, owner_id, now)
    gather_draws(session, run, now)
    return len(missing)


def gather_draws(session: Session, run: Run, now: float) -> None:
    """Once the last draw is in, add stability to the result."""
    wanted = [Job.run_id == run.id, IS_DRAW, Job.draw < run.draws]
    if session.scalar(select(func.count()).where(*wanted, Job.status == "succeeded")) != run.draws:
        return
    outputs = session.scalars(select(Job.output).where(*wanted).order_by(Job.draw))
    run.result = _with_draws(Result.model_validate(run.result), outputs).to_dict()
    run.draws_status = "succeeded"
    end_run(run, "succeeded", now)


def _with_draws(result: Result, outputs: Iterable[Any]) -> Result:
    draws = [Draw.model_validate(output) for output in outputs]
    record = result.graph
    record.notices = [notice for notice in record.notices if notice.code != "stability_failed"]
    return with_stability(result, draws)


def end_run(run: Run, status: str, now: float) -> None:
    """A run ends once: what happens to later stability draws leaves its status alone."""
    if run.status in UNFINISHED:
        run.status, run.finished_at = status, now


def cancel(session: Session, run: Run, now: float) -> None:
    _stop_jobs(session, run, "cancelled")
    if run.draws_status == "running":
        run.draws_status = "cancelled"
    end_run(run, "cancelled", now)


def fail(session: Session, run: Run, error: NedagError, now: float) -> None:
    """A failed draw costs the stability figures, and never the graph."""
    _stop_jobs(session, run, "failed")
    stored = {"code": error.code, "message": error.message, "details": error.details}
    if run.result is None:
        run.error = stored
        end_run(run, "failed", now)
        return
    run.draws_status, run.draws_error = "failed", stored
    if run.status in UNFINISHED:
        result = Result.model_validate(run.result)
        message = f"The graph is complete, but its stability was not measured. {error.message}"
        result.graph.notices.append(
            Notice(code="stability_failed", message=message, level="warning")
        )
        run.result = result.to_dict()
        end_run(run, "succeeded", now)


def requeue(run: Run, job: Job) -> None:
    job.status = "queued"
    job.token = job.lease_until = job.worker = job.progress = job.started_at = None
    if job.draw == WHOLE_TABLE:
        run.status = "queued"


def _stop_jobs(session: Session, run: Run, status: str) -> None:
    """Without its token, a worker's next heartbeat fails and it ends the computation."""
    session.execute(
        update(Job)
        .where(Job.run_id == run.id, Job.status.in_(UNFINISHED))
        .values(status=status, token=None, lease_until=None, progress=None)
    )
