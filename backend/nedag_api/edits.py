"""Small changes to knowledge that make sense whatever it holds now."""

from typing import Annotated, Literal

from pydantic import Field

from nedag.knowledge import Knowledge
from nedag.knowledge.model import Pair
from nedag_api.services import Body


class SetEdge(Body):
    """Give an edge one kind, or none. A required or initial edge replaces such a reverse one."""

    op: Literal["set_edge"]
    source: str
    target: str
    kind: Literal["required", "initial", "forbidden"] | None

    def apply(self, knowledge: Knowledge) -> Knowledge:
        edge = (self.source, self.target)
        replaced = {edge, edge[::-1]} if self.kind in ("required", "initial") else {edge}
        lists = {
            "required": [pair for pair in knowledge.required if pair not in replaced],
            "initial": [pair for pair in knowledge.initial if pair not in replaced],
            "forbidden": [pair for pair in knowledge.forbidden if pair != edge],
        }
        if self.kind is not None:
            lists[self.kind].append(edge)
        return knowledge.model_copy(update=lists)


class SetInitial(Body):
    """Replace the initial graph. Edges that are required or forbidden stay so."""

    op: Literal["set_initial"]
    edges: list[Pair]

    def apply(self, knowledge: Knowledge) -> Knowledge:
        settled = {*knowledge.required, *knowledge.forbidden}
        initial = [pair for pair in dict.fromkeys(self.edges) if pair not in settled]
        return knowledge.model_copy(update={"initial": initial})


Edit = Annotated[SetEdge | SetInitial, Field(discriminator="op")]
