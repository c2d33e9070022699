"""Closed-form marginal likelihoods for one variable, with the noise profiled out.

Each parent is a block of m features whose weights have the prior a²·F·Fᵀ, in units of the noise
variance: a is σ/ℓ in noise deviations, and F·Fᵀ = M(ℓ). With L = blockdiag(a·F) and
C = I + LᵀGL, the log likelihood is −½[(n−1)·log(zᵀz − bᵀL·C⁻¹·Lᵀb) + log det C] plus a constant.

A block's *view* is the (m+1, m+1) Gram matrix of [Q, z] with the other parents projected out.
One eigendecomposition of it per ℓ gives the block's gain at every amplitude.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from nedag.arrays import Floats, Ints
from nedag.gp.basis import Basis
from nedag.gp.grid import LINEAR
from nedag.gp.moments import Regression

AMPLITUDES = np.geomspace(0.003, 150, 34)
LEAST_NOISE = 1e-7  # as a share of the variance: an exact copy must not score without bound


@dataclass(frozen=True)
class Fit:
    """`weights` (k, m) is the posterior mean, and `gains` what each parent adds to `score`.

    `complexity` is the ½·log det C that the score has paid.
    """

    score: float
    gains: Floats
    lengthscales: Floats
    amplitudes: Floats
    factors: Floats
    weights: Floats
    noise: float
    complexity: float = 0.0


class Priors:
    """Every variable's F on a grid of length scales, the last of which is the linear limit."""

    def __init__(self, bases: Sequence[Basis], curved: Sequence[float], width: int) -> None:
        self.lengthscales = np.array([*curved, LINEAR])
        priors = np.array([[b.prior(ell, width) for ell in self.lengthscales] for b in bases])
        variances, vectors = np.linalg.eigh(priors)
        variances, vectors = variances[..., ::-1].clip(0), vectors[..., ::-1]
        variances[variances < 1e-7 * variances[..., :1]] = 0
        variances[[b.kind != "categorical" for b in bases], -1, 1:] = 0
        self.factors: Floats = vectors * np.sqrt(variances)[..., None, :]
        self.ranks: Ints = (variances > 0).sum(axis=-1)
        # Lines win ties, which is what a variable without a length scale always has.
        self._handicap = np.append(np.full(len(curved), 0.5), 0.0)[:, None]
        # A prior loose enough for any parent, used before its own is known.
        loose = np.einsum("dlii->di", priors[:, :-1]).clip(0) / len(curved) * 2
        loose[:, 0] += 100
        self.loose: Floats = np.sqrt(loose)

    def best(self, variables: Ints, views: Floats, rows: int) -> tuple[Floats, Ints, Floats]:
        """For each block, its best gain, and the index of ℓ and the amplitude that give it."""
        count, width = len(variables), views.shape[1] - 1
        spread = np.zeros((count, len(self.lengthscales), width))
        signal = np.zeros_like(spread)
        factors = self.factors[variables]
        crossed = factors.transpose(0, 1, 3, 2) @ views[:, None, :-1]
        inner = crossed[..., :-1] @ factors
        for index, rank in enumerate(self.ranks[variables].max(axis=0)):
            spread[:, index, :rank], vectors = np.linalg.eigh(inner[:, index, :rank, :rank])
            signal[:, index, :rank] = (crossed[:, index, None, :rank, -1] @ vectors)[:, 0]
        squares = AMPLITUDES**2
        growth = 1 + squares[:, None] * spread.clip(0)[:, :, None, :]
        explained = squares * ((1 / growth) @ signal[..., None] ** 2)[..., 0]
        left = (1 - explained / views[:, -1, -1, None, None]).clip(LEAST_NOISE)
        gains = -0.5 * (np.log(growth).sum(axis=-1) + (rows - 1) * np.log(left))
        chosen = (gains - self._handicap).reshape(count, -1).argmax(axis=1)
        scale, amplitude = np.divmod(chosen, len(AMPLITUDES))
        return gains[np.arange(count), scale, amplitude], scale, AMPLITUDES[amplitude]

    def fit(self, variables: Sequence[int], regression: Regression, sweeps: int = 1) -> Fit:
        """Choose each parent's ℓ and amplitude given the others', `sweeps` times over."""
        gram, rows, parents = regression.gram, regression.rows, np.array(variables, dtype=np.int64)
        total, width = max(gram[-1, -1], LEAST_NOISE), self.loose.shape[1]
        if not len(parents):
            none = np.zeros(0)
            factors, weights = np.zeros((0, width, width)), np.zeros((0, width))
            return Fit(0.0, none, none, none, factors, weights, total / (rows - 1))
        factors = self.loose[parents][:, :, None] * np.eye(width)
        for _ in range(sweeps):
            gains, scales, amplitudes = self.best(parents, views_without(gram, factors), rows)
            factors = self.factors[parents, scales] * amplitudes[:, None, None]
        root, scaled = _factorise(gram, factors)
        half = lapack.dtrtrs(root, scaled[:, -1], lower=1)[0]
        left = max(total - half @ half, LEAST_NOISE * total)
        complexity, noise = np.log(root.diagonal()).sum(), left / (rows - 1)
        score = -0.5 * (rows - 1) * np.log(left / total) - complexity
        whitened = lapack.dtrtrs(root, half, lower=1, trans=1)[0].reshape(-1, width, 1)
        weights = (factors @ whitened)[..., 0]
        lengthscales = self.lengthscales[scales]
        return Fit(score, gains, lengthscales, amplitudes, factors, weights, noise, complexity)


def cholesky(matrix: Floats) -> Floats:
    root, failed = lapack.dpotrf(matrix, lower=1, clean=1)
    if failed:
        raise np.linalg.LinAlgError("a covariance matrix is not positive definite")
    return root


def whiten(gram: Floats, factors: Floats, strips: Floats) -> Floats:
    """V with VᵀV the part of some columns' Gram matrix that the parents explain.

    `strips` holds the parents' features against those columns.
    """
    if not len(factors):
        return np.zeros((0, strips.shape[1]))
    root = _factorise(gram, factors)[0]
    return lapack.dtrtri(root, lower=1)[0] @ _scale_rows(strips, factors)


def views_without(gram: Floats, factors: Floats) -> Floats:
    """Each parent's view, as if it alone had not yet been added."""
    count, width = factors.shape[:2]
    if count == 1:
        return gram[None]
    root, scaled = _factorise(gram, factors)
    inverse_root = lapack.dtrtri(root, lower=1)[0]
    half = inverse_root @ scaled
    solved, projected = inverse_root.T @ half, gram - half.T @ half
    own = np.arange(count * width).reshape(count, width)
    with_z = np.hstack([own, np.full((count, 1), -1)])
    by_block = inverse_root.T.reshape(count, width, -1)
    coupling = solved[own[:, :, None], with_z[:, None, :]]
    restored = np.linalg.solve(by_block @ by_block.transpose(0, 2, 1), coupling)
    views = projected[with_z[:, :, None], with_z[:, None, :]]
    views += coupling.transpose(0, 2, 1) @ restored
    views[:, -1, -1] = views[:, -1, -1].clip(LEAST_NOISE * gram[-1, -1])
    return views


def _scale_rows(matrix: Floats, factors: Floats) -> Floats:
    count, width = factors.shape[:2]
    blocks = matrix[: count * width].reshape(count, width, -1)
    return (factors.transpose(0, 2, 1) @ blocks).reshape(count * width, -1)


def _factorise(gram: Floats, factors: Floats) -> tuple[Floats, Floats]:
    """chol C, and Lᵀ·[G, b]."""
    scaled = _scale_rows(gram, factors)
    matrix = _scale_rows(scaled.T, factors)
    matrix.flat[:: len(matrix) + 1] += 1
    return cholesky(matrix), scaled
