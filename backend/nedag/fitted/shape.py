"""The range over which an edge is described, and whether its curve rises, falls or turns there."""

from collections.abc import Sequence

import numpy as np

from nedag.arrays import Floats
from nedag.dataset import VariableKind
from nedag.model.equation import Equation, Logit
from nedag.result import Shape

_ROWS = 100  # a shape needs no more than a rough average over the other parents
_SIZEABLE = 0.15  # of the curve's whole span


def quantiles(x: Floats, shares: Floats) -> Floats:
    """Of the values that were seen."""
    ordered = np.sort(x[~np.isnan(x)]) if not np.isnan(x).all() else np.zeros(1)
    return np.interp(shares * (len(ordered) - 1), np.arange(len(ordered)), ordered)


def usual_values(x: Floats, tried: Sequence[float] = ()) -> Floats:
    """Values that were seen, from the 5th to the 95th percentile, or all if those are equal.

    They reach out to those that experiments `tried`, such as a knockout, however rare.
    """
    seen = x[~np.isnan(x)]
    if len(np.unique(seen)) < 2:
        return np.array([-1.0, 1.0])
    inner = np.unique(np.quantile(seen, np.linspace(0.05, 0.95, 19), method="nearest"))
    inner = np.union1d(inner, [value for value in tried if not inner[0] <= value <= inner[-1]])
    return inner if len(inner) > 1 else np.array([seen.min(), seen.max()])


def profile(
    equation: Equation | Logit, sample: Floats, source: int, x: Floats
) -> tuple[Floats, Floats]:
    """The curve at x and its standard error, both (levels, x). A number has one row."""
    if isinstance(equation, Logit):
        mean, low, high = equation.effect(sample[:_ROWS], source, x, 1.0)
        return mean, (high - low) / 2
    mean, error = equation.effect(sample[: 3 * _ROWS], source, x)
    return mean[None], error[None]


def turns(mean: Floats, error: Floats) -> list[int]:
    """The places where a curve turns back, both sizeably and beyond its uncertainty."""
    rise, fall = mean - np.minimum.accumulate(mean), np.maximum.accumulate(mean) - mean
    back, forth = (fall, mean) if rise.max() >= fall.max() else (rise, -mean)
    least = _SIZEABLE * np.ptp(mean)
    if back.max() <= max(least, 3 * np.median(error)):
        return []
    end = int(back.argmax())
    start = int(forth[:end].argmax())
    before, after = abs(mean[start] - mean[0]), abs(mean[-1] - mean[end])
    return [start] * bool(before > least) + [end] * bool(after > least)


def shape_of(
    equation: Equation | Logit,
    sample: Floats,
    source: int,
    kind: VariableKind,
    tried: Sequence[float] = (),
) -> Shape:
    """Over the source's usual values."""
    if kind == "categorical" or (isinstance(equation, Logit) and len(equation.codes) > 2):
        return "categorical"
    means, errors = profile(equation, sample, source, usual_values(sample[:, source], tried))
    if turns(means[-1], errors[-1]):
        return "non-monotone"
    return "rising" if means[-1, -1] >= means[-1, 0] else "falling"
