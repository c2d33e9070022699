"""How many nats the data lose when an edge is turned round."""

from functools import cache

import networkx as nx
import numpy as np

from nedag.learn.constraints import adjacency, closure
from nedag.learn.orders import placed, scores_by_place
from nedag.learn.scorer import Scorer
from nedag.trust.equivalence import Pattern, colliders

DETERMINED = 3.0
_WORTH_A_SEARCH = 40.0


class Directions:
    """Compares the best graphs with an edge each way, near a scorer's best order."""

    def __init__(self, scorer: Scorer, order: list[int]) -> None:
        self.scorer, self.order = scorer, order
        self.parents = scorer.parents(order)
        self._place = np.argsort(order).tolist()
        self._best = scorer.total(order)
        self._reach = closure(adjacency(self.parents) | scorer.before)
        self._edges = [(k, j) for j in order for k in self.parents[j]]
        known = [(k, j) for k, j in self._edges if not scorer.constraints.allowed[j, k]]
        self._fixed = [*sorted(colliders(self._edges)), *known]
        self._reversible = set(Pattern(self._edges, self._fixed).lines)
        self._moves = cache(lambda moved: scores_by_place(scorer, order, moved))

    def gap(self, source: int, target: int) -> float:
        """Infinite where the reverse is ruled out, and negative where the data prefer it."""
        return self._best_with(source, target) - self._best_with(target, source)

    def _best_with(self, source: int, target: int) -> float:
        if not self.scorer.constraints.allowed[source, target]:
            return -np.inf
        scorer = self.scorer.insisting(source, target)
        if self._place[source] < self._place[target]:
            return scorer.total(self.order)
        order = max(self._reversals(source, target), key=scorer.total)
        if 0 < self._best - scorer.total(order) - DETERMINED < _WORTH_A_SEARCH:
            for moved in (*self.parents[source], *self.parents[target], source, target):
                order = placed(order, moved, int(scores_by_place(scorer, order, moved).argmax()))
        return scorer.total(order)

    def _reversals(self, source: int, target: int) -> list[list[int]]:
        """Orders that put `source`, which is now the later of the two, before `target`."""
        order, early, late = self.order, self._place[target], self._place[source]
        between = order[early : late + 1]
        found = []
        # The source moves up with those that lead to it, or the target down with what it leads to.
        bound = self.scorer.before
        for ahead in (
            [v for v in between if v == source or bound[v, source]],
            [v for v in between if v != target and not bound[target, v]],
            [
                v
                for v in between
                if (v == source or self._reach[v, source]) and v != target and not bound[target, v]
            ],
        ):
            behind = [v for v in between if v not in ahead]
            found.append([*order[:early], *ahead, *behind, *order[late + 1 :]])
        up, down = self._moves(source)[: early + 1], self._moves(target)[late:]
        if np.isfinite(up.max()):
            found.append(placed(order, source, int(up.argmax())))
        if np.isfinite(down.max()):
            found.append(placed(order, target, late + int(down.argmax())))
        if (target, source) in self._reversible:
            found.extend(self._equivalent(source, target))
        return found

    def _equivalent(self, source: int, target: int) -> list[list[int]]:
        """A graph with the same independences, which may take many reversals at once."""
        edges = np.zeros_like(self._reach)
        for arrow in Pattern(self._edges, [*self._fixed, (source, target)]).extension():
            edges[arrow] = True
        try:
            return [self.scorer.constraints.order(edges, self._place)]
        except nx.NetworkXUnfeasible:
            return []
