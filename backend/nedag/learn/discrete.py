"""The likelihood of a variable with many ties: binary, a stage, a count, or at a detection limit.

A density cannot describe such a variable. It would always fit best as a root, where its values
are sharpest, and so be called a cause. An ordered-response model is fair to both directions.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from nedag.arrays import Floats

MOST_LEVELS = 12
_TIED_SHARE = 0.05
_FAR = 35.0
_STEPS = 12
_LEAST_CHANCE = 1e-12

Link = Callable[[Floats], tuple[Floats, Floats, Floats]]  # a distribution and two derivatives


def has_few_values(x: Floats) -> bool:
    x = x[~np.isnan(x)]
    return len(np.unique(x)) <= min(MOST_LEVELS, len(x) / 2)


def is_tied(x: Floats) -> bool:
    """Whether it has few values, or any one value in many rows."""
    counts = np.unique(x[~np.isnan(x)], return_counts=True)[1]
    return has_few_values(x) or bool(counts.max(initial=0) >= max(5, _TIED_SHARE * counts.sum()))


def _logistic(x: Floats) -> tuple[Floats, Floats, Floats]:
    p = expit(x)
    return p, p * (1 - p), p * (1 - p) * (1 - 2 * p)


def _normal(x: Floats) -> tuple[Floats, Floats, Floats]:
    density = np.exp(-0.5 * x * x) / np.sqrt(2 * np.pi)
    return ndtr(x), density, -x * density


def ordered_gain(z: Floats, predictors: Floats) -> float:
    """The nats that `predictors` (any, rows) gain over the frequencies, by the better link."""
    _, level, counts = np.unique(z, return_inverse=True, return_counts=True)
    if len(counts) < 2:
        return 0.0
    below = np.cumsum(counts)[:-1] / len(z)
    ends = (_FAR * (level == len(counts) - 1), -_FAR * (level == 0))
    best = -np.inf
    for link, quantile in ((_logistic, logit), (_normal, ndtri)):
        knots, cuts = _cuts(quantile(below))
        # A row's level lies between two cuts; each of these gives that cut less the prediction.
        upper, lower = (np.vstack([cuts[:, level + side], -predictors]) for side in (1, 0))
        start = np.concatenate([knots, np.zeros(len(predictors))])
        best = max(best, _maximum(link, upper, lower, ends, start))
    return float(best - counts @ np.log(counts / len(z)))


def _cuts(start: Floats) -> tuple[Floats, Floats]:
    """A few free cuts, and the weights that give all cuts from them, with a spare at each end."""
    knots = start[np.linspace(0, len(start) - 1, min(len(start), MOST_LEVELS - 1)).astype(int)]
    weights = np.array([np.interp(start, knots, unit) for unit in np.eye(len(knots))])
    return knots, np.pad(weights, ((0, 0), (1, 1)))


def _maximum(
    link: Link, upper: Floats, lower: Floats, ends: tuple[Floats, Floats], weights: Floats
) -> float:
    """Newton's method on a concave log likelihood, halving any step that overshoots."""
    best, step = -np.inf, np.zeros_like(weights)
    for _ in range(_STEPS):
        tried = weights + step
        high, low = link(tried @ upper + ends[0]), link(tried @ lower + ends[1])
        p = (high[0] - low[0]).clip(_LEAST_CHANCE)
        value = np.log(p).sum()
        if value < best - 0.01:
            step = step / 2
            continue
        if value < best + 0.01:
            break
        best, weights = value, tried
        p[p == _LEAST_CHANCE] = np.inf  # the floor is flat: rows on it have no slope
        slopes = (upper * high[1] - lower * low[1]) / p
        curvature = slopes @ slopes.T - (upper * high[2] / p) @ upper.T
        curvature += (lower * low[2] / p) @ lower.T
        ridge = 1e-3 + 1e-12 * np.abs(curvature).max()  # predictors may be copies of each other
        step = np.linalg.solve(curvature + ridge * np.eye(len(weights)), slopes.sum(axis=1))
    return best
