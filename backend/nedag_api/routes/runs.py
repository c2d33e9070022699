"""Start, watch and stop runs."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from nedag.knowledge import Knowledge
from nedag.run.plan import plan_run
from nedag.settings import Settings
from nedag.tables import Reading, Table
from nedag_api.services import AppServices, Body, Caller, Services, VisibleRun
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
def start_run(wanted: NewRun, services: AppServices, caller: Caller) -> RunView:
    """Check the data, the knowledge and the settings, and only then queue the run."""
    with services.database.read() as session:
        upload = access.dataset(session, caller, wanted.dataset_id)
    knowledge = services.knowledge(wanted.knowledge, upload, caller)
    reading = wanted.reading or Reading.parse(upload.reading)
    settings = wanted.settings or Settings()

    _ensure_runnable(services, upload, reading, knowledge, settings)
    return services.queue.submit(upload.id, reading.to_dict(), knowledge, settings, caller)


@router.get("")
def list_runs(project_id: str, services: AppServices, caller: Caller) -> list[RunView]:
    """A project's runs, newest first."""
    with services.database.read() as session:
        access.project(session, caller, project_id)
    return services.queue.of_project(project_id)


@router.get("/{run_id}")
def get_run(run_id: str, services: AppServices, caller: Caller) -> RunView:
    """Status and progress. It is cheap enough to poll."""
    with services.database.read() as session:
        access.dataset_of_run(session, caller, run_id)
        return services.queue.view(session, run_id)


@router.delete("/{run_id}", status_code=204)
def delete_run(run_id: VisibleRun, services: AppServices) -> None:
    services.queue.delete(run_id)


@router.post("/{run_id}/cancel")
def cancel_run(run_id: VisibleRun, services: AppServices) -> RunView:
    """On a run that has ended, this stops only stability draws that were asked for later."""
    return services.queue.cancel(run_id)


@router.post("/{run_id}/stability", status_code=202)
def measure_stability(run_id: str, wanted: Draws, services: AppServices, caller: Caller) -> RunView:
    """Learn again on subsamples. The result gains its stability fields when they are all in."""
    with services.database.read() as session:
        upload = access.dataset_of_run(session, caller, run_id)
    asked = services.queue.inputs(run_id)
    settings = asked.settings.model_copy(update={"stability": wanted.draws})
    _ensure_runnable(services, upload, Reading.parse(asked.reading), asked.knowledge, settings)
    return services.queue.add_stability(run_id, wanted.draws, caller)


def _ensure_runnable(
    services: Services, upload: Upload, reading: Reading, knowledge: Knowledge, settings: Settings
) -> None:
    services.tables.on_table(upload, reading.with_log(settings.log), _check, knowledge, settings)


def _check(table: Table, knowledge: Knowledge, settings: Settings) -> None:
    plan_run(table, knowledge, settings)
