"""The nats that each edge must gain. Matrices have [k, j] for the edge k → j.

Measurement error, saturation and hidden causes leave a little dependence between all variables
that go together. With enough rows each such shortcut would become an edge. So prices rise as far as
a table strays from the model, which is its misfit. A clean table pays nothing more.
"""

import numpy as np
from scipy.special import logit

from nedag.arrays import Bools, Floats
from nedag.constraints import Constraints
from nedag.model.data import Data
from nedag.search.gram import cost
from nedag.search.orders import Ordered
from nedag.search.scores import Scores

_EVEN_ODDS = 1.5  # the price of a guess that is as likely as not
_LEVEL_PRICE, _OUTCOME_PRICE = 0.7, 1.5
_ECHO = 0.7  # at 1, a row with either end filled would count for nothing
_LOPSIDED = 0.58
_LOWEST = -1.0  # so that even the surest guess needs some sign in the data
# At full misfit: the share of what a pair gains with no other parent, and the nats a row.
_SHARE, _FLOOR = 0.14, 0.012
_SPREAD = (0.008, 0.08)  # none, and full misfit
_LEAK = (0.25, 0.5)
_SHORTCUTS = (0.08, 0.3)
_SLIGHT = 0.06  # of what the pair gains alone
_ASSOCIATED = 15.0  # nats


def threshold(data: Data) -> float:
    """The price of an edge that nothing speaks for or against."""
    return float(np.log((~data.context).sum()) + 2)


def plain_prices(data: Data) -> Floats:
    """Filled cells echo the graph that they were drawn from, so their rows count for less.

    Where a measurement and a variable with levels fit alike either way round, many levels suggest
    a cause, such as a site, and a lopsided yes or no an outcome.
    """
    seen = (~np.isnan(data.values)).astype(np.float32)
    levels = np.array([variable.level_count for variable in data.variables])
    prices = threshold(data) + np.outer(levels == 0, _LEVEL_PRICE * (levels - 3).clip(0))
    lopsided = [b.kind == "binary" and b.shares.max() > _LOPSIDED for b in data.bases]
    prices += _OUTCOME_PRICE * np.outer(lopsided, data.measured)
    return prices * (len(seen) / (seen.T @ seen).clip(1)) ** _ECHO


def informed(prices: Floats, constraints: Constraints) -> Floats:
    """A guess's log odds lower its price, and a required edge has none."""
    guessed, prices = constraints.initial, prices.copy()
    asked = np.maximum(_EVEN_ODDS - logit(constraints.confidence[guessed]), _LOWEST)
    # Experiments may have brought the price lower than any guess can.
    prices[guessed] = np.where(prices[guessed] < _LOWEST, prices[guessed], asked)
    return np.where(constraints.required, 0.0, prices)


def surcharge(scores: Scores, measured: Bools) -> Floats:
    """At a misfit of 1. The floor is for two measurements: a yes or no never gains much a row."""
    return _SHARE * scores.alone + _FLOOR * scores.moments.rows * np.outer(measured, measured)


def misfit_of(best: Ordered, measured: Bools) -> float:
    """From 0 to 1, by the worst of three signs in the best order's graph at plain prices."""
    leak, shortcuts = np.interp(_leak(best), _LEAK, (0, 1)), _shortcuts(best)
    return float(max(leak, np.interp(shortcuts, _SHORTCUTS, (0, 1)), spread_misfit(best, measured)))


def _shortcuts(best: Ordered) -> float:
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


def _leak(best: Ordered) -> float:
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


def spread_misfit(best: Ordered, measured: Bools) -> float:
    """From 0 to 1, by the mean share of the residuals' size that follows the fit."""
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
    return float(np.interp(np.mean(shares), _SPREAD, (0, 1)))
