"""The multinomial logit, with Laplace's approximation to its posterior.

X  (n, m)  features whose weights have a unit prior
V  (c, q)  orthonormal contrasts between the c levels: all c − 1, or the few that matter most
θ          c intercepts b, then the (m, q) weights W, row by row

The chances of the levels are softmax(b + X·W·Vᵀ). A row may stand for many equal ones, so `counts`,
(n, c), says how often each level came up in it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from nedag.arrays import Floats, Ints
from nedag.model.roots import cholesky

INTERCEPT_PRECISION = 0.01
_STEPS = 40
_SETTLED = 0.01  # nats


def log_chances(features: Floats, contrasts: Floats, theta: Floats) -> Floats:
    """(n, c), in column order, which makes sums over the levels quick."""
    levels, count = contrasts.shape
    logits = contrasts @ theta[levels:].reshape(-1, count).T @ features.T + theta[:levels, None]
    logits -= logits.max(axis=0)
    return (logits - np.log(np.exp(logits).sum(axis=0))).T


def sensitivity(features: Floats, contrasts: Floats, chances: Floats, sizes: Floats) -> Floats:
    """(c, len θ): how the expected count of each level moves with θ, where rows have `sizes`."""
    expected = chances * sizes[:, None]
    own = (expected.T @ features)[:, :, None] * contrasts[:, None, :]
    shared = [(expected.T * mean) @ features for mean in (chances @ contrasts).T]
    on_weights = (own - np.stack(shared, axis=2)).reshape(len(contrasts), -1)
    return np.hstack([np.diag(expected.sum(axis=0)) - expected.T @ chances, on_weights])


def spread(contrasts: Floats, chances: Floats) -> Floats:
    """(q, q, n): the covariance of the contrasts in each row."""
    mean = contrasts.T @ chances.T
    second = (contrasts.T[:, None] * contrasts.T) @ chances.T
    return second - mean[:, None] * mean


def derivatives(
    features: Floats, contrasts: Floats, counts: Floats, chances: Floats
) -> tuple[Floats, Floats]:
    """The log likelihood's gradient in θ, and its curvature: the Hessian, negated."""
    (levels, count), sizes = contrasts.shape, counts.sum(axis=1)
    errors, weights = counts - chances * sizes[:, None], spread(contrasts, chances) * sizes
    gradient = np.append(errors.sum(axis=0), features.T @ (errors @ contrasts))
    curvature = np.empty((len(gradient), len(gradient)))
    curvature[:levels] = sensitivity(features, contrasts, chances, sizes)
    curvature[:, :levels] = curvature[:levels].T
    for s in range(count):
        for t in range(s + 1):
            one, other = slice(levels + s, None, count), slice(levels + t, None, count)
            curvature[one, other] = curvature[other, one] = (features.T * weights[s, t]) @ features
    return gradient, curvature


@dataclass(frozen=True)
class Mode:
    """`score` is the log marginal likelihood, up to a constant, and `precision` the posterior's."""

    theta: Floats
    precision: Floats
    chances: Floats
    score: float


def laplace(
    features: Floats, contrasts: Floats, counts: Floats, start: Floats | None = None
) -> Mode:
    """Newton's method on a concave log posterior, halving any step that overshoots."""
    levels, count = contrasts.shape
    prior = np.append(np.full(levels, INTERCEPT_PRECISION), np.ones(features.shape[1] * count))

    def at(theta: Floats) -> tuple[float, Floats, Floats]:
        logs = log_chances(features, contrasts, theta)
        return float((counts * logs).sum() - 0.5 * prior @ theta**2), theta, logs

    flat = np.log(counts.sum(axis=0) + 0.5)
    starts = [np.append(flat - flat.mean(), np.zeros(len(prior) - levels)), start]
    value, theta, logs = max((at(s) for s in starts if s is not None), key=lambda found: found[0])
    for _ in range(_STEPS):
        chances = np.exp(logs)
        gradient, precision = derivatives(features, contrasts, counts, chances)
        gradient -= prior * theta
        precision.flat[:: len(prior) + 1] += prior
        root = cholesky(precision)
        step = lapack.dpotrs(root, gradient, lower=1)[0]
        if gradient @ step < _SETTLED:
            break
        while (tried := at(theta + step))[0] < value - 1e-6:
            step /= 2
        value, theta, logs = tried
    return Mode(theta, precision, chances, value - np.log(root.diagonal()).sum())


def held_out_chances(
    features: Floats, contrasts: Floats, chances: Floats, root: Floats, cell: Ints, seen: Floats
) -> Floats:
    """Each row's chances after one Newton step away from it. Row i lies in `cell[i]`.

    `seen` is its level, one-hot, and `root`·`root`ᵀ is the posterior covariance of θ.
    """
    (levels, count), (used, cell) = contrasts.shape, np.unique(cell, return_inverse=True)
    chances = chances[used]
    moves = features[used] @ root[levels:].reshape(features.shape[1], -1)
    moves = moves.reshape(len(used), count, -1) + contrasts.T @ root[:levels]
    doubt = moves @ moves.transpose(0, 2, 1)
    leverage = doubt @ spread(contrasts, chances).transpose(2, 0, 1)
    pull = np.linalg.solve(np.eye(count) * (1 + 1e-9) - leverage, doubt)[cell]
    shift = (pull @ ((seen - chances[cell]) @ contrasts)[:, :, None])[:, :, 0] @ contrasts.T
    moved = chances[cell] * np.exp(-shift.clip(-30, 30))
    return moved / moved.sum(axis=1, keepdims=True)
