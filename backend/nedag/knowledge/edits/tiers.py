"""Edits of tiers. A tier is named by its id, which stays when the order changes."""

from typing import Annotated, Literal
from uuid import uuid4

from pydantic import Field

from nedag.errors import NedagError
from nedag.knowledge.edits.edges import BaseEdit
from nedag.knowledge.facts import Facts

Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,32}$")]


class AddTier(BaseEdit):
    """Add an empty tier after the last. Choose its id to name it in the edits that follow."""

    op: Literal["add_tier"] = "add_tier"
    tier: Id = Field(default_factory=lambda: uuid4().hex)

    def apply(self, facts: Facts) -> None:
        if not facts["tier", self.tier]:
            facts["rank", self.tier] = max(facts.ranks().values(), default=-1) + 1
        facts["tier", self.tier] = True


class ChangeTier(BaseEdit):
    """Name a tier, or say whether it is closed to edges inside it."""

    op: Literal["change_tier"]
    tier: Id
    name: str | None = None
    closed: bool | None = None

    def apply(self, facts: Facts) -> None:
        rely_on(facts, self.tier)
        for key, value in (("name", self.name), ("closed", self.closed)):
            if value is not None:
                facts[key, self.tier] = value or None


class MoveTier(BaseEdit):
    """Move a tier to just before another, or to the end."""

    op: Literal["move_tier"]
    tier: Id
    before: Id | None

    def apply(self, facts: Facts) -> None:
        rely_on(facts, self.tier, self.before)
        if self.tier == self.before:
            return
        others = {tier: rank for tier, rank in facts.ranks().items() if tier != self.tier}
        order, ranks = list(others), list(others.values()) or [0]
        at = order.index(self.before) if self.before else len(order)
        low, high = [ranks[0] - 2, *ranks, ranks[-1] + 2][at : at + 2]
        facts["rank", self.tier] = middle = (low + high) / 2
        if not low < middle < high:
            for rank, tier in enumerate([*order[:at], self.tier, *order[at:]]):
                facts["rank", tier] = rank


class RemoveTier(BaseEdit):
    """Remove a tier. Its variables are then in none."""

    op: Literal["remove_tier"]
    tier: Id

    def apply(self, facts: Facts) -> None:
        for (name,), _ in facts.each("home"):
            facts.discard(("home", name), self.tier)
        forget(facts, self.tier)


class PutInTier(BaseEdit):
    """Move variables to a tier, or out of all tiers."""

    op: Literal["put_in_tier"]
    names: list[str]
    tier: Id | None

    def apply(self, facts: Facts) -> None:
        rely_on(facts, self.tier)
        for name in self.names:
            facts["home", name] = [self.tier] if self.tier else None


def rely_on(facts: Facts, *tiers: str | None) -> None:
    """State the tiers again, so that they outlast an undo of the change that added them."""
    for tier in filter(None, tiers):
        if not facts["tier", tier]:
            raise NedagError(
                "unknown_tier", "That tier is not there; someone may have removed it. Pick another."
            )
        facts["tier", tier] = True


def forget(facts: Facts, tier: str) -> None:
    """Drop a tier's own facts. Its rank is written too, for an undo to find its place."""
    facts["rank", tier] = facts["rank", tier]
    for key in ("tier", "name", "closed"):
        facts[key, tier] = None
