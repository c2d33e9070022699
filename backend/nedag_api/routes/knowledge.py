"""Check, test and export what the expert knows."""

from typing import Any, Literal

from fastapi import APIRouter, Response
from pydantic import Field, model_validator

from nedag.basis import basis_of
from nedag.dataset import Dataset
from nedag.errors import NedagError
from nedag.formats import export_knowledge
from nedag.knowledge import Knowledge, KnowledgeCheck, check_knowledge, parse_knowledge
from nedag.knowledge.diagram import DiagramTest
from nedag.tables import Reading
from nedag_api.downloads import A_FILE, send
from nedag_api.services import AppServices, Body, Caller, Services, VisibleDataset
from nedag_api.tables import Outline
from nedag_store import access, answers
from nedag_store.models import Upload

router = APIRouter(tags=["knowledge"])


class KnowledgeToCheck(Knowledge):
    """Knowledge, bare or under the key `knowledge` as `POST /runs` takes it."""

    @model_validator(mode="before")
    @classmethod
    def _unwrap(cls, body: Any) -> Any:
        return body["knowledge"] if isinstance(body, dict) and list(body) == ["knowledge"] else body


class DiagramToTest(Body):
    knowledge: Knowledge | None = Field(None, description="Default: the project's.")
    unlinked: list[str] = Field([], description="Variables of the diagram that have no edge.")


@router.get("/projects/{project_id}/knowledge/export", **A_FILE)
def download_knowledge(
    project_id: str,
    services: AppServices,
    caller: Caller,
    format: Literal["json", "tetrad", "dagitty"] = "json",
) -> Response:
    with services.database.read() as session:
        project = access.project(session, caller, project_id)
    knowledge = parse_knowledge(project.knowledge)
    outline = outline_of(services, caller, project_id)
    names = [variable.name for variable in outline.variables] if outline else knowledge.names()
    return send(export_knowledge(knowledge, format, names), f"{project.name} knowledge")


@router.post("/datasets/{dataset_id}/knowledge/check")
def check_dataset_knowledge(
    upload: VisibleDataset, knowledge: KnowledgeToCheck, services: AppServices
) -> KnowledgeCheck:
    """List every conflict that would stop a run. Nothing is saved."""
    return check(knowledge, services.tables.saved(upload))


@router.post("/datasets/{dataset_id}/test")
def check_drawn_diagram(
    upload: VisibleDataset, wanted: DiagramToTest, services: AppServices, caller: Caller
) -> DiagramTest:
    """Test each independence that a diagram claims. The project's own test is kept for reports."""
    knowledge = services.knowledge(wanted.knowledge, upload, caller)
    reading = Reading.parse(upload.reading)
    test = services.tables.on_dataset(upload, reading, _tested, knowledge, wanted.unlinked)
    if wanted.knowledge is None and upload.project_id:
        with services.database.write() as session:
            project = access.project(session, caller, upload.project_id, lock=True)
            answers.keep_test(project, test, basis_of(upload.checksum, upload.reading, knowledge))
    return test


def _tested(dataset: Dataset, knowledge: Knowledge, unlinked: list[str]) -> DiagramTest:
    from nedag.trust.claims import check_diagram  # only the pool loads the model

    return check_diagram(dataset, knowledge, unlinked)


def check(knowledge: Knowledge, outline: Outline) -> KnowledgeCheck:
    """The conflicts and notices of knowledge about a table."""
    return check_knowledge(parse_knowledge(knowledge), outline.variables, outline.left_out)


def outline_of(services: Services, caller: str | None, project_id: str) -> Outline | None:
    """The variables of a project's table, if it has one that can be read."""
    with services.database.read() as session:
        project = access.project(session, caller, project_id)
        upload = session.get(Upload, project.dataset_id) if project.dataset_id else None
    try:
        return services.tables.saved(upload) if upload else None
    except NedagError:
        return None
