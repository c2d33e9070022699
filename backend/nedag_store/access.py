"""Who may see what. Every route finds its project, dataset or run through this module.

`user_id` is None where there are no accounts; such a caller sees only work without an owner.
Other people's work looks the same as work that does not exist.
"""

import re
from functools import lru_cache
from typing import TypeVar

from sqlalchemy import ColumnElement, Select, String, and_, bindparam, or_, select
from sqlalchemy.orm import Session

from nedag.errors import NedagError
from nedag_store.models import Project, Share, Upload
from nedag_store.run_models import Run

T = TypeVar("T")

_ID = re.compile(r"[0-9a-f]{32}")
_GIVEN_ID = bindparam("given_id", type_=String)


def projects_of(user_id: str | None) -> ColumnElement[bool]:
    if user_id is None:
        return Project.owner_id.is_(None)
    shared = select(Share.project_id).filter_by(user_id=user_id)
    return or_(Project.owner_id == user_id, Project.id.in_(shared))


def datasets_of(user_id: str | None) -> ColumnElement[bool]:
    loose = and_(Upload.project_id.is_(None), Upload.owner_id == user_id)
    return or_(loose, Upload.project_id.in_(select(Project.id).where(projects_of(user_id))))


def project(session: Session, user_id: str | None, project_id: str, lock: bool = False) -> Project:
    query = select(Project).where(Project.id == _GIVEN_ID, projects_of(user_id))
    return _one(session, "project", project_id, query, lock)


def dataset(session: Session, user_id: str | None, dataset_id: str, lock: bool = False) -> Upload:
    query = select(Upload).where(Upload.id == _GIVEN_ID, datasets_of(user_id))
    return _one(session, "dataset", dataset_id, query, lock)


def dataset_of_run(session: Session, user_id: str | None, run_id: str) -> Upload:
    return _one(session, "run", run_id, _dataset_of_run(user_id), False)


def ensure_owner(project: Project, user_id: str | None, action: str) -> None:
    if project.owner_id != user_id:
        raise NedagError("owner_only", f"Only the project's owner can {action}.")


@lru_cache(maxsize=256)
def _dataset_of_run(user_id: str | None) -> Select[Upload]:
    """Every poll of a run's status asks this, and building it costs more than running it."""
    query = select(Upload).join(Run, Run.dataset_id == Upload.id)
    return query.where(Run.id == _GIVEN_ID, datasets_of(user_id))


def _one(session: Session, what: str, given_id: str, query: Select[T], lock: bool) -> T:
    if lock:
        query = query.with_for_update(key_share=True)
    row = session.scalar(query, {"given_id": given_id}) if _ID.fullmatch(given_id) else None
    if row is None:
        raise NedagError(
            "not_found", f"There is no such {what}. It may have been deleted, or not be shared."
        )
    return row
