"""Sums over the rows, after which no likelihood needs the rows again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from nedag.arrays import Bools, Floats, Ints
from nedag.gp.basis import Basis

_CHUNK = 2048


def centred_gram(features: Callable[[Ints], Floats], rows: Ints) -> tuple[Floats, Floats]:
    """ΦᵀΦ about the mean, and that mean, in one pass that never holds all of Φ."""
    gram, total = np.zeros(()), np.zeros(())
    for start in range(0, len(rows), _CHUNK):
        chunk = features(rows[start : start + _CHUNK])
        gram, total = gram + chunk.T @ chunk, total + chunk.sum(axis=0)
    return gram - np.outer(total, total) / len(rows), total / len(rows)


@dataclass(frozen=True)
class Regression:
    """One variable on some parents: the centred Gram matrix of [Q₁ … Q_k, z] over `rows` rows."""

    bases: Sequence[Basis]
    gram: Floats
    rows: int


class Moments:
    """The Gram matrix of every variable's features, as each target sees it.

    A target has the rows that `kept` gives it, in which a missing value has zero features.
    Its own first feature is the standardised variable z.
    """

    def __init__(self, values: Floats, kept: Bools, bases: Sequence[Basis], width: int) -> None:
        self.bases, self.width = bases, width
        self.rows: Ints = kept.sum(axis=0)
        self._kept, self._values = kept, values
        everything = np.arange(len(values))
        self._gram, mean = centred_gram(self._features, everything)
        whole = kept.all() and not np.isnan(values).any()
        self._partial = None if whole else self._features(everything) - mean
        d = len(bases)
        self._diagonal = self._gram.reshape(d, width, d, width)[range(d), :, range(d), :]
        self._view = lru_cache(maxsize=None)(self._target_view)
        self._strip = lru_cache(maxsize=max(64, 40_000_000 // (d * width**2)))(self._target_strip)

    def columns(self, variables: Sequence[int], width: int | None = None) -> Ints:
        starts = np.asarray(variables, dtype=np.int64)[:, None] * self.width
        return (starts + np.arange(width or self.width)).ravel()

    def strips(self, target: int, variables: Sequence[int]) -> Floats:
        """The Gram matrix's rows for `variables`, then the row of z: (k·width + 1, d·width)."""
        if self.rows[target] == len(self._values):
            return self._gram[np.append(self.columns(variables), target * self.width)]
        strips = [self._strip(target, variable) for variable in variables]
        return np.vstack([*strips, self._strip(target, target)[:1]])

    def diagonal(self, target: int) -> Floats:
        """Each variable's own block: (d, width, width)."""
        return self._diagonal if self.rows[target] == len(self._values) else self._view(target)[2]

    def regression(self, target: int, parents: Sequence[int], width: int = 0) -> Regression:
        """`width` may ask for a coarser basis."""
        columns = np.append(self.columns(parents, width), target * self.width)
        lines = np.append(self.columns(range(len(parents)), width), -1)
        gram = self.strips(target, parents).take(columns, axis=1).take(lines, axis=0)
        return Regression([self.bases[k] for k in parents], gram, int(self.rows[target]))

    def regression_within(self, target: int, parents: Sequence[int], rows: Bools) -> Regression:
        """On those of the target's rows that are also in `rows`."""
        assert self._partial is not None
        columns = np.append(self.columns(parents), target * self.width)
        table = self._partial.take(columns, axis=1)[rows & self._kept[:, target]].T
        table -= table.mean(axis=1, keepdims=True)
        return Regression([self.bases[k] for k in parents], table @ table.T, table.shape[1])

    def _features(self, rows: Ints) -> Floats:
        chunk = self._values[rows]
        return np.hstack([b.features(chunk[:, k], self.width) for k, b in enumerate(self.bases)])

    def _without(self, lost: Ints, total: Floats) -> Floats:
        """Rows whose Gram matrix, subtracted, removes the lost rows and centres the rest."""
        assert self._partial is not None
        return np.vstack([self._partial[lost], total])

    def _target_view(self, target: int) -> tuple[Ints, Floats, Floats]:
        assert self._partial is not None
        lost = np.flatnonzero(~self._kept[:, target])
        total = self._partial[lost].sum(axis=0) / np.sqrt(self.rows[target])
        blocks = self._without(lost, total).reshape(len(lost) + 1, -1, self.width)
        return lost, total, self._diagonal - blocks.transpose(1, 2, 0) @ blocks.transpose(1, 0, 2)

    def _target_strip(self, target: int, variable: int) -> Floats:
        gone = self._without(*self._view(target)[:2])
        block = slice(variable * self.width, (variable + 1) * self.width)
        return self._gram[block] - gone[:, block].T @ gone
