"""The DAGs that undetermined edges allow, one for each possible set of the exposure's causes.

The total effect depends on the rest of the graph only through that set (Maathuis, Kalisch and
Bühlmann, 2009).
"""

from collections.abc import Iterator
from itertools import combinations, islice
from typing import NamedTuple

import networkx as nx

from nedag.knowledge.model import Pair
from nedag.result import Result
from nedag.search.equivalence import Pattern

_MOST_TRIED = 200


class Orientation(NamedTuple):
    """`assumes` are the undetermined edges at the exposure, as this DAG's `edges` have them."""

    edges: list[Pair]
    assumes: list[Pair]


def orientations(result: Result, exposure: str) -> Iterator[Orientation]:
    """The graph as drawn, and then those that turn ever more of the exposure's edges."""
    drawn = [(edge.source, edge.target) for edge in result.edges]
    loose = [(e.source, e.target) for e in result.edges if e.direction == "undetermined"]
    near = [edge for edge in loose if exposure in edge]
    yield Orientation(drawn, near)

    names = [node.id for node in result.nodes]
    number = {name: at for at, name in enumerate(names)}
    fixed = set(drawn) - set(loose)
    tier = result.graph.knowledge.tier_of()
    banned = set(result.graph.knowledge.forbidden)
    turnings = (turned for size in range(len(near)) for turned in combinations(near, size + 1))
    for turned in islice(turnings, _MOST_TRIED):
        assumes = [edge[::-1] if edge in turned else edge for edge in near]
        if _makes_a_collider([*fixed, *assumes], turned, set(drawn), exposure):
            continue
        pattern = Pattern(
            [(number[a], number[b]) for a, b in drawn],
            [(number[a], number[b]) for a, b in sorted([*fixed, *assumes])],
        )
        edges = [(names[a], names[b]) for a, b in sorted(pattern.extension())]
        obeys = not any(
            (a, b) in banned or tier.get(a, -1) > tier.get(b, len(tier)) for a, b in edges
        )
        if obeys and nx.is_directed_acyclic_graph(nx.DiGraph(edges)):
            yield Orientation(edges, assumes)


def _makes_a_collider(
    arrows: list[Pair], turned: tuple[Pair, ...], drawn: set[Pair], exposure: str
) -> bool:
    """Two unjoined causes would show in the data, which chose the graph as drawn."""
    causes = [a for a, b in arrows if b == exposure]
    return any(
        other != new and drawn.isdisjoint([(new, other), (other, new)])
        for start, new in turned
        if start == exposure
        for other in causes
    )


def possible_effects(result: Result, orientation: Orientation, ends: Pair) -> set[str]:
    """What the exposure or the outcome would affect under some turning of the other edges."""
    exposure = ends[0]
    graph = nx.DiGraph(orientation.edges)
    graph.add_nodes_from(ends)
    causes = set(graph.predecessors(exposure))
    for edge in result.edges:
        if edge.direction == "undetermined":
            graph.add_edges_from([(edge.source, edge.target), (edge.target, edge.source)])
    graph.remove_nodes_from(causes - set(ends))
    return {name for end in ends for name in nx.descendants(graph, end)}
