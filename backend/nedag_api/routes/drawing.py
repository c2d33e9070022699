"""Read and change a project's knowledge, and take changes back."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field
from sqlalchemy.orm import Session

from nedag.errors import NedagError
from nedag.knowledge import Knowledge, KnowledgeCheck, ensure_consistent, parse_knowledge
from nedag.knowledge.changes import Change
from nedag.knowledge.edits import Edit
from nedag.knowledge.edits.tiers import Id
from nedag.knowledge.edits.whole import Place, Point, replace
from nedag_api.routes.knowledge import check, outline_of
from nedag_api.services import AppServices, Body, Caller, Services
from nedag_api.tables import Outline
from nedag_store import access, history, projects
from nedag_store.history import Draft, PastChange
from nedag_store.models import Project
from nedag_store.projects import Drawing

router = APIRouter(prefix="/projects/{project_id}/knowledge", tags=["knowledge"])


class CheckedDrawing(KnowledgeCheck, Drawing):
    """The check is against the project's data, and is empty while there is none to read."""

    dataset_id: str | None = None
    tier_ids: list[str] = Field([], description="What edits call the tiers, in their order.")
    history: list[PastChange] = Field([], description="Latest first.")


class ChangedDrawing(CheckedDrawing):
    """The new state, and what led to it."""

    change: Change


class Replacement(Body):
    revision: int = Field(description="The revision that this change started from.")
    knowledge: Knowledge
    positions: dict[str, Point | None] = Field({}, description="Changed name by name.")


class Edits(Body):
    edits: Annotated[list[Edit], Field(max_length=2000)]
    id: Id | None = Field(None, description="Choose one, and a repeated request changes nothing.")
    label: str = Field("", max_length=200, description="What the history calls this change.")
    dry_run: bool = Field(False, description="Say what would change, and save nothing.")
    refuse_conflicts: bool = Field(False, description="Save nothing if a conflict would remain.")


@router.get("")
def get_knowledge(project_id: str, services: AppServices, caller: Caller) -> CheckedDrawing:
    outline = outline_of(services, caller, project_id)
    with services.database.read() as session:
        drawing = _drawing(session, access.project(session, caller, project_id), caller)
    return _checked(drawing, outline)


@router.put("")
def replace_knowledge(
    project_id: str, new: Replacement, services: AppServices, caller: Caller
) -> CheckedDrawing:
    """Saved as given, conflicts and all. A stale revision gets 409, with the present state."""
    outline = outline_of(services, caller, project_id)
    with services.database.write() as session:
        project = access.project(session, caller, project_id, lock=True)
        if new.revision != project.revision:
            raise NedagError(
                "stale_revision",
                "The knowledge was changed elsewhere meanwhile. Make the change again on its "
                "present state.",
                projects.drawing(project).model_dump(mode="json"),
            )
        facts = history.facts_of(project)
        replace(facts, new.knowledge)
        Place(positions=new.positions).apply(facts)
        history.record(session, project, caller, Draft.of(project, facts))
        project.knowledge = new.knowledge.model_dump(mode="json")
        drawing = _drawing(session, project, caller)
    return _checked(drawing, outline)


@router.post("/edits")
def edit_knowledge(
    project_id: str, batch: Edits, services: AppServices, caller: Caller
) -> ChangedDrawing:
    """Apply all the edits as one change, or none of them, to whatever the knowledge is now."""
    outline = outline_of(services, caller, project_id)
    with services.database.read() as session:
        seen = access.project(session, caller, project_id)
        if made := history.find(session, seen, batch.id):
            change = Change(id=made.id, summary=made.summary)
            return _changed(_drawing(session, seen, caller), outline, change)
        present = _drawing(session, seen, caller) if batch.dry_run else None
    draft = _drafted(seen, batch, outline)
    if present:
        would_be = {"knowledge": draft.knowledge, "positions": draft.positions}
        drawing = CheckedDrawing(**{**dict(present), **would_be, "tier_ids": list(draft.ranks)})
        return _changed(drawing, outline, draft.change)
    with services.database.write() as session:
        project = access.project(session, caller, project_id, lock=True)
        if made := history.find(session, project, batch.id):
            change = Change(id=made.id, summary=made.summary)
        else:
            if (project.revision, project.positions) != (seen.revision, seen.positions):
                draft = _drafted(project, batch, outline)
            change = history.record(session, project, caller, draft, batch.id, batch.label)
        drawing = _drawing(session, project, caller)
    return _changed(drawing, outline, change)


def _drafted(project: Project, batch: Edits, outline: Outline | None) -> Draft:
    facts = history.facts_of(project)
    kept = [key for edit in batch.edits for key in edit.apply(facts) or []]
    draft = Draft.of(project, facts, kept)
    if batch.refuse_conflicts and outline:
        _refuse_conflicts(draft.knowledge, outline)
    return draft


@router.post("/history/{change_id}/undo")
def undo_change(
    project_id: str, change_id: str, services: AppServices, caller: Caller
) -> ChangedDrawing:
    """Take back your own change, or as the owner any. What other changes said stays."""
    return _set_undone(services, caller, project_id, change_id, True)


@router.post("/history/{change_id}/redo")
def redo_change(
    project_id: str, change_id: str, services: AppServices, caller: Caller
) -> ChangedDrawing:
    """Let a change that you took back stand again."""
    return _set_undone(services, caller, project_id, change_id, False)


def _set_undone(
    services: Services, caller: str | None, project_id: str, change_id: str, undone: bool
) -> ChangedDrawing:
    outline = outline_of(services, caller, project_id)
    with services.database.write() as session:
        project = access.project(session, caller, project_id, lock=True)
        change = history.set_undone(session, project, caller, change_id, undone)
        drawing = _drawing(session, project, caller)
    return _changed(drawing, outline, change)


def _changed(drawing: CheckedDrawing, outline: Outline | None, change: Change) -> ChangedDrawing:
    return ChangedDrawing(**dict(_checked(drawing, outline)), change=change)


def _refuse_conflicts(knowledge: Knowledge, outline: Outline) -> None:
    try:
        ensure_consistent(parse_knowledge(knowledge), outline.variables, outline.left_out)
    except NedagError as error:
        lead = "Nothing was changed, because your knowledge would be in conflict."
        raise NedagError(error.code, f"{lead} {error.message}", error.details) from None


def _drawing(session: Session, project: Project, caller: str | None) -> CheckedDrawing:
    return CheckedDrawing(
        **dict(projects.drawing(project)),
        dataset_id=project.dataset_id,
        tier_ids=list(history.facts_of(project).ranks()),
        history=history.past_changes(session, project, caller),
    )


def _checked(drawing: CheckedDrawing, outline: Outline | None) -> CheckedDrawing:
    return (
        drawing.model_copy(update=dict(check(drawing.knowledge, outline))) if outline else drawing
    )
