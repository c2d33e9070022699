"""What belongs to no project."""

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from nedag import __version__
from nedag.errors import NedagError
from nedag.examples import Example, list_examples
from nedag.figures.layout import SCREEN, layered_positions
from nedag.knowledge.model import Pair
from nedag_api.services import AppServices, Body, Caller
from nedag_store.projects import Point

router = APIRouter(tags=["service"])

_Pixels = Annotated[float, Field(ge=1, le=1e6)]


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str = __version__
    workers: int = Field(description="With none, runs wait in the queue.")


class Graph(Body):
    names: list[str] = Field(max_length=1000, description="Enough for two runs together.")
    edges: list[Pair] = Field([], max_length=40_000)
    tiers: list[list[str]] = Field([], max_length=1000)
    labels: dict[str, str] = Field({}, description="What is written on a node, if not its name.")
    room: tuple[_Pixels, _Pixels] = Field(SCREEN, description="Rows are folded to suit this size.")


class Layout(BaseModel):
    positions: dict[str, Point]


@router.get("/health")
def health(services: AppServices) -> Health:
    """200 once the database and the broker answer."""
    workers = services.queue.workers()
    if not services.queue.broker.reachable():
        raise NedagError(
            "broker_unavailable",
            "The broker does not answer. Runs are kept, and start when it is back.",
        )
    return Health(workers=workers)


@router.get("/examples")
def examples(_caller: Caller) -> list[Example]:
    """The tables that `POST /projects` can start from."""
    return list(list_examples())


@router.post("/layout")
def layout(graph: Graph, services: AppServices, _caller: Caller) -> Layout:
    """Layered positions, in pixels, that respect the tiers."""
    given = graph.names, graph.edges, graph.tiers, graph.room, graph.labels
    return Layout(positions=services.pool.run(layered_positions, *given))
