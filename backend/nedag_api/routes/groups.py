"""What differs between two groups of a table's rows."""

from fastapi import APIRouter
from pydantic import Field

from nedag.differences import Differences
from nedag.knowledge import Knowledge
from nedag.tables import Reading, Table
from nedag_api.services import AppServices, Body, Caller, VisibleDataset

router = APIRouter(tags=["results"])


class Groups(Body):
    group: str = Field(description="The column that names the groups.")
    levels: list[str | float] = Field([], max_length=2, description="Two of them, if it has more.")
    knowledge: Knowledge | None = Field(None, description="Default: the project's, or none.")


@router.post("/datasets/{dataset_id}/differ")
def compare_two_groups(
    upload: VisibleDataset, wanted: Groups, services: AppServices, caller: Caller
) -> Differences:
    """A test of each link for a difference. It needs no run, and nothing is kept."""
    knowledge = services.knowledge(wanted.knowledge, upload, caller)
    reading = Reading.parse(upload.reading)
    return services.tables.on_table(upload, reading, _compare, wanted, knowledge)


def _compare(table: Table, wanted: Groups, knowledge: Knowledge) -> Differences:
    from nedag.run.differ import compare_groups  # The web process never loads Numba.

    return compare_groups(table, wanted.group, knowledge, wanted.levels)
