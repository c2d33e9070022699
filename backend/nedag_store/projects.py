"""A project: its data file, knowledge, node positions and the people it is shared with."""

import json
import time
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session, defer

from nedag.errors import NedagError
from nedag.knowledge import Knowledge
from nedag.knowledge.edits.whole import Point
from nedag_store import access, datasets
from nedag_store.config import MB
from nedag_store.models import Project, Share, Upload, User
from nedag_store.run_models import Job, Run


class DatasetBrief(BaseModel):
    id: str
    name: str
    size: int
    created_at: datetime


class ProjectBrief(BaseModel):
    id: str
    name: str
    owner: str | None
    is_owner: bool
    shared_with: list[str]
    created_at: datetime
    updated_at: datetime
    dataset: DatasetBrief | None
    run_count: int


class Drawing(BaseModel):
    """What is on the canvas."""

    revision: int = Field(description="Counts the changes to the knowledge.")
    knowledge: Knowledge
    positions: dict[str, Point]


class ProjectView(Drawing, ProjectBrief):
    view: dict[str, Any] = Field(description="The page's own settings.")


def add_dataset(
    session: Session, project: Project, name: str, content: bytes, reading: dict[str, Any]
) -> Upload:
    """The new file becomes the project's data. Earlier ones stay, for their runs."""
    upload = datasets.add(session, name, content, reading=reading, project_id=project.id)
    project.dataset_id = upload.id
    touch(project)
    return upload


def other_datasets(session: Session, upload: Upload) -> list[DatasetBrief]:
    """The other files of its project, newest first."""
    if upload.project_id is None:
        return []
    query = select(Upload).where(Upload.project_id == upload.project_id, Upload.id != upload.id)
    others = session.scalars(query.order_by(Upload.created_at.desc()))
    return [DatasetBrief.model_validate(other, from_attributes=True) for other in others]


def hand_over_jobs(session: Session, project: Project, guest_id: str) -> None:
    """A former guest can no longer see or cancel their runs, so those become the owner's."""
    runs = select(Run.id).join(Upload).where(Upload.project_id == project.id)
    theirs = update(Job).where(Job.owner_id == guest_id, Job.run_id.in_(runs))
    session.execute(theirs.values(owner_id=project.owner_id))


def ensure_current(session: Session, upload: Upload) -> None:
    """Refuse if the file's project has gone on to another."""
    project = session.get(Project, upload.project_id) if upload.project_id else None
    if project is not None and project.dataset_id != upload.id:
        message = f"{upload.name} has been replaced, so this change was not made. Make it again."
        raise NedagError("changed_meanwhile", message)


def set_knowledge(
    project: Project, knowledge: Knowledge, tier_ranks: dict[str, float] | None = None
) -> None:
    """Save knowledge with no history, which `history.record` adds."""
    project.tier_ranks = tier_ranks
    project.knowledge = knowledge.model_dump(mode="json")
    project.revision += 1
    touch(project)


def touch(project: Project) -> None:
    project.updated_at = time.time()


def merged(stored: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Changes replace single keys, and None removes one, so two tabs undo nothing of each other."""
    result = {key: value for key, value in {**stored, **changes}.items() if value is not None}
    if len(json.dumps(result)) > 2 * MB:
        raise NedagError("too_large", "A project keeps at most 2 MB of positions or of settings.")
    return result


def drawing(project: Project) -> Drawing:
    return Drawing.model_validate(project, from_attributes=True)


def describe(session: Session, project: Project, user_id: str | None) -> ProjectView:
    (brief,) = _briefs(session, Project.id == project.id, user_id)
    return ProjectView(**dict(brief), **dict(drawing(project)), view=project.view)


def visible_to(session: Session, user_id: str | None) -> list[ProjectBrief]:
    return _briefs(session, access.projects_of(user_id), user_id)


def _briefs(
    session: Session, which: ColumnElement[bool], user_id: str | None
) -> list[ProjectBrief]:
    chosen = select(Project.id).where(which)
    guests = defaultdict(list)
    shares = select(Share.project_id, User.name).join(User).where(Share.project_id.in_(chosen))
    for project_id, name in session.execute(shares.order_by(User.name)):
        guests[project_id].append(name)
    runs = select(Upload.project_id, func.count()).join(Run).where(Upload.project_id.in_(chosen))
    run_counts = {row[0]: row[1] for row in session.execute(runs.group_by(Upload.project_id))}

    query = (
        select(Project, User.name, Upload)
        .outerjoin(User, User.id == Project.owner_id)
        .outerjoin(Upload, Upload.id == Project.dataset_id)
        .options(defer(Project.knowledge), defer(Project.positions), defer(Project.view))
        .where(which)
        .order_by(Project.updated_at.desc())
    )
    return [
        ProjectBrief(
            id=project.id,
            name=project.name,
            owner=owner,
            is_owner=project.owner_id == user_id,
            shared_with=guests[project.id],
            created_at=project.created_at,
            updated_at=project.updated_at,
            dataset=upload and DatasetBrief.model_validate(upload, from_attributes=True),
            run_count=run_counts.get(project.id, 0),
        )
        for project, owner, upload in session.execute(query)
    ]
