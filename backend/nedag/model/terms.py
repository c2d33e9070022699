"""An edge's features with a unit prior, in the form that a fitted model keeps."""

from dataclasses import replace

import numpy as np
from scipy.linalg import toeplitz

from nedag.arrays import Floats
from nedag.model.basis import Basis
from nedag.model.equation import Term
from nedag.model.grid import slope_kernel
from nedag.model.roots import thin_root

_STRAIGHT = 100.0
_MOST_FEATURES = 64
_EMPTY_STRETCH = 0.03  # its weight, where an even spread of the rows has 1


def term_of(source: int, basis: Basis, amplitude: float, lengthscale: float) -> Term:
    """A root of the edge's centred kernel, finest where the rows are.

    It covers the whole grid, unlike the basis, so a curve's band widens where rows are lacking.
    """
    if basis.kind == "categorical":
        table = amplitude * (np.eye(basis.grid.size) - basis.mean)
        return Term(source, table, levels=basis.grid.size)
    if basis.kind == "binary" or lengthscale > _STRAIGHT:
        return Term(source, np.array([[amplitude]]))
    kernel = toeplitz(slope_kernel(basis.lags, lengthscale))
    kernel -= basis.mean @ kernel
    kernel -= (kernel @ basis.mean)[:, None]
    weight = np.sqrt(basis.mean.clip(0) + _EMPTY_STRETCH / basis.grid.size)[:, None]
    root = thin_root(weight * kernel * weight.T, 1e-10)[0][:, :_MOST_FEATURES]
    return Term(source, amplitude * root / weight, basis.grid)


def on_grid(term: Term, basis: Basis) -> Floats:
    """The term's features at the basis's grid points or levels."""
    if term.grid is None and not term.levels:
        return basis.grid.points[:, None] * term.table
    return term.table


def leading(term: Term, basis: Basis, most: int) -> Term:
    """A curve with only the combinations of its features that vary most."""
    if term.grid is None or term.table.shape[1] <= most:
        return term
    weight = basis.mean.clip(0) + _EMPTY_STRETCH / basis.grid.size
    vectors = np.linalg.eigh((term.table.T * weight) @ term.table)[1]
    return replace(term, table=term.table @ vectors[:, -most:])
