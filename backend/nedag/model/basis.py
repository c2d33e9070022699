"""A few functions of one variable that span every RBF kernel on it.

B  (n, g)  interpolation weights from the grid, or one-hot levels
Q  (n, m)  the centred features B·table, with QᵀQ/n = I. The first is the variable itself, and the
           rest grow wigglier, so any leading columns of Q form a coarser basis.
M  (m, m)  the prior covariance of their weights: K(ℓ) ≈ Q·M(ℓ)·Qᵀ at σ/ℓ = 1
"""

from functools import cached_property

import numpy as np
from scipy.linalg import toeplitz

from nedag.arrays import Floats
from nedag.dataset import VariableKind
from nedag.model.additive import Priors
from nedag.model.grid import SHORTEST, Grid, slope_kernel
from nedag.model.roots import thin_root
from nedag.model.sums import Stencil, cubic, indicators

SIZE = 32
_MIXTURE = (0.3, 0.6, 1.2, 2.4, 4.8)
_LONGEST_CURVE = 2.0  # a longer ℓ inflates σ/ℓ on smooth curves
_SCALE_RATIO = 1.45
_TIES_TO_LENGTH = 15.0
_VALUES = 4000


class Basis:
    """`values` are the distinct ones among the first rows, and `shares` their shares of those."""

    def __init__(self, x: Floats, kind: VariableKind) -> None:
        """`x` is standardised, or level numbers if categorical."""
        self.kind = kind
        x = x[~np.isnan(x)]
        self.grid = Grid(0.0, 1.0, int(x.max()) + 1) if kind == "categorical" else Grid.over(x)
        self.values, self._counts = np.unique(x[:_VALUES], return_counts=True)
        if len(self.values) < 2:
            self.values, self._counts = np.unique(x, return_counts=True)
        self.shares: Floats = self._counts / self._counts.sum()
        stencil = self.stencil(x)
        second = stencil.against(stencil) / len(x)
        self.mean: Floats = second.sum(axis=0)
        covariance = second - np.outer(self.mean, self.mean)
        table = self._functions(covariance)
        self.table: Floats = table - self.mean @ table
        self.rank: int = table.shape[1]
        self._projection = covariance @ table
        self._maps: dict[int, Floats] = {}

    def stencil(self, x: Floats) -> Stencil:
        """B at x."""
        if self.kind == "categorical":
            return indicators(x, self.grid.size)
        return cubic(x, self.grid.start, self.grid.step, self.grid.size)

    def features(self, x: Floats, width: int) -> Floats:
        """Q at x, cut or padded with zeros to `width` columns."""
        return self.stencil(x).times(self.table_of(width))

    def table_of(self, width: int) -> Floats:
        """`table`, cut or padded with zeros."""
        return _with_width(self.table, width)

    def prior(self, lengthscale: float, width: int) -> Floats:
        """M(ℓ). Only a numeric variable's depends on ℓ."""
        projection = _with_width(self._projection, width)
        if self.kind == "categorical":
            return projection.T @ projection
        if self.kind == "binary":
            return np.diag(np.arange(width) == 0).astype(float)
        return projection.T @ toeplitz(slope_kernel(self.lags, lengthscale)) @ projection

    @cached_property
    def priors(self) -> Priors:
        """The priors that an edge from this variable chooses among.

        The likelier two rows are to tie, the longer the shortest ℓ. A wiggly curve with a huge σ
        would fit each tied value by itself, and be free between them.
        """
        if self.kind == "categorical":
            return Priors.of([np.diag(np.linalg.norm(self._projection, axis=0))])
        line = np.eye(self.rank, 1)
        if self.rank == 1:
            return Priors.of([line])
        ties = self.shares @ (self._counts - 1) / (self._counts.sum() - 1)
        shortest = float(np.clip(_TIES_TO_LENGTH * ties, SHORTEST, 1.0))
        count = 1 + int(np.ceil(np.log(_LONGEST_CURVE / shortest) / np.log(_SCALE_RATIO)))
        curved = shortest * (_LONGEST_CURVE / shortest) ** (np.arange(count) / (count - 1))
        factors = [thin_root(self.prior(ell, self.rank), 1e-9)[0] for ell in curved]
        return Priors.of([*factors, line], curved.tolist())

    @cached_property
    def lags(self) -> Floats:
        return self.grid.points - self.grid.start

    def prior_map(self, width: int) -> Floats:
        """(g, width²): the linear map from the kernel's values at `lags` to M."""
        if width not in self._maps:
            self._maps[width] = self._prior_map(width)
        return self._maps[width]

    def _prior_map(self, width: int) -> Floats:
        size = self.grid.size
        spectrum = np.fft.rfft(_with_width(self._projection, width), 2 * size, axis=0)
        shifted = np.fft.irfft(spectrum[:, :, None].conj() * spectrum[:, None, :], axis=0)[:size]
        both_ways = shifted + shifted.transpose(0, 2, 1)
        both_ways[0] /= 2
        return both_ways.reshape(size, -1)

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
