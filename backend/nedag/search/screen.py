"""The candidates that the optimiser works on."""

import numpy as np

from nedag.arrays import Bools
from nedag.constraints import Constraints
from nedag.search.prices import threshold
from nedag.search.problem import Problem


def screen(problem: Problem, constraints: Constraints, most: int, fill: bool) -> Bools:
    """Forward selection for each variable, taken in both directions, `most` to a variable.

    With `fill`, the next most promising variables take the places that are left.
    """
    scores, least = problem.scores, threshold(problem.data)
    searched = problem.data.searched
    allowed = constraints.allowed & scores.moments.nested & np.outer(searched, searched)
    selected = np.zeros_like(allowed)
    for j in np.flatnonzero(allowed.any(axis=0)).tolist():
        for _ in range(most):
            gains = scores.gains(j, tuple(np.flatnonzero(selected[:, j])), least)
            gains[~allowed[:, j]] = -np.inf
            if gains.max() < least:
                break
            selected[gains.argmax(), j] = True
    candidates = (constraints.required | constraints.initial) & allowed
    for j in np.flatnonzero(allowed.any(axis=0)).tolist():
        votes = selected[:, j] * 2 + selected[j]
        ranked = np.lexsort((-scores.alone[:, j], -votes))
        candidates[ranked[allowed[ranked, j] & (fill | (votes[ranked] > 0))][:most], j] = True
    return candidates
