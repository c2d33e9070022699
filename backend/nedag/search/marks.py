"""Whether the data fix a direction.

A gap in nats grows with the rows even where the model is slightly wrong, so it is not enough.
The model must also fit the edge, and evidence of another kind must agree: a search with straight
lines, which sees only colliders and experiments, or residuals that depend on the cause one way
round alone. Only a table that fits the model throughout needs no such second opinion.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy.stats import rankdata

from nedag.arrays import Floats
from nedag.model.data import FEWEST_SHARED_ROWS
from nedag.search.curves import cost
from nedag.search.directions import Directions
from nedag.search.equivalence import Arrow
from nedag.search.iterated import improve, polish
from nedag.search.orders import Search
from nedag.search.prices import threshold
from nedag.search.problem import Problem

_LEAST_GAP = 0.6  # as a share of what one more edge costs, which is all that a collider can show
_GAP_PER_DEPENDENCE, _GAP_PER_MISFIT = 100.0, 8.0  # nats
_UNKNOWN, _CLEAN, _FITS = 0.1, 0.012, 0.06  # shares of dependence
_SLIGHT_MISFIT = 0.2
_INDEPENDENT, _CONTRAST = 12.0, 8.0  # nats
_DEGREE = 3


@dataclass(frozen=True)
class _Dependence:
    """Between residuals and a variable: the share beyond chance, the nats, and on how many rows."""

    share: float
    nats: float
    rows: int


class Verdicts:
    """`best` is the search with no knowledge, and `misfit` the table's, from 0 to 1."""

    def __init__(self, problem: Problem, best: Directions, misfit: float) -> None:
        self._problem, self.best, self.misfit = problem, best, misfit
        self._least = _LEAST_GAP * (threshold(problem.data) + cost(1)) + _GAP_PER_MISFIT * misfit
        self.fixes = cache(self._fixes)
        self._cause = cache(self._shapes_of)

    @cached_property
    def needed(self) -> float:
        """The least gap that counts on this table."""
        shares = [own.share - 3 / own.rows for own in self._forward.values()] or [0.0]
        return self._least + _GAP_PER_DEPENDENCE * float(np.clip(np.mean(shares), 0, _UNKNOWN))

    def _fixes(self, source: int, target: int) -> bool:
        data, best = self._problem.data, self.best
        shared = data.shared_rows[source, target]
        if not best.edges[source, target] or shared < 2 * FEWEST_SHARED_ROWS:
            return False
        # Filled cells echo the direction that they were drawn with.
        weight = (shared / data.natural[:, target].sum()) ** 2
        if not self.needed < (gap := weight * best.gap(source, target)) < np.inf:
            return False
        if not self._problem.stages.corroborate:
            return True
        if (forward := self._forward.get((source, target))) is not None:
            if forward.share > _FITS + 6 / forward.rows:
                return False
            if self._shape_shows(source, target, forward, gap):
                return True
        return weight * self._lines.gap(source, target) > self._least

    def _shape_shows(self, source: int, target: int, forward: _Dependence, gap: float) -> bool:
        """A count or a reading at its limit fits badly as an effect even where it is one."""
        data, tied = self._problem.data, self.best.search.scores.sample.levels[source] > 0
        if not data.measured[target] or (tied and data.variables[source].kind == "numeric"):
            return False
        if gap < self._least + _GAP_PER_DEPENDENCE * self._doubt:
            return False
        clean = self._doubt < _CLEAN and self.misfit < _SLIGHT_MISFIT
        return clean or self._one_way(source, target, forward)

    def _one_way(self, source: int, target: int, forward: _Dependence) -> bool:
        others = self.best.edges[:, source] | self.best.edges[:, target]
        others[[source, target]] = False, True
        backward = self._dependences(source, tuple(np.flatnonzero(others).tolist())).get(target)
        independent = forward.nats < _INDEPENDENT + forward.rows / 200
        return independent and backward is not None and backward.nats > forward.nats + _CONTRAST

    @cached_property
    def _forward(self) -> dict[Arrow, _Dependence]:
        return {
            (k, j): dependence
            for j, own in enumerate(self.best.parents)
            for k, dependence in self._dependences(j, own).items()
        }

    @cached_property
    def _doubt(self) -> float:
        """The edges' mean dependence. Few edges cannot show that the model fits."""
        shares = [_UNKNOWN, *(own.share for own in self._forward.values())]
        return float(np.clip(np.mean(shares), 0, _UNKNOWN))

    @cached_property
    def _lines(self) -> Directions:
        curves = self.best.search
        search = Search(curves.scores.as_lines(), curves.constraints, curves.prices)
        order = improve(search, [self.best.order.copy], 2, self._problem.settings.seed)
        return Directions(search, polish(search, order))

    def _dependences(self, target: int, parents: tuple[int, ...]) -> dict[int, _Dependence]:
        """On each parent that is no category. A variable with levels has no residuals to test."""
        scores = self.best.search.scores
        rows = scores.sample.own[target, : scores.sample.features.shape[1]]
        if not parents or self._problem.data.variables[target].kind != "numeric" or rows.sum() < 5:
            return {}
        left, found = _shapes(scores.residuals(target, parents)[0, rows]), {}
        for k in (k for k in parents if scores.moments.nested[k]):
            own = self._cause(k, None if rows.all() else target)
            size, n = ((left.T @ own) ** 2).sum(), len(left)
            found[k] = _Dependence(size - left.shape[1] * own.shape[1] / n, size * n / 2, n)
        return found

    def _shapes_of(self, cause: int, rows_of: int | None) -> Floats:
        scores = self.best.search.scores
        x = scores.sample.features[scores.moments.start[cause]]
        return _shapes(x if rows_of is None else x[scores.sample.own[rows_of, : len(x)]])


def _shapes(x: Floats) -> Floats:
    """Orthonormal, centred polynomials of the ranks."""
    powers = legvander(2 * (rankdata(x) - 0.5) / len(x) - 1, _DEGREE)[:, 1:]
    powers -= powers.mean(axis=0)
    sizes, vectors = np.linalg.eigh(powers.T @ powers)
    return powers @ (vectors[:, sizes > 1e-6] / np.sqrt(sizes[sizes > 1e-6]))
