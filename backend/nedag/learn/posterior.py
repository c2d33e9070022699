"""A family's posterior curves, and its residuals."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular, toeplitz

from nedag.arrays import Floats, Ints
from nedag.fitted.equation import Design, Equation, Term
from nedag.gp.basis import Basis
from nedag.gp.blocks import cholesky
from nedag.gp.grid import slope_kernel
from nedag.gp.joint import Joint
from nedag.gp.moments import centred_gram
from nedag.learn.evidence import JOINT_ROWS
from nedag.learn.prepare import Data
from nedag.learn.strengths import Hyperparameters

_STRAIGHT = 100.0
_MOST_FEATURES = 64


@dataclass(frozen=True)
class Posterior:
    """`held_out` is each row's error when that row is left out of the fit."""

    equation: Equation
    rows: Ints
    residuals: Floats
    held_out: Floats


def posterior(
    data: Data, target: int, parents: tuple[int, ...], fitted: Hyperparameters, joint: Joint | None
) -> Posterior:
    rows = data.family_rows(target, parents)
    amplitudes = fitted.strengths / np.sqrt(fitted.noise)
    terms = tuple(
        _term(k, data.bases[k], amplitude, lengthscale)
        for k, amplitude, lengthscale in zip(parents, amplitudes, fitted.lengthscales, strict=True)
    )
    design = Design(terms)
    if joint is not None:
        rows, design = rows[:JOINT_ROWS], Design(terms, joint, _inverse_root(joint.precision()))

    def features(chunk: Ints) -> Floats:
        return np.hstack(
            [design.features(data.cells(chunk, parents)), data.values[chunk, target, None]]
        )

    gram, mean = centred_gram(features, rows)
    root = _inverse_root(gram[:-1, :-1] + np.eye(len(gram) - 1))
    weights = root @ (root.T @ gram[:-1, -1])
    noise = max(gram[-1, -1] - weights @ gram[:-1, -1], 0.0) / (len(rows) - 1)
    some = rows[:JOINT_ROWS]
    centred = features(some) - mean
    residuals = centred[:, -1] - centred[:, :-1] @ weights
    leverage = ((centred[:, :-1] @ root) ** 2).sum(axis=1) + 1 / len(rows)
    equation = Equation(design, mean[-1] - mean[:-1] @ weights, weights, root * np.sqrt(noise))
    return Posterior(equation, some, residuals, residuals / (1 - leverage).clip(1e-6))


def _inverse_root(precision: Floats) -> Floats:
    return solve_triangular(cholesky(precision), np.eye(len(precision)), lower=True).T


def _term(source: int, basis: Basis, amplitude: float, lengthscale: float) -> Term:
    """Features with a unit prior: the eigenfunctions of this edge's centred kernel."""
    centring = np.eye(basis.grid.size) - basis.mean
    if basis.kind == "categorical":
        return Term(source, amplitude * centring, levels=basis.grid.size)
    if basis.kind == "binary" or lengthscale > _STRAIGHT:
        return Term(source, np.array([[amplitude]]))
    kernel = centring @ toeplitz(slope_kernel(basis.lags, lengthscale)) @ centring.T
    variances, vectors = np.linalg.eigh(kernel)
    kept = np.flatnonzero(variances > 1e-10 * variances[-1])[-_MOST_FEATURES:]
    return Term(source, amplitude * vectors[:, kept] * np.sqrt(variances[kept]), basis.grid)
