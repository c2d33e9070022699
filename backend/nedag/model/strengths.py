"""How strong an edge is: its fitted slope over the rows, and σ/ℓ held near that."""

import math

import numpy as np

from nedag.arrays import Floats
from nedag.model.basis import Basis
from nedag.model.data import Data
from nedag.model.equation import Equation, Logit
from nedag.model.posterior import Posterior
from nedag.model.terms import on_grid

_ABOUT_SLOPE = (0.5, 1.5)
STRONGEST = 10.0
_CLEAR = 10.0  # nats; with less, the posterior curve is shrunk too far to go by
_LEAST_STEP = 1e-3
_ROWS = 500


def held(strengths: Floats, slopes: Floats, evidence: Floats) -> Floats:
    """σ/ℓ stands for a slope, so that of a clear edge must stay near its curve's.

    Left free, it follows the steepest stretch of a curve even where there are hardly any rows, and
    it misses all that a parent does together with others.
    """
    low, high = np.multiply.outer(_ABOUT_SLOPE, slopes)
    return np.where(evidence > _CLEAR, strengths.clip(low, high), np.minimum(strengths, 2 * high))


def slopes_of(data: Data, posterior: Posterior) -> Floats:
    """The root-mean-square slope in each parent, over the rows and in standard deviations.

    Between a parent's values a curve is unknown, so a slope is the step to the next value. For a
    categorical parent it is the standard deviation of the effects of its levels. The target's
    levels, if any, count by their chances, in units of the deviation of their indicators.
    """
    equation = posterior.equation
    if isinstance(equation, Equation) and equation.design.joint is None:
        return np.array(
            [
                _additive_slope(
                    data.bases[term.source], on_grid(term, data.bases[term.source]) @ own
                )
                for term, own in zip(equation.design.terms, equation.split(), strict=False)
            ]
        )
    rows = data.values[posterior.rows[:_ROWS]]
    base, slopes, variance = _predicted(equation, rows), [], 1.0
    if isinstance(equation, Logit):
        variance = max(1 - (base.mean(axis=0) ** 2).sum(), 1e-9)
    for k in equation.design.sources:
        basis, seen = data.bases[k], ~np.isnan(rows[:, k])
        if basis.kind == "categorical":
            some = rows[: 10 * _ROWS // len(basis.values)]
            moved = np.tile(some, (len(basis.values), 1))
            moved[:, k] = np.repeat(basis.values, len(some))
            effects = _predicted(equation, moved).reshape(len(basis.values), -1)
            squares = basis.shares @ (effects - basis.shares @ effects) ** 2 / len(some)
        else:
            moved = rows[seen]
            steps = _steps(basis, moved[:, k])
            moved[:, k] += steps
            rises = _predicted(equation, moved) - base[seen]
            squares = (rises / steps[:, None]) ** 2 / max(len(moved), 1)
        slopes.append(np.sqrt(squares.sum() / variance))
    return np.array(slopes)


def _predicted(equation: Equation | Logit, rows: Floats) -> Floats:
    return (
        equation.chances(rows) if isinstance(equation, Logit) else equation.predict(rows)[:, None]
    )


def _additive_slope(basis: Basis, curve: Floats) -> float:
    def at(x: Floats) -> Floats:
        return basis.stencil(x).times(curve[:, None])[:, 0]

    effects = at(basis.values)
    if basis.kind == "categorical":
        return math.sqrt(basis.shares @ (effects - basis.shares @ effects) ** 2)
    steps = _steps(basis, basis.values)
    return math.sqrt(basis.shares @ ((at(basis.values + steps) - effects) / steps) ** 2)


def _steps(basis: Basis, x: Floats) -> Floats:
    """From each x to the next of the variable's values, and from the last to the one before."""
    above = np.searchsorted(basis.values, x, side="right")
    steps = basis.values[np.where(above < len(basis.values), above, -2)] - x
    return np.where(np.abs(steps) < _LEAST_STEP, _LEAST_STEP, steps)
