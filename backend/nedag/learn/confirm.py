"""Stage 4: keep a learned edge only if it holds up, on the values and on their ranks."""

import numpy as np

from nedag.arrays import Floats
from nedag.learn.discrete import is_tied, ordered_gain
from nedag.learn.evidence import JOINT_ROWS, Evidence, Judge
from nedag.learn.prepare import Data

# Ranks bend curves that were additive, which costs a true edge some of its evidence.
_SHARE_ON_RANKS = 0.7
_BEYOND_DOUBT = 30.0
_PRICE_A_FEATURE = 0.75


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
            if margins.min() >= 0 and not evidence.joint and is_tied(ranks.data.values[:, target]):
                for place in np.flatnonzero((own > 0) & (on_ranks < _BEYOND_DOUBT)).tolist():
                    margins[place] = _as_ordered(ranks.data, target, parents, place) - own[place]
        if margins.min() >= 0:
            return parents, evidence
        parents = tuple(np.delete(parents, margins.argmin()).tolist())
    return parents, Evidence(np.zeros(0))


def _as_ordered(data: Data, target: int, parents: tuple[int, ...], place: int) -> float:
    """One parent's evidence for a tied target, where a few shared rare values fool a Gaussian."""
    rows = data.family_rows(target, parents)
    if len(rows) > JOINT_ROWS:
        return np.inf
    blocks = []
    for k in parents:
        basis = data.bases[k]
        width = basis.rank if basis.kind == "categorical" else min(basis.rank, 4)
        blocks.append(basis.features(data.values[rows, k], width).T)
    z, own = data.values[rows, target], blocks.pop(place)
    others = np.vstack([own[:0], *blocks])
    return max(
        ordered_gain(z, np.vstack([others, own[:width]])) - _PRICE_A_FEATURE * width
        for width in {1, min(2, len(own)), len(own)}
    ) - ordered_gain(z, others)
