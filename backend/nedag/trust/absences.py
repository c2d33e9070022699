"""For every absent edge, what it would gain and why it is not there."""

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.fitted.state import REASONS
from nedag.learn.constraints import Constraints, Parents, adjacency, closure
from nedag.learn.families import Families, mask
from nedag.learn.prepare import FEWEST_SHARED_ROWS
from nedag.learn.scorer import threshold, thresholds


def absences(families: Families, constraints: Constraints, parents: Parents) -> tuple[Floats, Ints]:
    edges, needed = adjacency(parents), thresholds(constraints)
    evidence, alone = np.zeros(edges.shape), np.zeros(edges.shape)
    for j in np.flatnonzero(families.data.can_have_parents).tolist():
        evidence[:, j] = families.gains(j, mask(parents[j]))
        alone[:, j] = families.promises(j, 0)
    associated = np.maximum(alone, alone.T) >= threshold(len(parents))
    reasons = {
        "reversed": edges.T,
        "forbidden": constraints.forbidden,
        "tiers": constraints.earlier_tier.T | constraints.closed_tier,
        "categorical": ~families.data.can_have_parents[None, :],
        "unobserved": families.data.shared_rows < FEWEST_SHARED_ROWS,
        "cycle": closure(edges | constraints.before).T & associated,
        "fragile": evidence >= needed,
        "explained": associated,
    }
    codes = [REASONS.index(reason) for reason in reasons]
    return evidence, np.select(list(reasons.values()), codes, REASONS.index("weak"))
