"""The live preview."""

from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import Field

from nedag.knowledge import Knowledge, parse_knowledge
from nedag_api.previews import Preview
from nedag_api.services import AppServices, Body, Caller, VisibleDataset
from nedag_store import access

router = APIRouter(tags=["knowledge"])


class PreviewWanted(Body):
    knowledge: Knowledge | None = Field(None, description="Default: the project's, or none.")
    wait: bool = Field(True, description="For the learner to be compiled, if it is not yet.")


def _knowledge(
    upload: VisibleDataset, wanted: PreviewWanted, services: AppServices, caller: Caller
) -> Knowledge:
    if wanted.knowledge is not None or upload.project_id is None:
        return parse_knowledge(wanted.knowledge)
    with services.database.read() as session:
        return parse_knowledge(access.project(session, caller, upload.project_id).knowledge)


@router.post("/datasets/{dataset_id}/preview")
def preview_graph(
    upload: VisibleDataset,
    knowledge: Annotated[Knowledge, Depends(_knowledge)],
    wanted: PreviewWanted,
    services: AppServices,
) -> Preview:
    """The graph that a quick search suggests under this knowledge. Nothing is saved."""
    return services.previews.of(upload, knowledge, wanted.wait)
