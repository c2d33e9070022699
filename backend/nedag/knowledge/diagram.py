"""The expert's drawing as a directed graph, on which d-separation can be asked."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

import networkx as nx

from nedag.knowledge.model import Knowledge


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
