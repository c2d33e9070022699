"""Keep a learned edge only if it also holds on the ranks, which extreme rows cannot sway."""

import numpy as np

from nedag.arrays import Bools, Floats
from nedag.constraints import adjacency
from nedag.search.directions import Directions
from nedag.search.problem import Problem
from nedag.search.scores import Scores

# Ranks bend curves that were additive, which costs a true edge some of its evidence.
_SHARE_ON_RANKS = 0.7
_FIRST_ROWS = 5000  # what passes on these needs no more


def confirmed(problem: Problem, best: Directions) -> Bools:
    """The search's edges that pass. One that the expert named was no chance find, and stays."""
    search = best.search
    if not problem.stages.confirm:
        return best.edges
    prices = np.minimum(_SHARE_ON_RANKS * search.prices, search.prices - 1)
    prices[search.constraints.required | search.constraints.initial] = -np.inf

    def passing(j: int, own: tuple[int, ...]) -> tuple[int, ...]:
        joint = search.partners is not None and problem.scores.interact(j, own)
        for rows in sorted({min(_FIRST_ROWS, len(problem.filled)), len(problem.filled)}):
            if (kept := _passing(problem.ranks(rows), j, own, prices[:, j], joint)) == own:
                break
        return kept

    return adjacency([own and passing(j, own) for j, own in enumerate(best.parents)])


def _passing(
    ranks: Scores, target: int, parents: tuple[int, ...], prices: Floats, joint: bool
) -> tuple[int, ...]:
    """Drop the least supported parent until the rest pass."""
    while parents:
        rests = [parents[:place] + parents[place + 1 :] for place in range(len(parents))]
        without = np.array([ranks.whole(target, rest, joint) for rest in rests])
        margins = ranks.whole(target, parents, joint) - without - prices[list(parents)]
        if margins.min() >= 0:
            break
        parents = rests[margins.argmin()]
    return parents
