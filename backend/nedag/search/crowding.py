"""Raise the edges' prices as far as a table strays from the model. A clean table pays nothing.

Measurement error, saturation and hidden causes leave a little dependence between all variables
that go together. With enough rows each such shortcut would become an edge.
"""

import numpy as np

from nedag.arrays import Bools, Floats
from nedag.search.curves import cost
from nedag.search.directions import Directions
from nedag.search.scores import Scores

# At full misfit: the share of what a pair gains with no other parent, and the nats a row.
_SHARE, _FLOOR = 0.14, 0.012
_MAIN = 2.0  # the misfit that "main links only" assumes
_SPREAD = (0.008, 0.08)  # none, and full misfit
_LEAK = (0.25, 0.5)
_SHORTCUTS = (0.08, 0.3)
_SLIGHT = 0.06  # of what the pair gains alone
_ASSOCIATED = 15.0  # nats


def crowded(prices: Floats, scores: Scores, measured: Bools, misfit: float, main: bool) -> Floats:
    """The floor is for two measurements, since a yes/no outcome never gains much a row."""
    floor = _FLOOR * scores.moments.rows * np.maximum(np.outer(measured, measured), 0.5 * main)
    return prices + (_MAIN if main else misfit) * (_SHARE * scores.alone + floor)


def misfit_of(best: Directions, measured: Bools) -> float:
    """From 0 to 1, by the worst of three signs in the best graph at plain prices."""
    signs = {_LEAK: _leak(best), _SPREAD: _spread(best, measured), _SHORTCUTS: _shortcuts(best)}
    return float(max(np.interp(size, span, (0, 1)) for span, size in signs.items()))


def _shortcuts(best: Directions) -> float:
    """The share of edges that only faintly repeat their pair's trend, less those that oppose it."""
    scores, moments, excess = best.search.scores, best.search.scores.moments, -1.0
    for j, own in enumerate(best.parents):
        if not own:
            continue
        (columns, weights), gram = scores.fitted(j, own), moments.grams[moments.gram_of[j]]
        for k, nats in zip(own, scores.evidence(j, own), strict=True):
            if moments.nested[k] and moments.nested[j] and nats < _SLIGHT * scores.alone[k, j]:
                line = moments.start[k]
                excess += np.sign(weights[0, columns == line].sum() * gram[line, moments.start[j]])
    return excess / max(best.edges.sum(), 1)


def _leak(best: Directions) -> float:
    """The mean nats beyond chance that an absent edge would gain, less two standard errors."""
    scores, place = best.search.scores, best.order.argsort()
    gains = np.transpose([scores.gains(j, own) for j, own in enumerate(best.parents)])
    lines = np.outer(scores.moments.nested, scores.moments.nested)
    absent = (place[:, None] < place) & np.isfinite(gains) & lines
    # Filled cells count as rows in a gain, and the price makes up for that.
    gains = (gains + cost(1)) * best.search.prices.min() / best.search.prices
    groups = gains[absent], gains[absent & (scores.alone > _ASSOCIATED)]
    return max(
        (g.clip(0, 5) - 0.5).sum() / (len(g) + 6) - 1.4 / np.sqrt(len(g) + 6) for g in groups
    )


def _spread(best: Directions, measured: Bools) -> float:
    """The share of the residuals' size that follows the fit, beyond chance, on average."""
    scores, shares = best.search.scores, [0.0]
    for j, own in enumerate(best.parents):
        if own and measured[j]:
            rows = scores.sample.own[j, : scores.sample.features.shape[1]]
            left = scores.residuals(j, own)[0, rows]
            fit = scores.sample.features[scores.moments.start[j], rows] - left
            size = np.tanh(np.abs(left) / (2 * np.abs(left).mean() + 1e-9))
            x = np.tanh((fit - np.median(fit)) / (2 * fit.std() + 1e-9))
            design = np.column_stack([np.ones(len(x)), x, x**2])
            follows = design @ np.linalg.lstsq(design, size)[0]
            shares.append(follows.var() / (size.var() + 1e-12) - 4 / len(x))
    return float(np.mean(shares))
