"""Each subject's level in a short panel.

An offset fitted to a few visits takes up part of their noise, so what is left looks as if it
carried over from one visit to the next (Nickell, 1981). Here the levels are random effects of a
linear autoregression, x = A·earlier + level + noise, and are drawn from their posterior. Given such
a draw, earlier values explain only what really carries over.
"""

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.tables.variables.field import residuals

_SEED = 20_240_118
_ROUNDS = 30
_CLEAR = 3.0  # standard errors


def subject_levels(x: Floats, earlier: Floats, groups: Ints, given: Floats) -> Floats:
    """(subjects, d), from `x` (n, d) and `earlier` (n, lags·d), whose rows are in order of time.

    The levels may depend on `given` (n, k), and on each subject's first values (Wooldridge, 2005).
    """
    _, first, groups, counts = np.unique(groups, True, True, True)

    def means(values: Floats) -> Floats:
        return np.column_stack([np.bincount(groups, each) / counts for each in values.T])

    slopes, noise = _autoregression(x - means(x)[groups], earlier - means(earlier)[groups], counts)
    seen = means(x - earlier @ slopes)
    known = np.column_stack([np.ones(len(first)), earlier[first], given[first]])
    apart = residuals(seen, known)
    free = max(len(first) - np.linalg.matrix_rank(known), 1)
    # In coordinates where the noise is white and the levels are uncorrelated.
    sizes, axes = np.linalg.eigh(noise)
    root = axes * np.sqrt(sizes.clip(1e-9))
    white = np.linalg.solve(root, apart.T).T
    spreads, axes = np.linalg.eigh(white.T @ white / free)
    spreads = (spreads - np.mean(1 / counts)).clip(0)
    share = spreads / (spreads + 1 / counts[:, None])
    drawn = np.random.default_rng(_SEED).normal(size=seen.shape) * np.sqrt(share / counts[:, None])
    return seen + ((share - 1) * (white @ axes) + drawn) @ (root @ axes).T


def _autoregression(x: Floats, earlier: Floats, counts: Ints) -> tuple[Floats, Floats]:
    """The clear slopes within subjects, with their bias taken out, and the noise's covariance."""
    d, gram = x.shape[1], earlier.T @ earlier + 1e-9 * np.eye(earlier.shape[1])
    inverse, across = np.linalg.inv(gram), earlier.T @ x
    slopes, free = np.zeros_like(across), max(len(x) - len(counts), 1)
    for _ in range(_ROUNDS):
        left = x - earlier @ slopes
        noise = left.T @ left / free
        corrected = across + _bias(slopes, noise, counts)
        errors = np.sqrt(np.outer(inverse.diagonal(), noise.diagonal()))
        clear = np.abs(inverse @ corrected) > _CLEAR * errors
        slopes = np.zeros_like(slopes)
        for j in range(d):
            own = clear[:, j]
            slopes[own, j] = np.linalg.solve(gram[np.ix_(own, own)], corrected[own, j])
        # Nothing carries over more than whole, and beyond that the rounds would run away.
        slopes[:d][np.diag_indices(d)] = slopes[:d].diagonal().clip(-1, 1)
    return slopes, noise


def _bias(slopes: Floats, noise: Floats, counts: Ints) -> Floats:
    """By how much the subjects' means lower the products of earlier values and noise."""
    d = len(noise)
    steps, bias = slopes.reshape(-1, d, d), np.zeros((len(slopes) // d, d, d))
    responses = [noise]
    for delay in range(min(counts.max(), 30)):
        for lag in range(len(steps)):
            bias[lag] += ((counts - lag - 1 - delay).clip(0) / counts).sum() * responses[-1]
        responses.append(np.sum([a.T @ r for a, r in zip(steps, responses[::-1], strict=False)], 0))
    return bias.reshape(-1, d)
