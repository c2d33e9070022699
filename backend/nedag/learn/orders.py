"""Climb to an order that no move of a variable, and no reversal of an edge, improves."""

from collections.abc import Callable

import numpy as np

from nedag.learn.moves import placed, scores_by_place
from nedag.learn.reversals import Reversals
from nedag.learn.scorer import Scorer

_BETTER = 1e-6


def climb(
    scorer: Scorer,
    order: list[int],
    rng: np.random.Generator,
    on_step: Callable[[list[int]], None] = lambda order: None,
) -> list[int]:
    while True:
        start = order
        for moved in rng.permutation(len(order)).tolist():
            change = scores_by_place(scorer, order, moved)
            if change.max() > _BETTER:
                order = placed(order, moved, int(change.argmax()))
            on_step(order)
        if order is start:
            order = _after_reversals(scorer, order)
        if order is start:
            return order


def _after_reversals(scorer: Scorer, order: list[int]) -> list[int]:
    near, best = Reversals(scorer, order), scorer.total(order)
    for k, j in near.edges:
        if scorer.constraints.allowed[j, k] and k in near.parents[j]:
            other = max(near.orders(j, k), key=scorer.total)
            if (score := scorer.total(other)) > best + _BETTER:
                near, best = Reversals(scorer, other), score
    return near.order
