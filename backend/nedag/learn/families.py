"""The additive model's best parents for a variable, among those that it may have.

Sets of variables are bit masks here. Every answer depends on its question alone, so the caches
change no result.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np

from nedag.arrays import Bools, Floats, Ints
from nedag.gp.blocks import LEAST_NOISE, Fit, Priors, whiten
from nedag.gp.moments import Moments
from nedag.learn.prepare import Data, enough_rows

WIDTH = 20
MOST_PARENTS = 14
_LENGTHSCALES = (0.3, 0.55, 1.0, 2.0, 5.0)
_MOST_FEATURES = 6000
_MOST_GAPPY_CELLS = 30_000_000


def mask(variables: Iterable[int]) -> int:
    return sum(1 << int(k) for k in set(variables))


def members(variables: int) -> tuple[int, ...]:
    found = []
    while variables:
        found.append((variables & -variables).bit_length() - 1)
        variables &= variables - 1
    return tuple(found)


def _width(data: Data) -> int:
    return max(WIDTH, min(data.width(WIDTH), _MOST_FEATURES // len(data.names)))


def search_rows(data: Data) -> Ints:
    """All rows, but for a few incomplete ones, which would cost much time and add little."""
    n, d = data.values.shape
    complete = data.own.all(axis=1)
    experiments = (data.own == np.isnan(data.values)).any()
    if complete.mean() >= 0.98 and not experiments and data.can_have_parents.any():
        return np.flatnonzero(complete)
    return np.arange(min(n, 20_000, _MOST_GAPPY_CELLS // (d * _width(data))))


class Families:
    def __init__(self, data: Data) -> None:
        self.data = data
        self.rows = search_rows(data)
        width = _width(data)
        values = data.values if len(self.rows) == len(data.values) else data.values[self.rows]
        self._values, self._gappy = values, set(np.flatnonzero(np.isnan(values).any(axis=0)))
        kept = data.scored[self.rows]
        kept[:, kept.sum(axis=0) < 2] = True  # a very sparse column may miss the search's rows
        self.moments = Moments(values, kept, data.bases, width)
        self.priors = Priors(data.bases, _LENGTHSCALES, width)
        self.fit = cache(self._fit)
        self.prospects = cache(self._prospects)

    def whole_rows(self, target: int, parents: tuple[int, ...]) -> Bools:
        """Which of the search's rows have all these parents; all of them if those are too few."""
        if self._gappy.isdisjoint(parents):
            return np.ones(len(self.rows), dtype=bool)
        seen: Bools = np.isnan(self._values[:, parents]).sum(axis=1) == 0
        own = self.data.own[self.rows, target]
        return seen | (not enough_rows(int((seen & own).sum()), int(own.sum()), len(parents)))

    def sparsest(self, target: int, parents: int) -> int | None:
        """The parent with the most gaps, if the family's gaps cost over half of its rows."""
        if self.whole_rows(target, members(parents)).mean() >= 0.5:
            return None
        return min(members(parents), key=lambda k: self.data.shared_rows[k, target])

    def grow(self, target: int, start: int, among: int, least: float) -> int:
        """Add the most promising parent while one promises `least` nats."""
        parents = start
        for _ in range(MOST_PARENTS):
            for source, promise in self.prospects(target, parents):
                if promise < least:
                    return parents
                if among >> source & 1:
                    parents |= 1 << source
                    break
            else:
                break
        return parents

    def gains(self, target: int, parents: int) -> Floats:
        """The nats that each other variable would add to these parents."""
        views = self._views(target, parents, self.fit(target, parents).factors)
        everyone = np.arange(len(views))
        return self.priors.best(everyone, views, int(self.moments.rows[target]))[0].clip(0)

    def promises(self, target: int, parents: int) -> Floats:
        """A quick, rather hopeful estimate of `gains`.

        One Cholesky factor a candidate gives what its first 1, 2, ... features explain. Each
        feature used costs a nat. A missing parent counts as having its average effect.
        """
        own = self.priors.loose[list(members(parents))]
        views = self._views(target, parents, own[:, :, None] * np.eye(self.moments.width))
        steps = np.arange(self.moments.width)
        views[:, steps, steps] += 1 / (self.priors.loose**2 + 1e-9)
        left = views[0, -1, -1]
        views[:, -1, -1] = 2 * left + 1
        explained = np.cumsum(np.linalg.cholesky(views)[:, -1, :-1] ** 2, axis=1) / left
        gains = -0.5 * (self.moments.rows[target] - 1) * np.log((1 - explained).clip(LEAST_NOISE))
        promises = (gains - steps - 1).max(axis=1)
        promises[[target, *members(parents)]] = -np.inf
        return promises

    def _prospects(self, target: int, parents: int) -> list[tuple[int, float]]:
        promises = self.promises(target, parents)
        ranked = np.argsort(-promises, kind="stable")[: np.count_nonzero(promises > 0)]
        return list(zip(ranked.tolist(), promises[ranked].tolist(), strict=True))

    def _fit(self, target: int, parents: int) -> Fit:
        sources = members(parents)
        whole = self.whole_rows(target, sources)
        if whole.all():
            return self.priors.fit(sources, self.moments.regression(target, sources))
        return self.priors.fit(sources, self.moments.regression_within(target, sources, whole))

    def _views(self, target: int, parents: int, factors: Floats) -> Floats:
        """Every variable's view, with the parents projected out."""
        sources, width = members(parents), self.moments.width
        strips, z = self.moments.strips(target, sources), target * width
        half = whiten(strips[:, self.moments.columns(sources)], factors, strips)
        diagonal = self.moments.diagonal(target)
        blocks = half.reshape(len(half), len(diagonal), width)
        against_z = strips[-1] - half[:, z] @ half
        views = np.empty((len(diagonal), width + 1, width + 1))
        views[:, :-1, :-1] = diagonal - blocks.transpose(1, 2, 0) @ blocks.transpose(1, 0, 2)
        views[:, -1, :-1] = views[:, :-1, -1] = against_z.reshape(-1, width)
        views[:, -1, -1] = max(against_z[z], LEAST_NOISE * strips[-1, z], LEAST_NOISE)
        return views
