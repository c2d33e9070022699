"""Edits that reach across edges and tiers."""

from typing import Annotated, Literal
from uuid import uuid4

from pydantic import Field

from nedag.errors import NedagError
from nedag.knowledge.edits.edges import ARROWS, BaseEdit, drop_idle_details
from nedag.knowledge.edits.tiers import DESCRIBING, forget, merge_tiers
from nedag.knowledge.facts import DETAILS, LINKS, Facts, Key, as_drawn
from nedag.knowledge.model import USUAL_CONFIDENCE, Knowledge

Coordinate = Annotated[float, Field(ge=-1e9, le=1e9)]
Point = tuple[Coordinate, Coordinate]

_ON_EDGES = ("edge", *LINKS, *DETAILS, "selected")
_ON_VARIABLES = (*_ON_EDGES, "home")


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
        keys = (key for name in self.names for key in facts.naming(name) if name in key[1:])
        old = {key: facts[key] for key in keys if key[0] in _ON_VARIABLES}
        for key in old:
            facts[key] = None
        for said, value in old.items():
            names = as_drawn(said[1:], value)
            renamed = [new for name in names if (new := self.names.get(name, name)) is not None]
            key = (said[0], *renamed)
            if len(renamed) < len(names):
                continue
            if said[0] in LINKS:
                facts.link(said[0], (renamed[0], renamed[1]))
            elif isinstance(value, list):
                for item in value:
                    facts.add(key, item)
            elif facts[key] is None:
                facts[key] = value


class Include(BaseEdit):
    """Add other knowledge to the present one."""

    op: Literal["include"]
    knowledge: Knowledge
    override: bool = Field(False, description="Let it replace what says otherwise.")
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
        return merge_tiers(facts, knowledge, self.override) + ([] if self.override else earlier)


def _clashes(facts: Facts, key: Key, value: object) -> list[Key]:
    """The present facts that say otherwise."""
    subject, *pair = key
    forth, back = ("edge", *pair), ("edge", *pair[::-1])
    either_way = ("undirected", *sorted(pair))
    if subject in LINKS:
        return [
            edge for edge in (forth, back) if subject == "undirected" and _is_arrow(facts[edge])
        ]
    if subject == "confidence":
        if facts[either_way] and facts[reverse := (subject, *pair[::-1])] not in (None, value):
            return [reverse]
        guessed = facts[either_way] or "initial" in (facts[forth] or [])
        return [key] if guessed and facts.values.get(key, USUAL_CONFIDENCE) != value else []
    found = [key] if facts[key] not in (None, value) else []
    if subject == "edge" and facts[key] != value and _is_arrow(value):
        found += [back] * _is_arrow(facts[back]) + [either_way] * bool(facts[either_way])
    return found


def _is_arrow(kinds: object) -> bool:
    return isinstance(kinds, list) and not set(ARROWS).isdisjoint(kinds)


def replace(facts: Facts, knowledge: Knowledge) -> None:
    """The first tier stays the first tier, and so on."""
    present = [*facts.ranks().items()]
    last = present[-1][1] if present else -1
    added = [(uuid4().hex, last + 1 + step) for step in range(len(knowledge.tiers) - len(present))]
    for tier, _ in present[len(knowledge.tiers) :]:
        forget(facts, tier)
    wanted = Facts.of(knowledge, dict([*present, *added][: len(knowledge.tiers)]))
    for key in [key for key in facts.values if key[0] in (*_ON_VARIABLES, *DESCRIBING)]:
        facts[key] = None
    for key, value in wanted.values.items():
        facts[key] = value
