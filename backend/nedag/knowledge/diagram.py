"""The expert's drawing as a directed graph, and the independences that it claims."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import networkx as nx
from pydantic import BaseModel, Field

from nedag.knowledge.model import Knowledge, Pair
from nedag.notices import Notice


class Claim(BaseModel):
    """That `a` and `b` are independent among rows that are alike in `given`."""

    a: str
    b: str
    given: list[str]
    p: float
    adjusted_p: float = Field(description="By Holm's method, over all claims.")
    failed: bool = Field(description="Adjusted, p is under 0.05, or it is the worst of a misfit.")
    edges: list[Pair] = Field(description="The arrows between them that the drawing has room for.")


class DiagramTest(BaseModel):
    """Whether the data bear out what a drawing claims (Shipley, 2000)."""

    p: float | None = Field(description="For the whole. Null if no claim could be tested.")
    fisher_c: float
    df: int = Field(description="Twice the number of claims.")
    sentence: str
    method: str = Field(description="For the methods paragraph.")
    claims: list[Claim] = Field(description="Worst first.")
    undrawn: list[str] = Field(description="Variables outside the drawing, which are not tested.")
    notices: list[Notice] = []


class Diagram(NamedTuple):
    """A variable's node is its name. Others are ("hidden", a, b) and ("selected", name).

    Every question of d-separation is conditional on the nodes in `selected`.
    """

    graph: nx.DiGraph
    selected: frozenset[Hashable]


def diagram_of(knowledge: Knowledge, names: Iterable[str] = ()) -> Diagram:
    """Required and guessed edges, which may hold cycles. `names` are nodes even with no edge."""
    graph = nx.DiGraph()
    graph.add_nodes_from(names)
    graph.add_edges_from([*knowledge.required, *knowledge.initial])
    confounded: list[tuple[Hashable, Hashable]] = [*knowledge.hidden]
    selected = [("selected", selection.name) for selection in knowledge.selected]
    graph.add_nodes_from(selected)
    for node, selection in zip(selected, knowledge.selected, strict=True):
        graph.add_edges_from((cause, node) for cause in selection.causes)
        confounded += [(name, node) for name in selection.hidden]
    graph.add_edges_from((("hidden", *pair), end) for pair in confounded for end in pair)
    return Diagram(graph, frozenset(selected))


def basis_set(diagram: Diagram, names: Sequence[str]) -> Iterator[tuple[str, str, list[str]]]:
    """Each pair of `names` with no edge, and what makes it independent. The graph has no cycle.

    That is both ends' parents. Where those leave a path through a hidden cause or a selection node
    open, it is a smallest set that closes all. A pair that no set separates claims nothing.
    """
    graph, selected = diagram.graph, set(diagram.selected)
    plain = len(graph) == len(names)
    for a, b in combinations(names, 2):
        if graph.has_edge(a, b) or graph.has_edge(b, a):
            continue
        given = {*graph.pred[a], *graph.pred[b]}.intersection(names)
        if not (plain or nx.is_d_separator(graph, a, b, given | selected)):
            others = selected | {*names} - {a, b}
            given = nx.find_minimal_d_separator(graph, a, b, included=selected, restricted=others)
        if given is not None:
            yield a, b, [name for name in names if name in given]
