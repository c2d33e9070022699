"""Complete a table by stochastic EM, so that rival families are scored on the same rows.

The first fill is linear and favours no direction. Then the search and a Gibbs sampler take turns:
each gap is drawn again given its variable's parents and its children.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nedag.arrays import Bools, Floats, Ints
from nedag.constraints import Constraints, parents_in
from nedag.model.data import Data
from nedag.search.orders import Search, annealed
from nedag.search.prices import plain_prices
from nedag.search.scores import Scores
from nedag.settings import Settings

_LINEAR_SWEEPS = 12
_MOST_ROUNDS = 6
_SWEEPS = 2
_TRIES = 12
_STEPS = (1.0, 0.25, 0.06)  # in standard deviations


def completed(
    data: Data,
    free: Constraints,
    settings: Settings,
    redraw: bool,
    threads: int,
    on_round: Callable[[float], None] = lambda done: None,
) -> Floats:
    """The data's values, with a draw in each gap. The more gaps, the more rounds, if any."""
    gaps = np.isnan(data.values) & data.usable
    if not gaps.any():
        return data.values
    sampler, order = _Sampler(data, gaps, settings.seed), np.arange(len(data.names))
    sampler.fill_linearly()
    rounds = min(int(0.7 + 15 * (gaps.mean(axis=0).max() + gaps.mean())), _MOST_ROUNDS) * redraw
    for turn in range(rounds):
        on_round(turn / rounds)
        scores = Scores.of(data, sampler.values, settings.noise == "flexible", settings.seed)
        search = Search(scores, free, plain_prices(data))
        best = annealed(search, order, settings.seed + turn, threads, 1)
        order = best.order
        sampler.redraw(scores, best.edges)
    return sampler.values


@dataclass(frozen=True)
class _Family:
    """In noise deviations: each member's part in the residuals as a table on its grid, and the
    residuals (rows, outputs), which count only in the `natural` rows.
    """

    tables: dict[int, Floats]
    residuals: Floats
    natural: Bools


class _Sampler:
    def __init__(self, data: Data, gaps: Bools, seed: int) -> None:
        self.data, self.rng = data, np.random.default_rng(seed)
        self.values = data.values.copy(order="F")
        self.rows = {j: np.flatnonzero(own) for j, own in enumerate(gaps.T) if own.any()}
        self.widths = [b.rank if b.kind == "categorical" else 1 for b in data.bases]
        self.levelled = data.levelled
        for j, rows in self.rows.items():
            basis = data.bases[j]
            self.values[rows, j] = self.rng.choice(basis.values, len(rows), p=basis.shares)

    def fill_linearly(self) -> None:
        """Chained regressions with noise, each variable on all the others."""
        starts, n = np.cumsum([0, *self.widths]), len(self.values)
        table = np.hstack([self._outputs(j, x) for j, x in enumerate(self.values.T)])
        ridge = np.eye(starts[-1]) * (1e-5 + (starts[-1] / n) ** 2)
        gapped = np.isin(np.arange(n), np.concatenate(list(self.rows.values())))
        whole = table[~gapped]
        total, products = whole.sum(axis=0), whole.T @ whole
        for _ in range(_LINEAR_SWEEPS):
            rest = table[gapped]
            mean, second = (total + rest.sum(axis=0)) / n, (products + rest.T @ rest) / n
            precision = np.linalg.inv(second - np.outer(mean, mean) + ridge)
            for j, rows in self.rows.items():
                own = slice(starts[j], starts[j + 1])
                inner, pull = precision[own, own], (table[rows] - mean) @ precision[:, own]
                expected = table[rows, own] - np.linalg.solve(inner, pull.T).T
                if self.levelled[j]:
                    tried, prior = self._tried(j, 0.0)
                    apart = self._outputs(j, tried[0])
                    weights = expected @ inner @ apart.T - 0.5 * (apart @ inner * apart).sum(axis=1)
                    drawn = tried[0, self._pick(prior + weights)]
                else:
                    noise = self.rng.standard_normal(len(rows)) / np.sqrt(inner[0, 0])
                    drawn = (expected[:, 0] + noise).clip(*self._range(j))
                self.values[rows, j], table[rows, own] = drawn, self._outputs(j, drawn)

    def redraw(self, scores: Scores, edges: Bools) -> None:
        """Gibbs sweeps under the graph's additive fits."""
        context = np.flatnonzero(self.data.context).tolist()
        offsets = [np.ones((len(self.values), 1))]
        offsets += [self._outputs(k, self.values[:, k]) for k in context]
        adjust = np.hstack(offsets)
        inverse = np.linalg.pinv(adjust.T @ adjust, 1e-9, hermitian=True)
        families = []
        for j, parents in enumerate(parents_in(edges)):
            if scores.moments.outputs[j] and any(k in self.rows for k in (j, *parents)):
                tables = self._tables(scores, j, parents)
                left = np.sum(
                    [self._part(k, self.values[:, k], t) for k, t in tables.items()], axis=0
                )
                natural = self.data.natural[:, j]
                left = (left - left[natural].mean(axis=0)) * natural[:, None]
                left -= adjust @ (inverse @ (adjust.T @ left))
                size = left[natural].std(axis=0) + 1e-3
                tables = {k: own / size for k, own in tables.items()}
                families.append(_Family(tables, left / size, natural))
        for _ in range(_SWEEPS):
            for j in self.rows:
                near = [family for family in families if j in family.tables]
                for step in _STEPS[: 1 if self.levelled[j] else None] if near else ():
                    self._draw(j, near, step, scores.moments.outputs[j] > 0)

    def _tables(self, scores: Scores, target: int, parents: tuple[int, ...]) -> dict[int, Floats]:
        (columns, weights), start = scores.fitted(target, parents), scores.moments.start
        tables = {target: self.data.bases[target].table[:, : len(weights)]}
        for k in parents:
            own = (start[k] <= columns) & (columns < start[k + 1])
            tables[k] = -self.data.bases[k].table[:, columns[own] - start[k]] @ weights[:, own].T
        return tables

    def _draw(self, j: int, families: list[_Family], step: float, modelled: bool) -> None:
        rows, (tried, prior) = self.rows[j], self._tried(j, step)
        weights = np.zeros((len(rows), tried.shape[1])) + prior
        if not modelled:
            weights -= 0.5 * (self._outputs(j, tried) ** 2).sum(axis=2)
        for family in families:
            table = family.tables[j]
            family.residuals[rows] -= self._part(j, self.values[rows, j], table)
            left = family.residuals[rows, None] + self._part(j, tried, table)
            weights -= 0.5 * (left**2).sum(axis=2) * family.natural[rows, None]
        drawn = np.broadcast_to(tried, weights.shape)[np.arange(len(rows)), self._pick(weights)]
        self.values[rows, j] = drawn
        for family in families:
            family.residuals[rows] += self._part(j, drawn, family.tables[j])

    def _tried(self, j: int, step: float) -> tuple[Floats, Floats]:
        """Values to choose among, (1 or gaps, any), and their log weights beside the Gaussian's.

        Levels weigh as in discriminant analysis. Numbers scatter round a point near the present
        one, which is among them, so that a choice by likelihood is a valid Gibbs step.
        """
        basis, rows = self.data.bases[j], self.rows[j]
        if self.levelled[j]:
            size = (self._outputs(j, basis.values) ** 2).sum(axis=1)
            return basis.values[None], np.log(basis.shares) + 0.5 * size
        noise = step * self.rng.standard_normal((len(rows), _TRIES))
        tried, (low, high) = self.values[rows, j, None] + noise - noise[:, :1], self._range(j)
        return tried, np.where((low <= tried) & (tried <= high), 0.0, -np.inf)

    def _range(self, j: int) -> tuple[float, float]:
        return self.data.bases[j].values[0], self.data.bases[j].values[-1]

    def _outputs(self, j: int, x: Floats) -> Floats:
        return self._part(j, x, self.data.bases[j].table[:, : self.widths[j]])

    def _part(self, j: int, x: Floats, table: Floats) -> Floats:
        return self.data.bases[j].stencil(x.ravel()).times(table).reshape(*x.shape, -1)

    def _pick(self, weights: Floats) -> Ints:
        chances = np.exp(weights - weights.max(axis=1, keepdims=True)).cumsum(axis=1)
        return (chances < self.rng.random((len(weights), 1)) * chances[:, -1:]).sum(axis=1)
