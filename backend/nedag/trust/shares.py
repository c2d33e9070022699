"""What the sampled graphs say of each pair, before `chances` calibrates it.

Matrices have [k, j] for the edge k → j.
"""

from collections import Counter
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy.special import expit

from nedag.arrays import Bools, Floats
from nedag.model.data import FEWEST_SHARED_ROWS, is_tied
from nedag.search.auto import FIRST_ROWS, Found
from nedag.search.equivalence import Pattern, arrows_in, colliders
from nedag.search.features import SAMPLE_ROWS
from nedag.search.orders import TEMPERATURE, annealed, sampled
from nedag.search.rows import GRAM
from nedag.search.scores import Scores

_ECHO = 0.03  # nats that a row with a filled end can give to the direction it was drawn with
_SHOWN = 2.0  # nats by which experiments set a direction apart from its reverse
_MOST_DEPENDENCE = 0.2  # so that one edge does not decide the table's mean


class Orientation(NamedTuple):
    """The signs that an edge points as it is asked for. All but the last are 0 for a toss-up.

    curves       its log odds among the sampled graphs
    lines        the same with straight lines, which see only colliders and experiments
    shape        the nats that its curve and its noise gain over its reverse
    experiments  the nats that a line gains over its reverse, because one end was set in some rows,
                 and those of the other end's response
    dependence   the share of its target's residuals that still depends on its source
    """

    curves: float
    lines: float
    shape: float
    experiments: float
    dependence: float


class Shares:
    def __init__(self, found: Found) -> None:
        self.found, self._data = found, found.problem.data
        self._search = found.samples[0].search
        self.orientation, self._dependence = cache(self._orientation), cache(self._dependence_of)
        self._residuals, self._cause = cache(self._residuals_of), cache(self._cause_of)

    @cached_property
    def links(self) -> Floats:
        """Each edge's share of the graphs. An absent predecessor counts by how near it came."""
        problem, search = self.found.problem, self._search
        scores = problem.ranks(FIRST_ROWS) if len(problem.filled) <= FIRST_ROWS else problem.scores

        @cache
        def nearness(target: int, column: bytes) -> Floats:
            parents = np.frombuffer(column, dtype=bool)
            gains = scores.gains(target, tuple(np.flatnonzero(parents).tolist()), 0.0)
            margins = (gains - search.prices[:, target]) / TEMPERATURE
            return np.where(parents, 1.0, expit(-np.abs(margins)))

        total = np.zeros(search.prices.shape)
        for one, edges in zip(self.found.samples, self.found.graphs, strict=True):
            place = one.order.argsort()
            near = np.transpose([nearness(j, own.tobytes()) for j, own in enumerate(edges.T)])
            total += near * (place[:, None] < place)
        return total * search.constraints.allowed / len(self.found.samples)

    @cached_property
    def dependence(self) -> float:
        """The mean over the best graph's edges, less two standard errors: 0 if the model holds."""
        shares = [self._dependence(k, j) for k, j in arrows_in(self.found.edges)]
        known = [min(share, _MOST_DEPENDENCE) for share in shares if share is not None]
        # Each is a χ² with 9 degrees of freedom, over the rows.
        error = np.sqrt(18 / max(len(known), 1)) / min(len(self._data.values), SAMPLE_ROWS)
        return max(float(np.mean(known or [0.0]) - 2 * error), 0.0)

    def _orientation(self, k: int, j: int) -> Orientation:
        search, weight = self._search, self._weight[k, j]
        shape = self._gap(search.scores, search.depth, k, j) if self._smooth[[k, j]].all() else 0.0
        return Orientation(
            float(weight * self._curves[k, j]),
            float(weight * self._lines[k, j]),
            shape,
            self._experiments(k, j),
            max(self._dependence(k, j) or 0.0, 0.0),
        )

    @cached_property
    def _weight(self) -> Floats:
        """The share of an edge's rows that were measured, since filled cells echo their graph.

        The samples say nothing of a direction whose reverse they could not hold.
        """
        shared, possible = self._data.shared_rows, self._search.constraints.possible
        weight = shared / self._data.natural.sum(axis=0) * (shared >= 2 * FEWEST_SHARED_ROWS)
        return np.minimum(weight, weight.T) * (possible & possible.T)

    @cached_property
    def _smooth(self) -> Bools:
        """A count or a reading at its limit fits badly as an effect, even where it is one."""
        return self._data.measured & [not is_tied(x) for x in self._data.values[:SAMPLE_ROWS].T]

    @cached_property
    def _curves(self) -> Floats:
        return _log_odds(np.sum(self.found.graphs, axis=0))

    @cached_property
    def _lines(self) -> Floats:
        """An edge that could be reversed at no cost counts half each way."""
        search = replace(self._search, scores=self._straight, depth=GRAM, partners=None)
        seed, threads = self.found.problem.settings.seed, self.found.problem.threads
        best = annealed(search, self.found.best.order, seed, threads, 1)
        samples = sampled(best, seed, threads, TEMPERATURE / 2)
        counts = np.sum([one.edges for one in samples], axis=0, dtype=float)
        firm = ~search.constraints.allowed.T
        for k, j in arrows_in(counts > 0):
            firm[k, j] |= self._experiments(k, j) > _SHOWN
        for arrows, times in Counter(tuple(arrows_in(one.edges)) for one in samples).items():
            for k, j in Pattern(arrows, [*colliders(arrows), *filter(firm.item, arrows)]).lines:
                counts[k, j] -= times / 2
                counts[j, k] += times / 2
        return _log_odds(counts)

    @cached_property
    def _straight(self) -> Scores:
        return self._search.scores.as_lines()

    def _experiments(self, k: int, j: int) -> float:
        view = self._search.scores.moments.gram_of
        upstream = self.found.problem.responses.upstream
        lines = self._gap(self._straight, GRAM, k, j) if view[k] != view[j] else 0.0
        return lines + float(upstream[k, j] - upstream[j, k])

    def _gap(self, scores: Scores, depth: int, k: int, j: int) -> float:
        """The nats by which k → j beats j → k when both have the other parents of either."""
        if not (scores.moments.outputs[[k, j]].all() and self._weight[k, j]):
            return 0.0
        others = self.found.edges[:, k] | self.found.edges[:, j]
        rest = tuple(m for m in np.flatnonzero(others).tolist() if m not in (k, j))

        def gain(source: int, target: int) -> float:
            with_it, without = (
                scores.family(target, own, depth) for own in ((*rest, source), rest)
            )
            return sum(with_it) - sum(without)

        nats, weight = gain(k, j) - gain(j, k), self._weight[k, j]
        echo = _ECHO * (1 - weight) * len(self._data.values)
        return float(weight * (nats - np.clip(nats, -echo, echo)))

    def _dependence_of(self, k: int, j: int) -> float | None:
        """Beyond chance. A variable with levels has no residuals to test, nor a category a line."""
        moments = self._search.scores.moments
        numbers = self._data.variables[j].kind == "numeric" and moments.nested[k]
        if not (numbers and moments.outputs[j] and moments.start[k] < moments.start[k + 1]):
            return None
        parents = tuple(sorted({k, *np.flatnonzero(self.found.edges[:, j]).tolist()}))
        left, rows = self._residuals(j, parents), self._search.scores.sample.own[j, :SAMPLE_ROWS]
        cause = self._cause(k, rows.tobytes())
        return float(((left.T @ cause) ** 2).sum() - left.shape[1] * cause.shape[1] / len(left))

    def _residuals_of(self, target: int, parents: tuple[int, ...]) -> Floats:
        scores = self._search.scores
        rows = scores.sample.own[target, :SAMPLE_ROWS]
        return _polynomials(scores.residuals(target, parents)[0, rows])

    def _cause_of(self, source: int, rows: bytes) -> Floats:
        scores = self._search.scores
        line = scores.sample.features[scores.moments.start[source]]
        return _polynomials(line[np.frombuffer(rows, dtype=bool)])


def _log_odds(counts: Floats) -> Floats:
    return np.log((counts + 0.5) / (counts.T + 0.5))


def _polynomials(x: Floats) -> Floats:
    """Of the ranks, up to the cubic: centred and orthonormal."""
    _, value, counts = np.unique(x, return_inverse=True, return_counts=True)
    powers = legvander((2 * counts.cumsum() - counts)[value] / len(x) - 1, 3)[:, 1:]
    powers -= powers.mean(axis=0)
    sizes, vectors = np.linalg.eigh(powers.T @ powers)
    return powers @ (vectors[:, sizes > 1e-6] / np.sqrt(sizes[sizes > 1e-6]))
