"""Sums over the rows, after which no likelihood needs the rows again.

A variable's features are B·table, where each row of B has at most four weights, on neighbouring
grid points. So the Gram matrix of two variables costs 16 products a row, however many features
they have.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.compiled import kernel

_FEW_ROWS = 2000  # up to here, multiplying the features out is quicker


class Stencil(NamedTuple):
    """B, (n, size): row i holds `weights[i]` from column `first[i]` on. A gap has none."""

    first: Ints
    weights: Floats
    size: int

    def times(self, table: Floats) -> Floats:
        """B·table."""
        return _gather(self.first, self.weights, np.ascontiguousarray(table))

    def against(self, other: "Stencil") -> Floats:
        """Bᵀ times the other's B."""
        sums = np.zeros((self.size + 3, other.size + 3))
        _accumulate(self.first, self.weights, other.first, other.weights, sums)
        return sums[: self.size, : other.size]


def cubic(x: Floats, start: float, step: float, size: int) -> Stencil:
    """Interpolation from a regular grid: `Grid.weights`, compiled."""
    return Stencil(*_cubic(np.array(x, dtype=np.float64), start, step, size), size)


def indicators(codes: Floats, levels: int) -> Stencil:
    """One-hot levels."""
    seen, weights = ~np.isnan(codes), np.zeros((len(codes), 4))
    weights[:, 0] = seen
    return Stencil(np.where(seen, codes, 0).astype(np.int64), weights, levels)


def values_of(x: Floats) -> tuple[Stencil, Floats]:
    """A stencil and a table whose one feature is x itself: a grid of the two points 0 and 1."""
    seen, weights = ~np.isnan(x), np.zeros((len(x), 4))
    weights[:, 1] = np.where(seen, x, 0.0)
    weights[:, 0] = 1 - weights[:, 1]
    return Stencil(np.zeros(len(x), dtype=np.int64), weights, 2), np.array([[0.0], [1.0]])


def centred_gram(stencils: Sequence[Stencil], tables: Sequence[Floats]) -> tuple[Floats, Floats]:
    """The Gram matrix of [B₁·table₁, B₂·table₂, …] about its mean, and that mean."""
    rows = len(stencils[0].first)
    if rows <= _FEW_ROWS:
        return centred(np.hstack([s.times(t) for s, t in zip(stencils, tables, strict=True)]))
    blocks = slices([table.shape[1] for table in tables])
    gram, mean = np.empty((blocks[-1].stop,) * 2), np.empty(blocks[-1].stop)
    for a, b in combinations_with_replacement(range(len(tables)), 2):
        sums = stencils[a].against(stencils[b])
        gram[blocks[a], blocks[b]] = block = tables[a].T @ sums @ tables[b]
        gram[blocks[b], blocks[a]] = block.T
        if a == b:  # a row's weights add up to 1
            mean[blocks[a]] = sums.sum(axis=0) @ tables[a] / rows
    return gram - rows * np.outer(mean, mean), mean


def centred(features: Floats) -> tuple[Floats, Floats]:
    """The Gram matrix of (rows, features) about its mean, and that mean."""
    mean = np.ones(len(features)) @ features / len(features)
    return features.T @ features - len(features) * np.outer(mean, mean), mean


def slices(widths: Sequence[int], start: int = 0) -> list[slice]:
    """The places of blocks that stand side by side."""
    found = []
    for width in widths:
        found.append(slice(start, start := start + width))
    return found


@kernel
def _cubic(x: Floats, start: float, step: float, size: int) -> tuple[Ints, Floats]:
    first, weights = np.zeros(len(x), np.int64), np.zeros((len(x), 4))
    for i in range(len(x)):
        if not np.isnan(x[i]):
            place = min(max((x[i] - start) / step, 1.0), size - 2.001)
            first[i] = int(place) - 1
            t = place - int(place)
            outer, inner = t * (t - 1) / 6, (t + 1) * (t - 2) / 2
            weights[i, 0], weights[i, 1] = outer * (2 - t), inner * (t - 1)
            weights[i, 2], weights[i, 3] = -inner * t, outer * (t + 1)
    return first, weights


@kernel
def _gather(first: Ints, weights: Floats, table: Floats) -> Floats:
    features = np.zeros((len(first), table.shape[1]))
    for i in range(len(first)):
        for a in range(min(4, len(table) - first[i])):
            weight, row = weights[i, a], table[first[i] + a]
            for c in range(len(row)):
                features[i, c] += weight * row[c]
    return features


@kernel
def _accumulate(first: Ints, weights: Floats, other: Ints, theirs: Floats, sums: Floats) -> None:
    for i in range(len(first)):
        w0, w1, w2, w3 = theirs[i, 0], theirs[i, 1], theirs[i, 2], theirs[i, 3]
        for a in range(4):
            weight, row = weights[i, a], sums[first[i] + a, other[i] :]
            row[0] += weight * w0
            row[1] += weight * w1
            row[2] += weight * w2
            row[3] += weight * w3
