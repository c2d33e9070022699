"""The FastAPI application. Routes are plain functions, so each runs in a thread."""

from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from nedag import __version__
from nedag_api.errors import AnswerErrors, ErrorBody, error_response
from nedag_api.routes import (
    answers,
    archives,
    datasets,
    drawing,
    effects,
    exports,
    groups,
    imports,
    knowledge,
    preview,
    projects,
    results,
    runs,
    service,
    session,
)
from nedag_api.services import Services
from nedag_store.config import Config
from nedag_store.database import Database
from nedag_store.queue import RunQueue

ROUTERS = [
    each.router
    for each in (
        service,
        session,
        archives,
        projects,
        datasets,
        drawing,
        knowledge,
        preview,
        runs,
        results,
        effects,
        answers,
        groups,
        imports,
        exports,
    )
]

_DESCRIPTION = """
Upload a table with `POST /datasets`, start a run with `POST /runs`, poll `GET /runs/{id}`, and
fetch the graph with `GET /runs/{id}/export`. Where the server has accounts, send an API token as
`Authorization: Bearer TOKEN`.
"""

_ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": ErrorBody, "description": "The request is refused. The message says why."},
    "5XX": {"model": ErrorBody, "description": "The database is down, or the disk is full."},
}


def create_app(config: Config, database: Database, queue: RunQueue) -> FastAPI:
    """Mount it at /api/v1, inside `guard`, which tells it who calls."""
    app = FastAPIOffline(
        title="NEDAG",
        version=__version__,
        description=_DESCRIPTION,
        redoc_url=None,
        static_url="/static",
        swagger_ui_parameters={"validatorUrl": None},
        redirect_slashes=False,
        responses=_ERRORS,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={HTTPException: _answer, RequestValidationError: _answer},
    )
    app.add_middleware(AnswerErrors)
    app.state.services = Services(config, database, queue)
    for router in ROUTERS:
        app.include_router(router)
    return app


async def _answer(_request: Request, error: Exception) -> Response:
    return error_response(error)
