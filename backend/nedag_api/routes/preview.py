"""The live preview."""

from fastapi import APIRouter
from pydantic import Field

from nedag.knowledge import Knowledge
from nedag_api.previews import Preview
from nedag_api.services import AppServices, Body, Caller, VisibleDataset

router = APIRouter(tags=["knowledge"])


class PreviewWanted(Body):
    knowledge: Knowledge | None = Field(None, description="Default: the project's, or none.")
    wait: bool = Field(True, description="For the learner to be compiled, if it is not yet.")


@router.post("/datasets/{dataset_id}/preview")
def preview_graph(
    upload: VisibleDataset, wanted: PreviewWanted, services: AppServices, caller: Caller
) -> Preview:
    """The graph that a quick search suggests under this knowledge. Nothing is saved."""
    knowledge = services.knowledge(wanted.knowledge, upload, caller)
    return services.previews.of(upload, knowledge, wanted.wait)
