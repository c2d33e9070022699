"""Tests of whether residuals still depend on parents, or on each other.

They use bounded features, so outliers cannot decide them. Together they raise a false alarm in few
runs on data that fit the model.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from nedag.arrays import Floats
from nedag.fitted.state import State

_LEVEL = 0.01  # for each of the two families of tests, over the whole graph
_SMALLEST_SHARE = 0.01  # of the variance: a dependence below this does not matter
_FEWEST_ROWS = 30


@dataclass(frozen=True)
class Dependence:
    """The shares of the level and of the spread of a variable's residuals that `other` explains."""

    variable: int
    other: int
    level: float
    spread: float
    rows: int

    @property
    def size(self) -> float:
        return self.level + self.spread


def dependences(state: State) -> tuple[list[Dependence], list[Dependence]]:
    """The clear ones on a parent, and those between the residuals of two unconnected variables."""
    left = {
        j: _features(state.residuals[:, j], column.variable.kind == "binary")
        for j, column in enumerate(state.columns)
        if column.variable.kind != "categorical"
        and not (column.variable.context or column.variable.lag or column.variable.steady)
    }
    return _on_parents(state, left), _between(state, left)


def _features(x: Floats, plain: bool = False) -> Floats:
    """Level and spread, (2, rows): bounded, uncorrelated, of unit variance; 0 where x is missing.

    A yes/no variable's residual is only uncorrelated with its causes, and a function of it is not
    even that, so it stays `plain`.
    """
    features, seen = np.zeros((2, len(x))), ~np.isnan(x)
    x = x[seen]
    if len(x) >= _FEWEST_ROWS and np.ptp(x) > 1e-9:
        centred = x - np.partition(x, len(x) // 2)[len(x) // 2]
        level = x if plain else np.tanh(centred / (2 * np.abs(centred).mean()))
        features[0, seen] = unit = _standardised(level)
        size = level**2 - unit * (level**2 @ unit) / len(unit)
        if not plain and size.std() > 0.01:
            features[1, seen] = _standardised(size)
    return features


def _standardised(x: Floats) -> Floats:
    x = x - x.mean()
    return x / np.sqrt(x @ x / len(x))


def _inflation(residuals: Floats, features: Floats) -> Floats:
    """How much the fitted curves' own error widens each feature's test; 1 for symmetric noise."""
    order = np.argsort(residuals)
    rises = np.diff(features.take(order, axis=1)) / np.diff(residuals[order]).clip(1e-12)
    return np.maximum(1.0, (features - np.outer(rises.mean(axis=1), residuals)).std(axis=1))


def _on_parents(state: State, left: dict[int, Floats]) -> list[Dependence]:
    tests, designs = [], {}
    for j in state.equations:
        rows = np.flatnonzero(~np.isnan(state.residuals[:, j]))
        # The spread of a variable with levels always follows its mean.
        if j not in left or state.columns[j].variable.kind != "numeric" or len(rows) < _FEWEST_ROWS:
            continue
        own = left[j].take(rows, axis=1)
        own /= _inflation(state.residuals[rows, j], own)[:, None]
        for k in state.parents(j):
            if k not in designs:
                x, levels = state.sample[:, k], state.columns[k].variable.level_count
                designs[k] = 1.0 * (x == np.arange(levels)[:, None]) if levels else _features(x)
            design = designs[k].take(rows, axis=1)
            design -= design.mean(axis=1, keepdims=True)
            crossed = design @ own.T
            weights, _, rank, _ = np.linalg.lstsq(design @ design.T, crossed, rcond=1e-10)
            level, spread = (weights * crossed).sum(axis=0) / len(rows)
            chance = chdtrc(2 * max(rank, 1), (level + spread) * len(rows))
            tests.append((chance, Dependence(j, k, level, spread, len(rows))))
    return [
        own for chance, own in tests if chance * len(tests) < _LEVEL and own.size > _SMALLEST_SHARE
    ]


def _between(state: State, left: dict[int, Floats]) -> list[Dependence]:
    tested, d = list(left), len(left)
    if d < 2:
        return []
    features, seen = np.vstack(list(left.values())), 1.0 * ~np.isnan(state.residuals[:, tested])
    counts = np.array([1 + (state.columns[j].variable.kind == "numeric") for j in tested])
    rows, squares = (seen.T @ seen).clip(1), (features @ features.T) ** 2
    level, share = (
        squares[::2, ::2] / rows**2,
        squares.reshape(d, 2, d, 2).sum(axis=(1, 3)) / rows**2,
    )
    return [
        Dependence(tested[a], tested[b], level[a, b], share[a, b] - level[a, b], int(rows[a, b]))
        for a, b in np.argwhere(np.triu(share > _SMALLEST_SHARE, 1))
        if chdtrc(counts[a] * counts[b], share[a, b] * rows[a, b]) * d * (d - 1) / 2 < _LEVEL
        and tested[a] not in state.parents(tested[b])
        and tested[b] not in state.parents(tested[a])
    ]
