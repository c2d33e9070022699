"""Stage 5: σ, ℓ and the noise on the final graph, with no penalty and no bound from knowledge."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from torch import Tensor

from nedag.arrays import Floats
from nedag.gp.basis import Basis
from nedag.gp.blocks import Fit
from nedag.gp.grid import LINEAR, SHORTEST
from nedag.learn.discrete import MOST_LEVELS
from nedag.learn.evidence import Judge
from nedag.learn.lagrangian import Optimum
from nedag.learn.problem import Problem
from nedag.learn.solver import solve

_LONGEST_CURVE = 2.0  # a longer ℓ inflates σ/ℓ on smooth curves
_MOST_OVER_SLOPE = 1.5
_CLEAR = 10.0  # nats; with less, the posterior curve is shrunk too far to go by
_STEPS = 200


@dataclass(frozen=True)
class Hyperparameters:
    """One variable's: σ/ℓ and ℓ for each parent, and the noise variance."""

    strengths: Floats
    lengthscales: Floats
    noise: float
    stopped_early: bool = False


def from_optimum(optimum: Optimum, target: int, parents: tuple[int, ...]) -> Hyperparameters:
    edges, noise = (list(parents), target), float(np.exp(optimum.log_noise[target]))
    return Hyperparameters(optimum.strength[edges], optimum.lengthscale[edges], noise)


def fit_strengths(
    problem: Problem, judge: Judge, target: int, parents: tuple[int, ...]
) -> Hyperparameters:
    """The closed form picks line or curve, and a start; L-BFGS-B takes it off the grid."""
    rows, count = problem.data.family_rows(target, parents), len(parents)
    regression = problem.data.regression(target, parents, rows, judge.width)
    start = judge.priors.fit(parents, regression, sweeps=2)
    likelihood = problem.likelihood({target: parents}, [rows], [regression], judge.width)
    line, level = start.lengthscales == LINEAR, np.log(start.noise)

    def objective(x: Tensor) -> Tensor:
        return likelihood(x[:count].exp(), x[count:-1], level + x[-1:])[0]

    def packed(strength: Floats | float, scale: Floats, noise: float) -> Floats:
        return np.append(np.log([np.broadcast_to(strength, count), scale]), noise)

    found = solve(
        objective,
        packed(start.amplitudes * np.sqrt(start.noise), start.lengthscales, 0.0),
        packed(1e-4, np.where(line, LINEAR, SHORTEST), -0.7),
        packed(_ceilings(regression.bases, start), np.where(line, LINEAR, _LONGEST_CURVE), 0.7),
        np.append(np.full(2 * count, 4.0), len(rows) / 2),
        _STEPS,
        tolerance=5e-3 / (len(rows) * max(1.0, abs(level + 1))),
    )
    strengths, lengthscales = np.exp(found.x[:-1]).reshape(2, count)
    noise = float(np.exp(level + found.x[-1]))
    lengthscales[line] = LINEAR
    return Hyperparameters(strengths, lengthscales, noise, found.out_of_steps)


def _ceilings(bases: Sequence[Basis], fit: Fit) -> Floats:
    """The largest σ/ℓ for each parent: it stands for a slope, so it must stay near the curve's.

    Left free, it follows the steepest stretch of a curve even where there are hardly any rows.
    """
    ceilings = np.full(len(bases), 100.0)
    for place, basis in enumerate(bases):
        if basis.kind == "numeric" and basis.rank >= MOST_LEVELS and fit.gains[place] > _CLEAR:
            curve = basis.table @ fit.weights[place, : basis.rank]
            slopes = np.gradient(curve, basis.grid.step)
            ceilings[place] = _MOST_OVER_SLOPE * np.sqrt(abs(basis.mean @ slopes**2))
    return ceilings
