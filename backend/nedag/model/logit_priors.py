"""The priors of a multinomial logit, chosen on the quadratic that touches its likelihood."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.linalg import block_diag

from nedag.arrays import Floats
from nedag.model.additive import Block, Priors, settle
from nedag.model.logit import INTERCEPT_PRECISION, Mode, derivatives, laplace

_ROUNDS = 4
_SETTLED = 0.5  # nats
_LARGEST = 12.0  # log odds a standard deviation: a rule without exceptions would go on for ever
_KNOWN_NOISE = 1e12  # with this many rows and zᵀz the same, profiling leaves the noise at 1


def contrasts_for(features: Floats, counts: Floats, count: int) -> Floats:
    """V: the `count` contrasts between levels that go most with the features."""
    levels = counts.shape[1]
    excess = counts - np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    link = excess.T @ features
    return np.linalg.eigh(link @ link.T + np.eye(levels) - 1 / levels)[1][:, -count:]


def settle_logit(
    blocks: Sequence[Floats],
    priors: Sequence[Priors],
    contrasts: Floats,
    counts: Floats,
    start: Sequence[Block] = (),
) -> tuple[list[Block], Mode]:
    """The best prior for each block of features, which all contrasts share, and the mode under it.

    `start` may give the priors of the first blocks.
    """
    (levels, count), features = contrasts.shape, np.hstack(blocks)
    wide = [
        replace(
            own,
            factors=np.asarray(np.kron(own.factors, np.eye(count)), float),
            ranks=own.ranks * count,
        )
        for own in priors
    ]
    found = [*start, *(Block(0.0, 0.0, 1.0, own.factor(-1)) for own in wide[len(start) :])]
    best: tuple[list[Block], Mode] | None = None
    theta = None
    for step in range(_ROUNDS + 1):
        factor = block_diag(*(block.factor[::count, ::count] for block in found))
        if theta is not None:
            weights = theta[levels:].reshape(-1, count)
            ridge = factor.T @ factor + 1e-4 * np.eye(factor.shape[1])
            theta = np.append(theta[:levels], np.linalg.solve(ridge, factor.T @ weights))
        mode = laplace(features @ factor, contrasts, counts, theta)
        rise = np.inf if best is None else mode.score - best[1].score
        if step and (best is None or rise > 0):
            best = found, mode
        if step == _ROUNDS or rise < _SETTLED:
            break
        theta = np.append(mode.theta[:levels], factor @ mode.theta[levels:].reshape(-1, count))
        gram = _working_gram(*derivatives(features, contrasts, counts, mode.chances), theta, levels)
        found = settle(gram, wide, _KNOWN_NOISE, [block.factor for block in found], 1, _LARGEST)
    assert best is not None
    return best


def _working_gram(gradient: Floats, curvature: Floats, theta: Floats, levels: int) -> Floats:
    """The Gram matrix of the regression that has this quadratic, with the intercepts taken out."""
    whole = np.column_stack([gradient + curvature @ theta, curvature[:, levels:]])
    inner = curvature[:levels, :levels] + INTERCEPT_PRECISION * np.eye(levels)
    rest = whole[levels:] - curvature[levels:, :levels] @ np.linalg.solve(inner, whole[:levels])
    return np.vstack([np.append(_KNOWN_NOISE, rest[:, 0]), rest])
