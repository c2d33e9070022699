"""Variables that may matter only together with another, found by score tests on residuals."""

import numpy as np

from nedag.arrays import Bools, Ints
from nedag.constraints import closure
from nedag.search.features import Singles
from nedag.search.rows import FEWEST_ROWS
from nedag.search.scores import Scores

_MOST = 3  # to a variable
_STRONG_HINT = 20.0  # nats
_MOST_FOR_PAIRS = 120  # variables


def partners_in(scores: Scores, edges: Bools) -> Ints | None:
    """For `Search`, given the best additive graph. None if that shows no sign of joint effects."""
    moments, found, signs = scores.moments, np.full((scores.count, _MOST, 2), -1), False
    features, lines = scores.sample.features, moments.nested & (np.diff(moments.start) > 0)
    if features.shape[1] < FEWEST_ROWS:
        return None
    x = np.zeros((scores.count, features.shape[1]), np.float32)
    x[lines] = np.tanh(features[moments.start[:-1][lines]] / 2)
    x -= x.mean(axis=1, keepdims=True)
    later = closure(edges)  # a variable's residuals always go with its effects
    for j in np.flatnonzero(moments.outputs == 1).tolist():
        parents = tuple(np.flatnonzero(edges[:, j]).tolist())
        known = features[scores.fitted(j, parents)[0]]
        hints = _hints(scores.residuals(j, parents)[0].astype(np.float32), x, known, [j, *parents])
        for place, (nats, a, b) in enumerate(hints[:_MOST]):
            found[j, place] = a, b
            signs |= nats > _STRONG_HINT and not (later[j, a] or later[j, b])
        signs = signs or scores.interact(j, parents, np.log(scores.count) + 2)
    return found if signs else None


def _hints(
    residuals: Singles, x: Singles, known: Singles, family: list[int]
) -> list[tuple[float, int, int]]:
    """(promised nats, one variable twice or else two), best first.

    x       (d, rows)  every variable, bounded
    known   (any, rows)  features of the parents
    family  the target, then its parents
    """
    own = x[family[1:]]
    # Only what the parents do not already say about a variable is news.
    inner = known @ known.T + np.eye(len(known), dtype=x.dtype)
    news = x - np.linalg.solve(inner, known @ x.T).T @ known
    news[family] = 0
    weights = np.vstack([own, own**2 - (own**2).mean(axis=1, keepdims=True)])
    products, least = news * residuals, np.log(len(x)) + 1
    spread = residuals.var() * news**2 @ weights.T**2
    alone = (0.5 * (products @ weights.T) ** 2 / (spread + 1e-9) - 1).clip(0).sum(axis=1)
    found = [(float(alone[k]), k, k) for k in np.flatnonzero(alone > least).tolist()]
    if len(x) <= _MOST_FOR_PAIRS:
        pairs = np.triu(0.5 * (products @ news.T) ** 2 / (products**2 @ news.T**2 + 1e-9), 1)
        found += [
            (float(pairs[a, b]), a, b) for a, b in np.argwhere(pairs > 2 * least + 5).tolist()
        ]
    return sorted(found, reverse=True)
