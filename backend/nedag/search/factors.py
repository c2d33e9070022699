"""Hidden factors behind many columns, estimated by stochastic EM and added as context.

The search and a factor analysis of its residuals take turns. Each row's factors are drawn, not
averaged: an average of the columns would itself tie them together.
"""

from dataclasses import replace

import numpy as np

from nedag.arrays import Bools, Floats
from nedag.constraints import Constraints, parents_in
from nedag.dataset import Dataset
from nedag.knowledge import Knowledge
from nedag.model.data import Data, prepare
from nedag.search.gaps import completed
from nedag.search.orders import Search, annealed
from nedag.search.prices import plain_prices
from nedag.search.scores import Scores
from nedag.settings import Settings
from nedag.tables.checks.factor import pervasive

# In nats a row, for each round. Cheap edges would take the place of factors that are still rough.
_FLOORS = (0.06, 0.04, 0.02, 0.01, 0.01, 0.005)
_STEPS = 50


def with_factors(dataset: Dataset) -> Dataset:
    """The dataset with the factors that its reading asks for. The seed of a run has no say."""
    if not (count := dataset.hidden_factors):
        return dataset
    names = [f"(hidden factor {number + 1})" for number in range(count)]
    rng, n = np.random.default_rng(0), len(dataset.values)
    plain = replace(dataset, hidden_factors=0, row_numbers=np.arange(n))
    data = prepare(plain.with_context(names, rng.standard_normal((n, count))), 0)
    values = completed(data, Constraints.of(Knowledge(), data), Settings(), False, 1).copy()
    places = [data.names.index(name) for name in names]
    numeric = np.array([v.kind == "numeric" for v in data.variables]) & data.searched
    values[:, places] = pervasive(values[:, numeric], count)[1]
    order = np.arange(len(data.names))
    for floor in _FLOORS:
        data = replace(data, values=np.where(np.isnan(data.values), np.nan, values))
        scores = Scores.of(data, values, flexible=False)
        search = Search(scores, Constraints.of(Knowledge(), data), plain_prices(data) + floor * n)
        best = annealed(search, order, 0, 1, 1)
        order, left = best.order, _residuals(data, values, scores, best.edges, numeric)
        values[:, places] = _drawn(left, values[:, places], rng)
    factors = values[np.argsort(data.row_numbers)][:, places]
    return replace(dataset, hidden_factors=0).with_context(names, factors)


def _residuals(data: Data, values: Floats, scores: Scores, edges: Bools, wanted: Bools) -> Floats:
    """What each variable's parents and any known context leave of it. The factors stay in."""
    start, left = scores.moments.start, values.copy()
    for j, parents in enumerate(parents_in(edges)):
        if wanted[j] and parents:
            columns, weights = scores.fitted(j, parents)
            for k in parents:
                own = (start[k] <= columns) & (columns < start[k + 1])
                left[:, j] -= data.bases[k].features(values[:, k], own.sum()) @ weights[0, own]
    known = [k for k, v in enumerate(data.variables) if v.context and v.kind != "numeric"]
    blocks = [data.bases[k].features(values[:, k], data.bases[k].rank) for k in known]
    design, left = np.hstack([np.ones((len(left), 1)), *blocks]), left[:, wanted]
    left = left - design @ np.linalg.lstsq(design, left)[0]
    return left / (left.std(axis=0) + 1e-12)


def _drawn(x: Floats, start: Floats, rng: np.random.Generator) -> Floats:
    """Fit x = factors·loadings + noise by EM, and draw each row's factors given its x."""
    covariance, identity = x.T @ x / len(x), np.eye(start.shape[1])
    loadings = np.linalg.lstsq(start, x)[0]
    noise = (1 - (loadings**2).sum(axis=0)).clip(0.05)
    for _ in range(_STEPS):
        doubt = np.linalg.inv(identity + loadings / noise @ loadings.T)
        weights = doubt @ (loadings / noise)
        across = weights @ covariance
        loadings = np.linalg.solve(doubt + across @ weights.T, across)
        noise = (1 - (loadings * across).sum(axis=0)).clip(0.05)
    factors = x @ weights.T + rng.standard_normal(start.shape) @ np.linalg.cholesky(doubt).T
    return (factors - factors.mean(axis=0)) / factors.std(axis=0)
