"""Orders of the variables, each of which takes its best parents among its predecessors."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from copy import copy

import numpy as np

from nedag.arrays import Bools, Floats, Ints
from nedag.constraints import Constraints
from nedag.search.arrays import Rules
from nedag.search.moves import move
from nedag.search.scores import Scores, indices

BETTER = 1e-3  # nats
_KEYS = np.random.default_rng(0).integers(-(2**63), 2**63, (2, 1024))
_NO_GRAPH = np.zeros((0, 0), dtype=bool)
_MOVES_A_STEP = 25


class Search:
    """The orders that one table, one set of constraints and one set of prices allow.

    Matrices that it takes and gives have [k, j] for the edge k → j. With `partners`, parents may
    act together.
    """

    def __init__(
        self, scores: Scores, constraints: Constraints, prices: Floats, partners: Ints | None = None
    ) -> None:
        self.scores, self.constraints, self.prices = scores, constraints, prices
        self.partners, d = partners, scores.count
        by_target = np.ascontiguousarray(prices.T)
        own_keys = [_key(j, row) for j, row in enumerate(by_target)]
        # The last place is kept free for `insisting`.
        required = np.full((d, constraints.required.sum(axis=0).max() + 1), -1)
        for k, j in np.argwhere(constraints.required):
            required[j, required[j].argmin()] = k
        self.rules = Rules(
            np.ascontiguousarray(constraints.allowed.T),
            by_target,
            np.ascontiguousarray(constraints.before | constraints.before.T),
            required,
            np.zeros((d, 0, 2), np.int64) if partners is None else partners,
            np.vstack([_KEYS[:, :d], own_keys]),
            partners is not None,
        )

    def under(self, constraints: Constraints, prices: Floats | None = None) -> "Search":
        """The same model with other knowledge."""
        prices = self.prices if prices is None else prices
        return Search(self.scores, constraints, prices, self.partners)

    def insisting(self, source: int, target: int) -> "Search":
        """The same scores, over the graphs that hold this edge. Its orders must allow it."""
        if self.constraints.required[source, target]:
            return self
        other, bound, required = copy(self), self.rules.bound.copy(), self.rules.required.copy()
        bound[source, target] = bound[target, source] = True
        required[target, -1] = source
        other.rules = self.rules._replace(bound=bound, required=required)
        return other

    def move(self, order: Ints, movers: Sequence[int] | Ints = ()) -> float:
        """Put each mover in its best place in `order`, and give the order's score."""
        return self._move(order, indices(movers), _NO_GRAPH)

    def edges(self, order: Ints) -> Bools:
        """The order's graph."""
        parents = np.zeros((len(order), len(order)), dtype=bool)
        self._move(order, indices(()), parents)
        return parents.T

    def climb(
        self, order: Ints, rng: np.random.Generator, on_step: Callable[[Ints], None] | None = None
    ) -> tuple[float, Ints]:
        """Move one variable at a time until none gains. Gives the score, and that order."""
        order, before = order.copy(), -np.inf
        score = self.move(order)
        while score > before + BETTER:
            before, movers = score, rng.permutation(len(order))
            for some in np.split(movers, range(_MOVES_A_STEP, len(order), _MOVES_A_STEP)):
                score = self.move(order, some)
                if on_step is not None:
                    on_step(order)
        return score, order

    def turned(self, order: Ints, edges: Bools, source: int, target: int) -> Iterator[Ints]:
        """Orders that bring `source` before `target`, along with more and more of the rest."""
        early, late = (int(np.argmax(order == end)) for end in (target, source))
        between, before = order[early : late + 1], self.constraints.before
        movable = ~before[target, between] & (between != target)
        bound = (between == source) | before[between, source]
        ancestors = bound.copy()
        links = (edges | before)[np.ix_(between, between)] & movable[:, None]
        while (more := links[:, ancestors].any(axis=1) & ~ancestors).any():
            ancestors |= more
        for ahead in {own.tobytes(): own for own in (bound, ancestors, movable)}.values():
            yield np.concatenate(
                [order[:early], between[ahead], between[~ahead], order[late + 1 :]]
            )

    def _move(self, order: Ints, movers: Ints, parents: Bools) -> float:
        scores = self.scores
        return move(scores.moments, scores.sample, self.rules, scores.memo, order, movers, parents)


def _key(target: int, prices: Floats) -> int:
    digest = hashlib.blake2b(prices.tobytes(), digest_size=8, salt=str(target).encode()).digest()
    return int.from_bytes(digest, signed=True)
