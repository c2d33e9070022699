"""Edits of tiers. A tier is named by its id, which stays when the order changes."""

import re
from collections import Counter
from typing import Annotated, Literal
from uuid import uuid4

from pydantic import Field

from nedag.errors import NedagError
from nedag.knowledge.edits.edges import BaseEdit
from nedag.knowledge.facts import Facts, Key
from nedag.knowledge.model import TIER_BANS, Knowledge

Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,32}$")]
DESCRIBING = ("name", *TIER_BANS)


class AddTier(BaseEdit):
    """Add an empty tier after the last. Choose its id to name it in the edits that follow."""

    op: Literal["add_tier"] = "add_tier"
    tier: Id = Field(default_factory=lambda: uuid4().hex)

    def apply(self, facts: Facts) -> None:
        if not facts["tier", self.tier]:
            facts["rank", self.tier] = max(facts.ranks().values(), default=-1) + 1
        facts["tier", self.tier] = True


class ChangeTier(BaseEdit):
    """Name a tier, or say whether it is closed to edges inside it, or to all edges into it."""

    op: Literal["change_tier"]
    tier: Id
    name: str | None = None
    closed: bool | None = None
    uncaused: bool | None = None

    def apply(self, facts: Facts) -> None:
        rely_on(facts, self.tier)
        for key in DESCRIBING:
            if (value := getattr(self, key)) is not None:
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
        for (name,), homes in facts.each("home"):
            if self.tier in homes:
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


def merge_tiers(facts: Facts, incoming: Knowledge, override: bool) -> list[Key]:
    """Fit other tiers in among the present ones. Gives the facts that stay in spite of them."""
    present, twins, kept = list(facts.ranks()), _twins(facts, incoming), list[Key]()
    for index, listed in enumerate(incoming.tiers):
        tier = twins.get(index) or uuid4().hex
        members = [name for name in listed if override or facts["home", name] in (None, [tier])]
        kept += [("home", name) for name in listed if name not in members]
        if not members:
            continue
        title, number, bans = _described(incoming, index)
        if index not in twins:
            following = [twin for at, twin in sorted(twins.items()) if at > index]
            following += present[number:] if number and not twins else []
            AddTier(tier=tier).apply(facts)
            MoveTier(op="move_tier", tier=tier, before=next(iter(following), None)).apply(facts)
        others = any(tier in at and name not in members for (name,), at in facts.each("home"))
        facts["rank", tier] = facts["rank", tier]
        PutInTier(op="put_in_tier", names=members, tier=tier).apply(facts)
        if title and facts["name", tier] in (None, title):
            facts["name", tier] = title
        for ban in bans:
            if override or facts[ban, tier] or not others:
                facts[ban, tier] = True
            else:
                kept.append(("tier", tier))
    return kept


def _described(knowledge: Knowledge, index: int) -> tuple[str, int | None, list[str]]:
    """A tier's name or else its number, and its bans."""
    name = dict(enumerate(knowledge.tier_names)).get(index) or f"Tier {index + 1}"
    bans = [ban for ban, key in TIER_BANS.items() if index in getattr(knowledge, key)]
    numbered = re.fullmatch(r"tier ([0-9]{1,6})", name, re.IGNORECASE)
    return ("", int(numbered[1]), bans) if numbered else (name, None, bans)


def _twins(facts: Facts, incoming: Knowledge) -> dict[int, str]:
    """The present tier that each incoming one stands for: by name, members or else number.

    The best matches go first, and none may cross another. Only a tier's name can bring a variable
    under a ban that was not said of it.
    """
    present, matches = list(facts.ranks()), []
    for index, members in enumerate(incoming.tiers):
        title, number, bans = _described(incoming, index)
        shared = Counter(tier for member in members for tier in facts["home", member] or [])
        for at, tier in enumerate(present):
            named = bool(title) and title.casefold() == (facts["name", tier] or "").casefold()
            stricter = any(facts[ban, tier] for ban in TIER_BANS if ban not in bans)
            merit = named, shared[tier], number == at + 1
            if named or (any(merit) and not (stricter and shared[tier] < len(members))):
                matches.append((merit, index, at))
    found: dict[int, int] = {}
    for _, index, at in sorted(matches, key=lambda match: match[0], reverse=True):
        if all((index - other) * (at - twin) > 0 for other, twin in found.items()):
            found[index] = at
    return {index: present[at] for index, at in found.items()}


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
    if facts["tier", tier]:
        facts["rank", tier] = facts["rank", tier]
    for key in ("tier", *DESCRIBING):
        facts[key, tier] = None
