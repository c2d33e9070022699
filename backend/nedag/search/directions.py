"""How many nats a search's best graph loses when one of its edges must point the other way."""

from collections.abc import Iterator
from functools import cached_property

import networkx as nx
import numpy as np

from nedag.arrays import Ints
from nedag.constraints import parents_in
from nedag.search.equivalence import Arrow, Pattern, colliders
from nedag.search.orders import Search

_WORTH_A_SEARCH = (2.0, 60.0)  # nats


class Directions:
    """A search's best order, its graph, and the best graphs near that."""

    def __init__(self, search: Search, order: Ints) -> None:
        self.search, self.order, self.edges = search, order, search.edges(order)
        self.parents = parents_in(self.edges)
        self._place, self._score = order.argsort(), search.move(order)
        self._found: dict[Arrow, float] = {}

    def gap(self, source: int, target: int) -> float:
        """Infinite where the reverse is ruled out, and negative where it scores better."""
        ours, theirs = self._best_with(source, target), self._best_with(target, source)
        return ours - theirs if ours > -np.inf else ours

    def _best_with(self, source: int, target: int) -> float:
        if (source, target) not in self._found:
            self._found[source, target] = self._search_with(source, target)
        return self._found[source, target]

    def _search_with(self, source: int, target: int) -> float:
        if not self.search.constraints.allowed[source, target]:
            return -np.inf
        if self.edges[source, target]:
            return self._score
        search = self.search.insisting(source, target)
        if self._place[source] < self._place[target]:
            return search.move(self.order)
        order = max(self._orders(source, target), key=search.move)
        score = search.move(order, [source, target])
        if _WORTH_A_SEARCH[0] < self._score - score < _WORTH_A_SEARCH[1]:
            near = np.flatnonzero(self.edges[:, source] | self.edges[:, target])
            score = search.move(order, [*near, source])
        return score

    def _orders(self, source: int, target: int) -> Iterator[Ints]:
        yield from self.search.turned(self.order, self.edges, source, target)
        if self._reversible.has_edge(source, target):
            # A graph with the same independences may take many reversals at once.
            part = self._reversible.subgraph(nx.node_connected_component(self._reversible, source))
            lines = [(a, b) if self.edges[a, b] else (b, a) for a, b in sorted(part.edges)]
            edges = self.edges.copy()
            for a, b in Pattern(lines, [(source, target)]).extension():
                edges[a, b], edges[b, a] = True, False
            order = self.search.constraints.order(edges, self._place)
            if (order == source).argmax() < (order == target).argmax():
                yield order

    @cached_property
    def _reversible(self) -> nx.Graph:
        arrows = [(k, j) for k, j in np.argwhere(self.edges).tolist()]
        known = [(k, j) for k, j in arrows if not self.search.constraints.allowed[j, k]]
        return nx.Graph(list(Pattern(arrows, [*sorted(colliders(arrows)), *known]).lines))
