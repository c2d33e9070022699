"""Whether an edge's curve rises, falls or turns."""

import numpy as np

from nedag.arrays import Floats
from nedag.dataset import VariableKind
from nedag.model.equation import Equation, Logit
from nedag.result import Shape

_ROWS = 100  # a shape needs no more than a rough average over the other parents


def quantiles(x: Floats, shares: Floats) -> Floats:
    """Of the values that were seen."""
    ordered = np.sort(x[~np.isnan(x)]) if not np.isnan(x).all() else np.zeros(1)
    return np.interp(shares * (len(ordered) - 1), np.arange(len(ordered)), ordered)


def shape_of(equation: Equation | Logit, sample: Floats, source: int, kind: VariableKind) -> Shape:
    """Non-monotone only if the turn back is both sizeable and beyond the curve's uncertainty."""
    if kind == "categorical" or (isinstance(equation, Logit) and len(equation.codes) > 2):
        return "categorical"
    x = quantiles(sample[:, source], np.linspace(0.02, 0.98, 49))
    if not x[0] < x[-1]:
        x = np.array([-1.0, 1.0])
    if isinstance(equation, Logit):
        x = np.unique(np.append(x[::6], x[-1]))
        mean, low, high = equation.effect(sample[:_ROWS], source, x, 1.0)[:, 1]
        error = (high - low) / 2
    else:
        mean, error = equation.effect(sample[: 3 * _ROWS], source, x)
    rise = (mean - np.minimum.accumulate(mean)).max()
    fall = (np.maximum.accumulate(mean) - mean).max()
    turn = min(rise, fall)
    if turn > 0.15 * max(rise, fall) and turn > 3 * np.median(error):
        return "non-monotone"
    return "rising" if rise >= fall else "falling"
