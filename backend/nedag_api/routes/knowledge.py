"""Save, check, import and export what the expert knows."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from pydantic import Field, model_validator

from nedag.errors import NedagError
from nedag.formats import export_knowledge
from nedag.knowledge import Knowledge, KnowledgeCheck, check_knowledge, parse_knowledge
from nedag_api.downloads import A_FILE, send
from nedag_api.edits import Edit
from nedag_api.services import Body, Caller, Parts, Services, VisibleDataset
from nedag_api.tables import Outline
from nedag_store import access, projects
from nedag_store.models import Project, Upload
from nedag_store.projects import Drawing, Point

router = APIRouter(tags=["knowledge"])


class CheckedDrawing(KnowledgeCheck, Drawing):
    """The check is against the project's data, and is empty while there is none to read."""


class Replacement(Body):
    revision: int = Field(description="The revision that this change started from.")
    knowledge: Knowledge
    positions: dict[str, Point | None] = Field({}, description="Changed name by name.")


class Edits(Body):
    edits: Annotated[list[Edit], Field(max_length=200)]


class KnowledgeToCheck(Knowledge):
    """Knowledge, bare or under the key `knowledge` as `POST /runs` takes it."""

    @model_validator(mode="before")
    @classmethod
    def _unwrap(cls, body: Any) -> Any:
        return body["knowledge"] if isinstance(body, dict) and list(body) == ["knowledge"] else body


@router.get("/projects/{project_id}/knowledge")
def get_knowledge(project_id: str, parts: Parts, caller: Caller) -> CheckedDrawing:
    with parts.database.read() as session:
        project = access.project(session, caller, project_id)
    return _checked(parts, project)


@router.put("/projects/{project_id}/knowledge")
def replace_knowledge(
    project_id: str, new: Replacement, parts: Parts, caller: Caller
) -> CheckedDrawing:
    """Saved as given, conflicts and all. A stale revision gets 409, with the present state."""
    with parts.database.write() as session:
        project = access.project(session, caller, project_id, lock=True)
        if new.revision != project.revision:
            raise NedagError(
                "stale_revision",
                "The knowledge was changed elsewhere meanwhile. Make the change again on its "
                "present state.",
                projects.drawing(project).model_dump(mode="json"),
            )
        project.positions = projects.merged(project.positions, new.positions)
        projects.set_knowledge(project, new.knowledge)
    return _checked(parts, project)


@router.post("/projects/{project_id}/knowledge/edits")
def edit_knowledge(project_id: str, batch: Edits, parts: Parts, caller: Caller) -> CheckedDrawing:
    """Apply all the edits at once, to whatever the knowledge is now."""
    with parts.database.write() as session:
        project = access.project(session, caller, project_id, lock=True)
        knowledge = projects.drawing(project).knowledge
        for edit in batch.edits:
            knowledge = edit.apply(knowledge)
        projects.set_knowledge(project, knowledge)
    return _checked(parts, project)


@router.get("/projects/{project_id}/knowledge/export", **A_FILE)
def download_knowledge(
    project_id: str,
    parts: Parts,
    caller: Caller,
    format: Literal["json", "tetrad", "dagitty"] = "json",
) -> Response:
    with parts.database.read() as session:
        project = access.project(session, caller, project_id)
    knowledge = parse_knowledge(project.knowledge)
    outline = _outline(parts, project)
    names = [variable.name for variable in outline.variables] if outline else knowledge.names()
    return send(export_knowledge(knowledge, format, names), f"{project.name} knowledge")


@router.post("/datasets/{dataset_id}/knowledge/check")
def check_dataset_knowledge(
    upload: VisibleDataset, knowledge: KnowledgeToCheck, parts: Parts
) -> KnowledgeCheck:
    """List every conflict that would stop a run. Nothing is saved."""
    return _check(knowledge, parts.tables.saved(upload))


def _check(knowledge: Knowledge, outline: Outline) -> KnowledgeCheck:
    return check_knowledge(parse_knowledge(knowledge), outline.variables, outline.left_out)


def _checked(parts: Services, project: Project) -> CheckedDrawing:
    drawing = projects.drawing(project)
    outline = _outline(parts, project)
    found = _check(drawing.knowledge, outline) if outline else KnowledgeCheck()
    return CheckedDrawing(**dict(drawing), **dict(found))


def _outline(parts: Services, project: Project) -> Outline | None:
    with parts.database.read() as session:
        upload = session.get(Upload, project.dataset_id) if project.dataset_id else None
    try:
        return parts.tables.saved(upload) if upload else None
    except NedagError:
        return None
