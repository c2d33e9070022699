"""Stage 4: keep a learned edge only if it holds up, on the values and on their ranks."""

import numpy as np

from nedag.arrays import Floats
from nedag.learn.evidence import Evidence, Judge

# Ranks bend curves that were additive, which costs a true edge some of its evidence.
_SHARE_ON_RANKS = 0.7


def confirm(
    values: Judge, ranks: Judge, target: int, parents: tuple[int, ...], prices: Floats, joint: bool
) -> tuple[tuple[int, ...], Evidence]:
    """Drop the least supported parent until the rest pass. `prices` is 0 for a required source."""
    while parents:
        own, evidence = prices[list(parents)], values.evidence(target, parents, joint)
        margins = np.where(own > 0, evidence.nats - own, np.inf)
        if 0 <= margins.min() < np.inf:
            on_ranks = ranks.evidence(target, parents, joint).nats
            margins = np.where(own > 0, on_ranks - _SHARE_ON_RANKS * own, np.inf)
        if margins.min() >= 0:
            return parents, evidence
        parents = tuple(np.delete(parents, margins.argmin()).tolist())
    return parents, Evidence(np.zeros(0))
