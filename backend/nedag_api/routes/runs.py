"""Start, watch and stop runs."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from nedag.knowledge import Knowledge, parse_knowledge
from nedag.run.plan import plan_run
from nedag.settings import Settings
from nedag.tables import Reading
from nedag_api.services import Body, Caller, Parts, Services, VisibleRun
from nedag_store import access
from nedag_store.models import Upload
from nedag_store.run_views import RunView

router = APIRouter(prefix="/runs", tags=["runs"])


class NewRun(Body):
    dataset_id: str
    knowledge: Knowledge | None = Field(None, description="Default: the project's, or none.")
    settings: Settings | None = None
    reading: Reading | None = Field(None, description="Default: the dataset's.")


class Draws(Body):
    draws: Annotated[int, Field(ge=1, le=500)] = 20


@router.post("", status_code=202)
def start_run(wanted: NewRun, parts: Parts, caller: Caller) -> RunView:
    """Check the data, the knowledge and the settings, and only then queue the run."""
    with parts.database.read() as session:
        upload = access.dataset(session, caller, wanted.dataset_id)
        project = access.project(session, caller, upload.project_id) if upload.project_id else None
    knowledge = parse_knowledge(wanted.knowledge or (project.knowledge if project else None))
    reading = wanted.reading or Reading.parse(upload.reading)
    settings = wanted.settings or Settings()

    _ensure_runnable(parts, upload, reading, knowledge, settings)
    return parts.queue.submit(upload.id, reading.to_dict(), knowledge, settings, caller)


@router.get("")
def list_runs(project_id: str, parts: Parts, caller: Caller) -> list[RunView]:
    """A project's runs, newest first."""
    with parts.database.read() as session:
        access.project(session, caller, project_id)
    return parts.queue.of_project(project_id)


@router.get("/{run_id}")
def get_run(run_id: str, parts: Parts, caller: Caller) -> RunView:
    """Status and progress. It is cheap enough to poll."""
    with parts.database.read() as session:
        access.dataset_of_run(session, caller, run_id)
        return parts.queue.view(session, run_id)


@router.delete("/{run_id}", status_code=204)
def delete_run(run_id: VisibleRun, parts: Parts) -> None:
    parts.queue.delete(run_id)


@router.post("/{run_id}/cancel")
def cancel_run(run_id: VisibleRun, parts: Parts) -> RunView:
    """On a run that has ended, this stops only stability draws that were asked for later."""
    return parts.queue.cancel(run_id)


@router.post("/{run_id}/stability", status_code=202)
def measure_stability(run_id: str, wanted: Draws, parts: Parts, caller: Caller) -> RunView:
    """Learn again on subsamples. The result gains its stability fields when they are all in."""
    with parts.database.read() as session:
        upload = access.dataset_of_run(session, caller, run_id)
    asked = parts.queue.inputs(run_id)
    settings = asked.settings.model_copy(update={"stability": wanted.draws})
    _ensure_runnable(parts, upload, Reading.parse(asked.reading), asked.knowledge, settings)
    return parts.queue.add_stability(run_id, wanted.draws, caller)


def _ensure_runnable(
    parts: Services, upload: Upload, reading: Reading, knowledge: Knowledge, settings: Settings
) -> None:
    table = parts.tables.table(parts.tables.source(upload), reading.with_log(settings.log))
    plan_run(table, knowledge, settings)
