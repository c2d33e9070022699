"""Edits that reach across edges and tiers."""

from typing import Annotated, Literal
from uuid import uuid4

from pydantic import Field

from nedag.errors import NedagError
from nedag.knowledge.edits.edges import ARROWS, BaseEdit, drop_idle_details
from nedag.knowledge.edits.tiers import forget, rely_on
from nedag.knowledge.facts import DETAILS, LINKS, Facts, Key
from nedag.knowledge.model import Knowledge

Coordinate = Annotated[float, Field(ge=-1e9, le=1e9)]
Point = tuple[Coordinate, Coordinate]

_ON_EDGES = ("edge", *LINKS, *DETAILS, "selected")
_ON_TIERS = ("name", "closed", "home")


class Place(BaseEdit):
    """Move variables on the canvas. Null lets the page choose."""

    op: Literal["place"] = "place"
    positions: dict[str, Point | None]

    def apply(self, facts: Facts) -> None:
        for name, point in self.positions.items():
            facts["position", name] = point and list(point)


class Clear(BaseEdit):
    """Remove all edges and tiers."""

    op: Literal["clear"]

    def apply(self, facts: Facts) -> None:
        replace(facts, Knowledge())


class Rename(BaseEdit):
    """Say of each new name what was said of the old one. Null forgets the old one."""

    op: Literal["rename"] = "rename"
    names: dict[str, str | None]

    def apply(self, facts: Facts) -> None:
        old = {
            key: value
            for key, value in facts.values.items()
            if key[0] in (*_ON_EDGES, "home") and not self.names.keys().isdisjoint(key[1:])
        }
        for key in old:
            facts[key] = None
        for (subject, *names), value in old.items():
            renamed = [new for name in names if (new := self.names.get(name, name)) is not None]
            key = (subject, *(sorted(renamed) if subject in LINKS else renamed))
            if len(renamed) < len(names):
                continue
            if isinstance(value, list):
                for item in value:
                    facts.add(key, item)
            elif facts[key] is None:
                facts[key] = value


class Include(BaseEdit):
    """Add other knowledge. Its tiers, if it has any, take the place of the present ones."""

    op: Literal["include"]
    knowledge: Knowledge
    override: bool = Field(False, description="Let its edges replace those that say otherwise.")
    clear_first: bool = False
    rename: dict[str, str | None] = Field({}, description="As in `rename`, for its names alone.")

    def apply(self, facts: Facts) -> list[Key]:
        incoming = Facts.of(self.knowledge)
        Rename(names=self.rename).apply(incoming)
        knowledge = incoming.knowledge()
        if self.clear_first:
            if not knowledge.names():
                raise NedagError(
                    "empty_import",
                    "The import holds no edges or tiers, so your knowledge was not cleared. "
                    "Check the file and its names.",
                )
            replace(facts, knowledge)
            return []
        if any(knowledge.tiers):
            replace(facts, knowledge, _ON_TIERS)
        new = {key: value for key, value in incoming.values.items() if key[0] in _ON_EDGES}
        clashes = {key: _clashes(facts, key, value) for key, value in new.items()}
        earlier = [key for found in clashes.values() for key in found]
        for key in earlier if self.override else []:
            facts[key] = None
        for key, value in new.items():
            if self.override or not clashes[key]:
                facts[key] = value
        for _, source, target in new:
            drop_idle_details(facts, (source, target))
        return [] if self.override else earlier


def _clashes(facts: Facts, key: Key, value: object) -> list[Key]:
    """The present facts that say otherwise."""
    subject, source, target = key
    found = [key] if facts[key] not in (None, value) else []
    reverse = ("edge", target, source)
    if subject == "edge" and facts[key] != value and _is_arrow(value) and _is_arrow(facts[reverse]):
        found.append(reverse)
    return found


def _is_arrow(kinds: object) -> bool:
    return isinstance(kinds, list) and not set(ARROWS).isdisjoint(kinds)


def replace(
    facts: Facts, knowledge: Knowledge, subjects: tuple[str, ...] = (*_ON_EDGES, *_ON_TIERS)
) -> None:
    """Write only what differs. The first tier stays the first tier, and so on."""
    present = [*facts.ranks().items()]
    last = present[-1][1] if present else -1
    added = [(uuid4().hex, last + 1 + step) for step in range(len(knowledge.tiers) - len(present))]
    for tier, rank in added:
        facts["tier", tier], facts["rank", tier] = True, rank
    for tier, _ in present[len(knowledge.tiers) :]:
        forget(facts, tier)
    wanted = Facts.of(knowledge, dict([*present, *added][: len(knowledge.tiers)]))
    for key in [*(facts.values | wanted.values)]:
        if key[0] in subjects and facts[key] != wanted[key]:
            facts[key] = wanted[key]
            if key[0] in _ON_TIERS:
                rely_on(facts, *((wanted[key] or []) if key[0] == "home" else key[1:]))
