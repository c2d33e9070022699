"""A family's posterior curves, and how well they fit."""

from dataclasses import dataclass

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.model.additive import LEAST_NOISE
from nedag.model.data import Data
from nedag.model.equation import Design, Equation, Logit
from nedag.model.roots import inverse_root
from nedag.model.sums import centred
from nedag.model.terms import on_grid
from nedag.model.weigh import JOINT_ROWS, gram_of

SAMPLE_ROWS = 2000


@dataclass(frozen=True)
class Posterior:
    """`rows` are the first of the fitted rows, and `residuals` theirs.

    A categorical variable has no residual, so its level stands there. `noise` is the variance left,
    and `r2_held_out` judges each row by a fit that leaves it out.
    """

    equation: Equation | Logit
    rows: Ints
    residuals: Floats
    noise: float
    r2: float
    r2_held_out: float


def posterior(data: Data, target: int, design: Design, rows: Ints) -> Posterior:
    """For a numeric target. The design's amplitudes are in noise deviations."""
    parents, some = tuple(design.sources), rows[:SAMPLE_ROWS]
    tables = [on_grid(term, data.bases[term.source]) for term in design.terms]

    def features(own: Ints) -> Floats:
        blocks = [data.values[own, target, None]]
        for k, table in zip(parents, tables, strict=True):
            blocks.append(data.bases[k].stencil(data.values[own, k]).times(table))
        if design.joint is not None and design.joint_root is not None:
            blocks.append(design.joint.features(data.points(own, parents)) @ design.joint_root)
        return np.hstack(blocks)

    if design.joint is None and len(rows) > len(some):
        sample, (gram, mean) = features(some), gram_of(data, target, parents, tables, rows)
    else:
        rows = rows[:JOINT_ROWS]
        sample = features(rows)
        sample, (gram, mean) = sample[: len(some)], centred(sample)
    root = inverse_root(gram[1:, 1:] + np.eye(len(gram) - 1))
    weights = root @ (root.T @ gram[1:, 0])
    total = gram[0, 0] + 1e-12
    left = max(total - weights @ gram[1:, 0], 0.0)
    noise = (left + LEAST_NOISE * total) / (len(rows) - 1)
    sample -= mean
    residuals, whitened = sample[:, 0] - sample[:, 1:] @ weights, sample[:, 1:] @ root
    leverage = np.einsum("ij,ij->i", whitened, whitened) + 1 / len(rows)
    held_out = residuals / (1 - leverage).clip(1e-6)
    unexplained = max(left - weights @ weights, 0.0) / total
    inflation = (held_out @ held_out) / max(residuals @ residuals, 1e-300)
    equation = Equation(design, mean[0] - mean[1:] @ weights, weights, root * np.sqrt(noise))
    return Posterior(equation, some, residuals, noise, 1 - unexplained, 1 - unexplained * inflation)
