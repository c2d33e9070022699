"""Edits of edges."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from nedag.knowledge.facts import LINKS, Facts
from nedag.knowledge.model import Pair, Probability, Selection

Kind = Literal["required", "initial", "forbidden", "undirected", "hidden"]
ARROWS = ("required", "initial")


class BaseEdit(BaseModel):
    """`apply(facts)` makes the change, and may give the keys of facts that it chose to keep."""

    model_config = ConfigDict(extra="forbid")


class SetEdge(BaseEdit):
    """Give an edge one kind, or none. A required or initial edge replaces such a reverse one."""

    op: Literal["set_edge"]
    source: str
    target: str
    kind: Kind | None
    keep_reverse: bool = False
    confidence: Probability | None = Field(None, description="For a guess. Else it stays as it is.")
    sign: Literal[1, -1] | None = None

    def apply(self, facts: Facts) -> None:
        edge = (self.source, self.target)
        if self.kind in LINKS:
            facts.link(self.kind, edge)
        else:
            facts["edge", *edge] = [self.kind] if self.kind else None
        if self.kind in ARROWS:
            remove(facts, edge, "undirected")
            for kind in () if self.keep_reverse or self.source == self.target else ARROWS:
                remove(facts, (self.target, self.source), kind)
        for detail, value in (("confidence", self.confidence), ("signs", self.sign)):
            if value is not None:
                facts[detail, *edge] = value
        drop_idle_details(facts, edge)


class RemoveEdge(BaseEdit):
    """Take back an edge of this kind, and nothing else that is said of the pair."""

    op: Literal["remove_edge"]
    source: str
    target: str
    kind: Kind

    def apply(self, facts: Facts) -> None:
        remove(facts, (self.source, self.target), self.kind)


class SetSelection(BaseEdit):
    """Say how variables bear on a selection node, or with null that they do not."""

    op: Literal["set_selection"]
    name: str = Selection().name
    names: list[str]
    bearing: Literal["causes", "hidden"] | None

    def apply(self, facts: Facts) -> None:
        for variable in self.names:
            facts["selected", self.name, variable] = [self.bearing] if self.bearing else None


class SetInitial(BaseEdit):
    """Replace the initial graph. Edges that are required or forbidden stay so."""

    op: Literal["set_initial"]
    edges: list[Pair]

    def apply(self, facts: Facts) -> None:
        wanted = set(self.edges)
        for (source, target), kinds in facts.each("edge"):
            if "initial" in kinds and (source, target) not in wanted:
                remove(facts, (source, target), "initial")
        for edge in self.edges:
            if set(facts["edge", *edge] or []) <= {"initial"}:
                facts["edge", *edge] = ["initial"]
            else:
                remove(facts, edge, "initial")


def remove(facts: Facts, edge: Pair, kind: str) -> None:
    """Remove an edge of one kind, with its confidence and sign."""
    if kind in LINKS:
        facts[kind, *sorted(edge)] = None
    else:
        facts.discard(("edge", *edge), kind)
    drop_idle_details(facts, edge)


def drop_idle_details(facts: Facts, pair: Pair) -> None:
    """A confidence goes with its guess, and a sign with its edge."""
    undirected = facts["undirected", *sorted(pair)]
    for edge in (pair, pair[::-1]):
        kinds = {*(facts["edge", *edge] or []), *(["initial"] if undirected else [])}
        if "initial" not in kinds:
            facts.drop(("confidence", *edge))
        if kinds.isdisjoint(ARROWS):
            facts.drop(("signs", *edge))
