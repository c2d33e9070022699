"""A result as a file: other tools' formats, figures and the report."""

from functools import partial
from pathlib import PurePath
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from nedag.formats.exporting import NEEDING_MODEL, RESULT_FORMATS, export_result, filter_result
from nedag_api.downloads import A_FILE, send
from nedag_api.routes.results import fitted_model
from nedag_api.services import AppServices, Body, Caller, Services, VisibleRun
from nedag_store import access, answers
from nedag_store.models import Project
from nedag_store.projects import Point

router = APIRouter(prefix="/runs/{run_id}", tags=["results"])


class _Export(Body):
    format: str = Field("json", json_schema_extra={"enum": list(RESULT_FORMATS)})
    min_strength: float | None = Field(None, ge=0, allow_inf_nan=False)
    min_chance: float | None = Field(None, ge=0, le=1, description="Of a direct link.")
    top: int | None = Field(None, ge=0, description="Keep only so many of the strongest edges.")
    columns: int = Field(2, ge=1, le=2, description="A PDF figure's width: 85 or 180 mm.")


class ExportQuery(_Export):
    layout: Literal["layered", "saved"] = Field("layered", description="saved: the project's.")


class ExportRequest(_Export):
    positions: dict[str, Point] | None = None


@router.get("/export", **A_FILE)
def export_run(
    run_id: VisibleRun,
    wanted: Annotated[ExportQuery, Query()],
    services: AppServices,
    caller: Caller,
) -> Response:
    """A filtered file says so, in its name and inside."""
    positions = None
    if wanted.layout == "saved" and (project_id := services.queue.get(run_id).project_id):
        with services.database.read() as session:
            positions = access.project(session, caller, project_id).positions
    return _export(services, run_id, wanted, positions)


@router.post("/export", **A_FILE)
def export_run_as_placed(
    run_id: VisibleRun, wanted: ExportRequest, services: AppServices
) -> Response:
    """The same, with the nodes at the given positions."""
    return _export(services, run_id, wanted, wanted.positions)


def _export(
    services: Services, run_id: str, wanted: _Export, positions: dict[str, Point] | None
) -> Response:
    whole = services.queue.result(run_id)
    result = filter_result(whole, wanted.min_strength, wanted.top, wanted.min_chance)
    run = services.queue.get(run_id)
    with services.database.read() as session:
        if project := run.project_id and session.get(Project, run.project_id):
            result.graph.effects = answers.for_report(session, project, run_id)
            result.graph.diagram_test = answers.diagram_test(session, project, run_id)
    model = fitted_model(run_id, services) if wanted.format in NEEDING_MODEL else None
    write = partial(export_result, model=model, positions=positions or None, columns=wanted.columns)
    download = services.pool.run(write, result, wanted.format, task="export")
    stem = PurePath(result.graph.data_file).stem or "graph"
    filtered = "-filtered" if result.graph.filter else ""
    return send(download, f"{stem}-run-{run.number}{filtered}")
