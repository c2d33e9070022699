"""An edge's direct effect over a stated range, with its interval, for a table in a paper."""

import numpy as np

from nedag.arrays import Floats
from nedag.fitted.answers import Contrast
from nedag.fitted.curves import Z95
from nedag.fitted.state import State
from nedag.look import number
from nedag.model.equation import Equation, Logit
from nedag.model.logit import sensitivity

_ROWS = 400


def contrast(state: State, source: int, target: int) -> Contrast:
    """From the first quartile to the third, or between the two levels that differ most.

    The target's other causes keep the values that the rows have.
    """
    equation, cause, effect = state.equations[target], state.columns[source], state.columns[target]
    x = _values(state, source)
    means, slopes = _means(equation, state.sample[:_ROWS], source, x)
    level = int(np.ptp(means, axis=0).argmax()) if effect.variable.level_count else -1
    first, last = (0, 1) if len(x) == 2 else (means[:, level].argmin(), means[:, level].argmax())
    change = means[last, level] - means[first, level]
    error = np.linalg.norm(slopes[last, level] - slopes[first, level])
    ends, measure = change + Z95 * error * np.array([0, -1, 1]), effect.variable.unit
    if isinstance(equation, Logit):
        ends, measure = 100 * ends.clip(-1, 1), f"points of the {effect.chance_of(level)}"
    elif effect.variable.transform:
        plus = "" if effect.variable.transform == "log" else f" in 1 + {effect.variable.title}"
        ends, measure = np.exp(effect.scale * ends), f"fold{plus}"
    else:
        ends = effect.scale * ends
    names = cause.level_names if cause.variable.kind != "numeric" else []
    start, end = (
        names[at] if names else number(float(f"{cause.in_table(x[at]):.5g}"))
        for at in (first, last)
    )
    span = f"{start} to {end} {cause.variable.unit}".strip()
    return Contrast(range=span, estimate=ends[0], low=ends[1], high=ends[2], measure=measure)


def _values(state: State, source: int) -> Floats:
    column = state.columns[source]
    if column.variable.level_count:
        return np.arange(float(column.variable.level_count))
    x = np.nanquantile(state.sample[:, source], [0.25, 0.75], method="nearest")
    return x if x[0] < x[1] else np.array([column.low, column.high])


def _means(
    equation: Equation | Logit, rows: Floats, source: int, x: Floats
) -> tuple[Floats, Floats]:
    """Mean outputs at each x, (x, outputs), and their slopes in independent errors."""
    parents, means, slopes = rows[:, equation.design.sources], [], []
    for value in x:
        parents[:, equation.design.sources.index(source)] = value
        features = equation.design.features(parents)
        if isinstance(equation, Logit):
            chances, sizes = equation.chances_at(features), np.full(len(rows), 1 / len(rows))
            means.append(chances.mean(axis=0))
            slopes.append(sensitivity(features, equation.contrasts, chances, sizes))
        else:
            slopes.append(features.mean(axis=0, keepdims=True))
            means.append(slopes[-1] @ equation.weights)
    return np.array(means), np.array(slopes) @ equation.root
