"""A few functions of one variable that span every RBF kernel on it.

B  (n, g)  interpolation weights from a grid, or one-hot levels: at most four to a row
Q  (n, m)  the centred features B·table, with QᵀQ/n = I. The first is the variable itself, and the
           rest grow wigglier, so any leading columns of Q form a coarser basis.
M  (m, m)  the prior covariance of their weights: K(ℓ) ≈ Q·M(ℓ)·Qᵀ at σ/ℓ = 1

So the Gram matrix of two variables costs 16 products a row, however many features they have.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from scipy.linalg import toeplitz

from nedag.arrays import Floats, Ints
from nedag.compiled import kernel
from nedag.dataset import VariableKind
from nedag.model.equation import Grid, Term
from nedag.model.hyperparameters import LENGTHSCALES, Prior
from nedag.model.linalg import centred, slices, thin_root

SIZE = 32
_MIXTURE = (0.3, 0.6, 1.2, 2.4, 4.8)  # the length scales whose kernels the functions span best
_VALUES = 4000
_EMPTY_STRETCH = 0.03  # its weight, where an even spread of the rows has 1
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


class Basis:
    """`values` are the distinct ones among the first rows, and `shares` their shares of those."""

    def __init__(self, x: Floats, kind: VariableKind) -> None:
        """`x` is standardised, or level numbers if categorical."""
        self.kind = kind
        x = x[~np.isnan(x)]
        self.grid = Grid(0.0, 1.0, int(x.max()) + 1) if kind == "categorical" else Grid.over(x)
        self.values, counts = np.unique(x[:_VALUES], return_counts=True)
        if len(self.values) < 2:
            self.values, counts = np.unique(x, return_counts=True)
        self.shares: Floats = counts / counts.sum()
        stencil = self.stencil(x)
        second = stencil.against(stencil) / len(x)
        self.mean: Floats = second.sum(axis=0)
        covariance = second - np.outer(self.mean, self.mean)
        table = self._functions(covariance)
        self.table: Floats = table - self.mean @ table
        self.rank: int = table.shape[1]
        self._projection = covariance @ table
        self._priors: dict[int, Prior] = {}

    def stencil(self, x: Floats) -> Stencil:
        """B at x."""
        if self.kind == "categorical":
            weights = np.outer(~np.isnan(x), [1.0, 0, 0, 0])
            return Stencil(np.nan_to_num(x).astype(np.int64), weights, self.grid.size)
        grid = self.grid
        return Stencil(
            *_cubic(np.array(x, np.float64), grid.start, grid.step, grid.size), grid.size
        )

    def features(self, x: Floats, width: int) -> Floats:
        """Q at x, cut or padded with zeros to `width` columns."""
        return self.stencil(x).times(self.table_of(width))

    def table_of(self, width: int) -> Floats:
        """`table`, cut or padded with zeros."""
        return _with_width(self.table, width)

    def projection(self, width: int) -> Floats:
        """(g, width): M is the kernel on the grid, multiplied by this from both sides."""
        return _with_width(self._projection, width)

    @cached_property
    def lags(self) -> Floats:
        return self.grid.points - self.grid.start

    def prior(self, width: int) -> Prior:
        """The kernels that an edge from this variable chooses among, on its leading features."""
        if width not in self._priors:
            if self.kind == "categorical":
                found = Prior.of(np.diag(np.linalg.norm(self._projection, axis=0)))
            else:
                own = self._projection[:, :width]
                curves = [
                    thin_root(own.T @ toeplitz(slope_kernel(self.lags, ell)) @ own, 1e-8)[0]
                    for ell in (LENGTHSCALES if self.rank > 1 else ())
                ]
                found = Prior.of(np.eye(own.shape[1], 1), curves)
            self._priors[width] = found
        return self._priors[width]

    def term(self, source: int, strength: float, lengthscale: float, most: int) -> Term:
        """A root of one kernel, in at most `most` features for a curve, finest where the rows are.

        It covers the whole grid, unlike Q, so a curve's band widens where rows are lacking.
        """
        if self.kind == "categorical":
            table = strength * (np.eye(self.grid.size) - self.mean)
            return Term(source, table, levels=self.grid.size)
        if self.kind == "binary" or np.isinf(lengthscale):
            return Term(source, np.array([[strength]]))
        covariance = toeplitz(slope_kernel(self.lags, lengthscale))
        covariance -= self.mean @ covariance
        covariance -= (covariance @ self.mean)[:, None]
        weight = np.sqrt(self.mean.clip(0) + _EMPTY_STRETCH / self.grid.size)[:, None]
        root = thin_root(weight * covariance * weight.T, 1e-10)[0]
        if root.shape[1] > most:
            root = root @ np.linalg.eigh(root.T @ root)[1][:, -most:]
        return Term(source, strength * root / weight, self.grid)

    def on_grid(self, term: Term) -> Floats:
        """The term's features at the grid's points or the levels."""
        if term.grid is None and not term.levels:
            return self.grid.points[:, None] * term.table
        return term.table

    def _functions(self, covariance: Floats) -> Floats:
        if self.kind == "categorical":
            return _principal(np.eye(self.grid.size), covariance, self.grid.size)
        line = self.grid.points[:, None]
        line = line / np.sqrt(line.T @ covariance @ line)
        if self.kind == "binary":
            return line
        mixture = sum(ell**4 * np.exp(-0.5 * (self.lags / ell) ** 2) for ell in _MIXTURE)
        curves = thin_root(toeplitz(mixture), 1e-12)[0]
        curves -= line @ (line.T @ covariance @ curves)
        return np.hstack([line, _principal(curves, covariance, SIZE - 1)])


def _principal(functions: Floats, covariance: Floats, most: int) -> Floats:
    """The combinations of `functions` that vary most over the rows, scaled to variance 1."""
    variances, vectors = np.linalg.eigh(functions.T @ covariance @ functions)
    kept = np.flatnonzero(variances > 1e-9)[::-1][:most]
    return functions @ (vectors[:, kept] / np.sqrt(variances[kept]))


def _with_width(table: Floats, width: int) -> Floats:
    padded = np.zeros((len(table), width))
    padded[:, : table.shape[1]] = table[:, :width]
    return padded


def slope_kernel(distance: Floats, lengthscale: float) -> Floats:
    """The RBF kernel with σ/ℓ = 1, less its constant, so that it stays finite as ℓ grows."""
    return lengthscale**2 * np.expm1(-0.5 * (distance / lengthscale) ** 2)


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
