"""Stage 1: the candidates that the optimiser works on."""

import numpy as np

from nedag.arrays import Bools
from nedag.learn.constraints import Constraints
from nedag.learn.families import Families, mask, members
from nedag.learn.scorer import threshold


def screen(families: Families, constraints: Constraints, most: int, fill: bool) -> Bools:
    """Forward selection for each variable, taken in both directions, `most` to a variable.

    With `fill`, the next most promising variables take the places that are left.
    """
    d, allowed = len(constraints.allowed), constraints.allowed
    selected = np.zeros((d, d), dtype=bool)
    for j in np.flatnonzero(families.data.can_have_parents).tolist():
        grown = families.grow(j, 0, mask(np.flatnonzero(allowed[:, j])), threshold(d))
        selected[list(members(grown)), j] = True
    candidates = (constraints.required | constraints.initial) & allowed
    for j in np.flatnonzero(allowed.any(axis=0)).tolist():
        votes = selected[:, j] * 2 + selected[j]
        ranked = np.lexsort((-families.promises(j, 0), -votes))
        kept = [k for k in ranked if allowed[k, j] and (fill or votes[k])]
        candidates[kept[:most], j] = True
    return candidates
