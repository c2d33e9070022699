"""A project's changes of knowledge, each of which its author or the owner can take back.

A change keeps every fact that it wrote, even one that held already. The knowledge is what the
changes that stand give when they are made in order, so an undo leaves every other change as it is.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import delete, select
from sqlalchemy.orm import Session, defer

from nedag.errors import NedagError
from nedag.knowledge import Knowledge
from nedag.knowledge.changes import STATED, Change, describe_change
from nedag.knowledge.edits.edges import drop_idle_details
from nedag.knowledge.facts import DETAILS, Facts, Key, without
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
    may_undo: bool = Field(description="Whether you made it, or own the project.")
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


@dataclass(frozen=True)
class Draft:
    """A change that has been worked out, which takes no lock, and is not yet saved."""

    knowledge: Knowledge
    ranks: dict[str, float]
    positions: dict[str, Any]
    change: Change
    written: list[list[Any]]  # key, value before, value after, and any items that are denied

    @classmethod
    def of(cls, project: Project, facts: Facts, kept: Sequence[Key] = ()) -> "Draft":
        """`facts` began as `facts_of(project)`."""
        knowledge, ranks = facts.knowledge(), facts.ranks()
        positions = projects.merged({}, facts.positions())
        after = Facts.of(knowledge, ranks, positions)
        change = describe_change(facts_of(project), after, kept, facts.before)
        # An undo does not take back a new tier's place: others may have come to rely on it.
        written = []
        for key, was in facts.before.items():
            before = facts[key] if key[0] == "rank" and was is None else was
            written.append([key, before, facts[key], *facts.denied.get(key, [])])
        return cls(knowledge, ranks, positions, change, written)

    def save(self, project: Project) -> None:
        project.positions = self.positions
        projects.set_knowledge(project, self.knowledge, self.ranks)


def record(
    session: Session,
    project: Project,
    author_id: str | None,
    draft: Draft,
    change_id: str | None = None,
    label: str = "",
) -> Change:
    """Save a draft as one change."""
    draft.save(project)
    change = draft.change.model_copy(update={"id": change_id or new_id()})
    session.add(
        KnowledgeChange(
            project_id=project.id,
            id=change.id,
            author_id=author_id,
            revision=project.revision,
            summary=(f"{label}: {change.summary}" if label else change.summary).replace("\0", ""),
            size=len(draft.written),
            written=draft.written,
        )
    )
    _trim(session, project)
    return change


def set_undone(
    session: Session, project: Project, user_id: str | None, change_id: str, undone: bool
) -> Change:
    """Take a change back, or make it again. Doing so twice does no more than once."""
    query = select(KnowledgeChange).filter_by(project_id=project.id)
    history = session.scalars(query.order_by(KnowledgeChange.revision)).all()
    chosen = next((each for each in history if each.id == change_id), None)
    if chosen is None:
        message = f"There is no such change. A project keeps its last {MOST_CHANGES}."
        raise NedagError("not_found", message)
    if user_id not in (chosen.author_id, project.owner_id):
        message = "Only the person who made a change, or the project's owner, can undo or redo it."
        raise NedagError("owner_only", message)
    chosen.undone = project.revision + 1 if undone else None
    values = _replayed(history)
    own = {tuple(key): (before, after) for key, before, after, *_ in chosen.written}
    # Positions can also be set outside the history, so only this change's own are put back.
    values = {key: value for key, value in values.items() if key[0] != "position" or key in own}
    facts = Facts(facts_of(project).values | values)
    for key in own:
        if key[0] in DETAILS:
            drop_idle_details(facts, (key[1], key[2]))
    kept = [
        key
        for key, (before, after) in own.items()
        if (before != after and values[key] != (before if undone else after))
        or (undone and key[0] in STATED and values[key] == after)
    ]
    draft = Draft.of(project, Facts(facts.values), kept)
    draft.save(project)
    return draft.change.model_copy(update={"id": change_id})


def _replayed(history: Sequence[KnowledgeChange]) -> dict[Key, Any]:
    """The value of every fact that the history names."""
    values: dict[Key, Any] = {}
    for past in history:
        for key, before, after, *denied in past.written:
            now = values.setdefault(tuple(key), before)
            if past.undone is None:
                values[tuple(key)] = without(now, denied) if denied else after
    return values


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
        PastChange(
            **{key: getattr(past, key) for key in ("id", "summary", "at", "revision", "undone")},
            author=name,
            mine=past.author_id == user_id,
            may_undo=user_id in (past.author_id, project.owner_id),
        )
        for past, name in session.execute(query)
    ]


def _trim(session: Session, project: Project) -> None:
    """Forget the oldest changes. The latest stays, however large."""
    ours = KnowledgeChange.project_id == project.id
    query = select(KnowledgeChange.revision, KnowledgeChange.size).where(ours)
    rows = session.execute(query.order_by(KnowledgeChange.revision.desc())).all()
    fitting = sum(total <= MOST_FACTS for total in accumulate(row.size for row in rows))
    oldest = rows[max(1, min(fitting, MOST_CHANGES)) - 1].revision
    session.execute(delete(KnowledgeChange).where(ours, KnowledgeChange.revision < oldest))
