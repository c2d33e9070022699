"""A few functions of one variable that span every RBF kernel on it.

B  (n, g)  interpolation weights from the grid, or one-hot levels
Q  (n, m)  the centred features B·table, with QᵀQ/n = I. The first is the variable itself, and the
           rest grow wigglier, so any leading columns of Q form a coarser basis.
M  (m, m)  the prior covariance of their weights: K(ℓ) ≈ Q·M(ℓ)·Qᵀ at σ/ℓ = 1
"""

from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.linalg import toeplitz

from nedag.arrays import Floats
from nedag.dataset import VariableKind
from nedag.gp.grid import Grid, slope_kernel

SIZE = 32
_MIXTURE = (0.3, 0.6, 1.2, 2.4, 4.8)


def one_hot(codes: Floats, levels: int) -> sparse.csr_array:
    seen = ~np.isnan(codes)
    columns = np.where(seen, codes, 0).astype(np.int32)
    return sparse.csr_array(
        (seen.astype(float), columns, np.arange(len(codes) + 1)), (len(codes), levels)
    )


class Basis:
    def __init__(self, x: Floats, kind: VariableKind) -> None:
        """`x` is standardised, or level numbers if categorical."""
        self.kind = kind
        x = x[~np.isnan(x)]
        self.grid = Grid(0.0, 1.0, int(x.max()) + 1) if kind == "categorical" else Grid.over(x)
        weights = self.weights(x)
        self.mean: Floats = weights.sum(axis=0) / len(x)
        covariance = (weights.T @ weights).toarray() / len(x) - np.outer(self.mean, self.mean)
        table = self._functions(covariance)
        self.table: Floats = table - self.mean @ table
        self.rank: int = table.shape[1]
        self._projection = covariance @ table
        self._maps: dict[int, Floats] = {}

    def weights(self, x: Floats) -> sparse.csr_array:
        return one_hot(x, self.grid.size) if self.kind == "categorical" else self.grid.weights(x)

    def features(self, x: Floats, width: int) -> Floats:
        """Q at x, cut or padded with zeros to `width` columns."""
        return self.weights(x) @ _with_width(self.table, width)

    def prior(self, lengthscale: float, width: int) -> Floats:
        """M(ℓ). Only a numeric variable's depends on ℓ."""
        projection = _with_width(self._projection, width)
        if self.kind == "categorical":
            return projection.T @ projection
        if self.kind == "binary":
            return np.diag(np.arange(width) == 0).astype(float)
        return projection.T @ toeplitz(slope_kernel(self.lags, lengthscale)) @ projection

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
        variances, vectors = np.linalg.eigh(toeplitz(mixture))
        kept = variances > 1e-13 * variances[-1]
        curves = vectors[:, kept] * np.sqrt(variances[kept])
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
