"""Orders in which one edge can point the other way."""

from collections.abc import Iterator
from functools import cache

import networkx as nx
import numpy as np

from nedag.learn.constraints import adjacency, closure
from nedag.learn.equivalence import Pattern, colliders
from nedag.learn.moves import placed, scores_by_place
from nedag.learn.scorer import Scorer


class Reversals:
    """The surroundings of one order."""

    def __init__(self, scorer: Scorer, order: list[int]) -> None:
        self.scorer, self.order = scorer, order
        self.parents = scorer.parents(order)
        self.edges = [(k, j) for j in order for k in self.parents[j]]
        self.place: list[int] = np.argsort(order).tolist()
        self._reach = closure(adjacency(self.parents) | scorer.before)
        known = [(k, j) for k, j in self.edges if not scorer.constraints.allowed[j, k]]
        self._fixed = [*sorted(colliders(self.edges)), *known]
        self._reversible = set(Pattern(self.edges, self._fixed).lines)
        self._moves = cache(lambda moved: scores_by_place(scorer, order, moved))

    def orders(self, source: int, target: int) -> Iterator[list[int]]:
        """Orders that put `source`, now the later of the two, before `target`.

        The knowledge must allow the edge from `source` to `target`.
        """
        order, early, late = self.order, self.place[target], self.place[source]
        between, bound = order[early : late + 1], self.scorer.before
        movable = [v for v in between if v != target and not bound[target, v]]
        for ahead in (
            [v for v in movable if v == source or bound[v, source]],
            [v for v in movable if v == source or self._reach[v, source]],
            movable,
        ):
            behind = [v for v in between if v not in ahead]
            yield [*order[:early], *ahead, *behind, *order[late + 1 :]]
        up, down = self._moves(source)[: early + 1], self._moves(target)[late:]
        if np.isfinite(up.max()):
            yield placed(order, source, int(up.argmax()))
        if np.isfinite(down.max()):
            yield placed(order, target, late + int(down.argmax()))
        if (target, source) in self._reversible:
            yield from self._equivalent(source, target)

    def _equivalent(self, source: int, target: int) -> list[list[int]]:
        """A graph with the same independences, which may take many reversals at once."""
        edges = np.zeros_like(self._reach)
        for arrow in Pattern(self.edges, [*self._fixed, (source, target)]).extension():
            edges[arrow] = True
        try:
            return [self.scorer.constraints.order(edges, self.place)]
        except nx.NetworkXUnfeasible:
            return []
