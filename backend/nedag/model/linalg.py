"""Gram matrices and their square roots, straight from LAPACK."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import lapack

from nedag.arrays import Floats, Ints


def cholesky(matrix: Floats) -> Floats:
    """The lower triangular L with L·Lᵀ = matrix."""
    root, failed = lapack.dpotrf(matrix, lower=1, clean=1)
    if failed:
        raise np.linalg.LinAlgError("a covariance matrix is not positive definite")
    return root


def inverse_root(precision: Floats) -> Floats:
    """The upper triangular R with R·Rᵀ = precision⁻¹."""
    return lapack.dtrtri(cholesky(precision), lower=1)[0].T


def thin_root(matrix: Floats, tolerance: float) -> tuple[Floats, Ints]:
    """F with F·Fᵀ ≈ matrix, in few columns of falling weight, and the row that led each column.

    It stops when what is left of the diagonal is below `tolerance` times its largest entry.
    """
    root, order, rank, _ = lapack.dpstrf(matrix, tolerance * matrix.diagonal().max(), lower=1)
    thin = np.empty((len(matrix), rank))
    thin[order - 1] = np.tril(root[:, :rank])
    return thin, order[:rank].astype(np.int64) - 1


def projected(gram: Floats, strips: Floats, inner: Floats) -> Floats:
    """What is left of some columns' Gram matrix after a ridge regression on other features.

    `inner` is those features' own Gram matrix, which this overwrites, and `strips` is theirs
    against the columns. Their weights have a unit prior.
    """
    if not len(inner):
        return gram
    inner.flat[:: len(inner) + 1] += 1
    half = lapack.dtrtrs(cholesky(inner), strips, lower=1)[0]
    return gram - half.T @ half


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
