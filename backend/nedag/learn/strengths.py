"""Stage 5: σ, ℓ and the noise on the final graph, with no penalty and no bound from knowledge."""

from dataclasses import dataclass

import numpy as np
from torch import Tensor

from nedag.arrays import Floats
from nedag.gp.grid import LINEAR, SHORTEST
from nedag.learn.constraints import Parents
from nedag.learn.evidence import Judge
from nedag.learn.lagrangian import Optimum
from nedag.learn.problem import Problem
from nedag.learn.solver import solve
from nedag.notices import Notice, listed

_LONGEST_CURVE = 2.0  # a longer ℓ inflates σ/ℓ on smooth curves
_STEPS = 200


@dataclass(frozen=True)
class Hyperparameters:
    """One variable's: σ/ℓ and ℓ for each parent, and the noise variance."""

    strengths: Floats
    lengthscales: Floats
    noise: float


def from_optimum(optimum: Optimum, parents: Parents) -> dict[int, Hyperparameters]:
    return {
        j: Hyperparameters(
            optimum.strength[list(own), j],
            optimum.lengthscale[list(own), j],
            float(np.exp(optimum.log_noise[j])),
        )
        for j, own in enumerate(parents)
        if own
    }


def fit_strengths(problem: Problem, judge: Judge, parents: Parents) -> dict[int, Hyperparameters]:
    fitted, unfinished = {}, []
    for target, own in enumerate(parents):
        if own:
            fitted[target], out_of_steps = _fit_family(problem, judge, target, own)
            unfinished += [problem.data.names[target]] * out_of_steps
    if unfinished:
        message = (
            f"Fitting stopped early for {listed(unfinished)}, so the strengths of the edges "
            "that point there are approximate."
        )
        problem.notices.append(
            Notice(code="stopped_early", level="warning", message=message, columns=unfinished)
        )
    return fitted


def _fit_family(
    problem: Problem, judge: Judge, target: int, parents: tuple[int, ...]
) -> tuple[Hyperparameters, bool]:
    """The closed form picks line or curve, and a start; L-BFGS-B takes it off the grid."""
    rows, count = problem.data.family_rows(target, parents), len(parents)
    regression = problem.data.regression(target, parents, rows, judge.width)
    start = judge.priors.fit(parents, regression, sweeps=2)
    likelihood = problem.likelihood({target: parents}, [rows], [regression], judge.width)
    line, level = start.lengthscales == LINEAR, np.log(start.noise)
    # The log noise is stretched so that the loss curves about equally in every parameter.
    stretch = np.sqrt(len(rows) / 8)

    def objective(x: Tensor) -> Tensor:
        return likelihood(x[:count].exp(), x[count:-1], level + x[-1:] / stretch)[0]

    def packed(strength: Floats | float, scale: Floats, noise: float) -> Floats:
        return np.append(np.log([np.broadcast_to(strength, count), scale]), noise * stretch)

    found = solve(
        objective,
        packed(start.amplitudes * np.sqrt(start.noise), start.lengthscales, 0.0),
        packed(1e-4, np.where(line, LINEAR, SHORTEST), -0.7),
        packed(100.0, np.where(line, LINEAR, _LONGEST_CURVE), 0.7),
        _STEPS,
        tolerance=1e-3 / (len(rows) * max(1.0, abs(level + 1))),
    )
    strengths, lengthscales = np.exp(found.x[:-1]).reshape(2, count)
    noise = float(np.exp(level + found.x[-1] / stretch))
    return Hyperparameters(
        strengths, np.where(line, LINEAR, lengthscales), noise
    ), found.out_of_steps
