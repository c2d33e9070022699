"""Variables that may matter only together with another, found by score tests on residuals."""

import numpy as np

from nedag.arrays import Floats
from nedag.learn.families import mask


def partners(
    residuals: Floats, x: Floats, known: Floats, family: list[int]
) -> list[tuple[float, int]]:
    """(promised nats, set of one or two variables), best first.

    x       (d, rows)  every variable, bounded
    known   (any, rows)  features of the parents
    family  the target, then its parents
    """
    residuals, own = residuals - residuals.mean(), x[family[1:]]
    ones = np.ones((1, len(residuals)))
    known = np.vstack([ones, known])
    # Only what the parents do not already say about a variable is news.
    news = x - np.linalg.solve(known @ known.T + np.eye(len(known)), known @ x.T).T @ known
    news[family] = 0
    weights = np.vstack([ones, own, own**2 - (own**2).mean(axis=1, keepdims=True)])
    products = news * residuals
    spread = residuals.var() * news**2 @ weights.T**2
    alone = (0.5 * (products @ weights.T) ** 2 / (spread + 1e-9) - 1).clip(0).sum(axis=1)
    pairs = np.triu(0.5 * (products @ news.T) ** 2 / (products**2 @ news.T**2 + 1e-9), 1)
    least = np.log(len(x)) + 1
    found = [(float(alone[k]), mask([k])) for k in np.flatnonzero(alone > least).tolist()]
    found += [(float(pairs[a, b]), mask([a, b])) for a, b in np.argwhere(pairs > 2 * least + 5)]
    return sorted(found, reverse=True)
