"""A project's changes of knowledge, each of which its author can take back.

A change keeps the facts that it wrote. The knowledge is what the changes that stand give when they
are made in order, so an undo leaves every later change as it is.
"""

from collections.abc import Sequence
from datetime import datetime
from itertools import accumulate
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import delete, select
from sqlalchemy.orm import Session, defer

from nedag.errors import NedagError
from nedag.knowledge import Knowledge
from nedag.knowledge.changes import Change, describe_change
from nedag.knowledge.facts import Facts, Key
from nedag_store import projects
from nedag_store.models import KnowledgeChange, Project, User, new_id

MOST_CHANGES = 200
MOST_FACTS = 300_000


class PastChange(BaseModel):
    """A line of the history."""

    id: str
    summary: str
    author: str | None
    mine: bool
    at: datetime
    revision: int
    undone: int | None = Field(description="The revision at which it was taken back, if it is.")


def facts_of(project: Project) -> Facts:
    """What the project knows now."""
    knowledge = Knowledge.model_validate(project.knowledge)
    return Facts.of(knowledge, project.tier_ranks, project.positions)


def find(session: Session, project: Project, change_id: str | None) -> KnowledgeChange | None:
    """The project's change with this id, if it is still kept."""
    return session.get(KnowledgeChange, (project.id, change_id)) if change_id else None


def record(
    session: Session,
    project: Project,
    author_id: str | None,
    facts: Facts,
    kept: Sequence[Key] = (),
    *,
    change_id: str | None = None,
    label: str = "",
) -> Change:
    """Save `facts`, which began as `facts_of(project)`, as one change."""
    change = _save(project, facts, kept)
    if all(facts[key] == value for key, value in facts.before.items()):
        return change
    change.id = change_id or new_id()
    # A new tier's place is no part of what an undo takes back: others may have come to rely on it.
    written = [
        [key, facts[key] if key[0] == "rank" and value is None else value, facts[key]]
        for key, value in facts.before.items()
    ]
    session.add(
        KnowledgeChange(
            project_id=project.id,
            id=change.id,
            author_id=author_id,
            revision=project.revision,
            summary=(f"{label}: {change.summary}" if label else change.summary).replace("\0", ""),
            size=len(written),
            written=written,
        )
    )
    _trim(session, project)
    return change


def set_undone(
    session: Session, project: Project, author_id: str | None, change_id: str, undone: bool
) -> Change:
    """Take a change back, or make it again. Doing so twice does no more than once."""
    query = select(KnowledgeChange).filter_by(project_id=project.id)
    history = session.scalars(query.order_by(KnowledgeChange.revision)).all()
    chosen = next((each for each in history if each.id == change_id), None)
    if chosen is None:
        message = f"There is no such change. A project keeps its last {MOST_CHANGES}."
        raise NedagError("not_found", message)
    if chosen.author_id != author_id:
        raise NedagError("owner_only", "Only the person who made a change can undo or redo it.")
    chosen.undone = project.revision + 1 if undone else None
    values: dict[Key, Any] = {}
    for past in history:
        for key, before, after in past.written:
            values.setdefault(tuple(key), before)
            if past.undone is None:
                values[tuple(key)] = after
    own = {tuple(key): (before, after) for key, before, after in chosen.written}
    # Positions can also be set outside the history, so only this change's own are put back.
    values = {key: value for key, value in values.items() if key[0] != "position" or key in own}
    kept = [
        key for key, ends in own.items() if ends[0] != ends[1] and values[key] != ends[not undone]
    ]
    change = _save(project, Facts(facts_of(project).values | values), kept)
    return change.model_copy(update={"id": change_id})


def past_changes(session: Session, project: Project, user_id: str | None) -> list[PastChange]:
    """Latest first."""
    query = (
        select(KnowledgeChange, User.name)
        .outerjoin(User)
        .options(defer(KnowledgeChange.written))
        .where(KnowledgeChange.project_id == project.id)
        .order_by(KnowledgeChange.revision.desc())
    )
    return [
        PastChange.model_validate({**vars(past), "author": name, "mine": past.author_id == user_id})
        for past, name in session.execute(query)
    ]


def _save(project: Project, facts: Facts, kept: Sequence[Key]) -> Change:
    before = facts_of(project)
    project.positions = projects.merged({}, facts.positions())
    projects.set_knowledge(project, facts.knowledge(), facts.ranks())
    return describe_change(before, facts_of(project), kept)


def _trim(session: Session, project: Project) -> None:
    """Forget the oldest changes. The latest stays, however large."""
    ours = KnowledgeChange.project_id == project.id
    query = select(KnowledgeChange.revision, KnowledgeChange.size).where(ours)
    rows = session.execute(query.order_by(KnowledgeChange.revision.desc())).all()
    fitting = sum(total <= MOST_FACTS for total in accumulate(row.size for row in rows))
    oldest = rows[max(1, min(fitting, MOST_CHANGES)) - 1].revision
    session.execute(delete(KnowledgeChange).where(ours, KnowledgeChange.revision < oldest))
