"""The nats that each edge must gain. Matrices have [k, j] for the edge k → j."""

import numpy as np
from scipy.special import logit

from nedag.arrays import Floats
from nedag.constraints import Constraints
from nedag.model.data import Data

_EVEN_ODDS = 1.5  # the price of a guess that is as likely as not
_LEVEL_PRICE, _OUTCOME_PRICE = 0.7, 1.5
_ECHO = 0.7  # at 1, a row with either end filled would count for nothing
_LOPSIDED = 0.58
_LOWEST = -1.0  # so that even the surest guess needs some sign in the data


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
    prices[guessed] = np.maximum(_EVEN_ODDS - logit(constraints.confidence[guessed]), _LOWEST)
    return np.where(constraints.required, 0.0, prices)
