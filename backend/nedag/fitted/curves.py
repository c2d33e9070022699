"""An edge's effect curve, its shape, and a sentence about it."""

import numpy as np

from nedag.arrays import Floats
from nedag.dataset import VariableKind
from nedag.fitted.answers import Curve
from nedag.fitted.equation import Equation
from nedag.fitted.state import Column, State
from nedag.result import Shape

Z95 = 1.96
POINTS = 1000


def shape_of(equation: Equation, sample: Floats, source: int, kind: VariableKind) -> Shape:
    """Non-monotone only if the turn back is both sizeable and beyond the curve's uncertainty."""
    if kind == "categorical":
        return "categorical"
    x = np.nanquantile(sample[:, source], np.linspace(0.02, 0.98, 49))
    if not x[0] < x[-1]:
        x = np.array([-1.0, 1.0])
    mean, error = equation.effect(sample, source, x)
    rise = (mean - np.minimum.accumulate(mean)).max()
    fall = (np.maximum.accumulate(mean) - mean).max()
    if min(rise, fall) > max(0.15 * max(rise, fall), 3 * np.median(error)):
        return "non-monotone"
    return "rising" if rise >= fall else "falling"


def curve(state: State, source: int, target: int) -> Curve:
    equation, cause, effect = state.equations[target], state.columns[source], state.columns[target]
    kind = cause.variable.kind
    counts = {"numeric": 80, "binary": 2, "categorical": cause.variable.level_count}
    x = np.linspace(cause.low, cause.high, counts[kind])
    mean, error = equation.effect(state.sample, source, x) * np.array(effect.scale)
    shown = ~np.isnan(state.residuals[:, target] + state.sample[:, source])
    points = state.sample[shown, source][:POINTS]
    partial = equation.effect(state.sample, source, points)[0]
    partial += state.residuals[shown, target][:POINTS]
    shape = shape_of(equation, state.sample, source, kind)
    return Curve(
        source=cause.variable.name,
        target=effect.variable.name,
        x_label=cause.label,
        y_label=f"Effect on {effect.label}",
        x=_shown(cause, x),
        mean=mean.tolist(),
        low=(mean - Z95 * error).tolist(),
        high=(mean + Z95 * error).tolist(),
        levels=list(cause.variable.levels) if kind != "numeric" else [],
        points_x=_shown(cause, points),
        points_y=(partial * effect.scale).tolist(),
        meaning=_meaning(state, source, target, shape, x, mean),
    )


def _shown(column: Column, x: Floats) -> list[float]:
    values = column.in_units(x)
    return (values.round() + 0.0 if column.variable.levels else values).tolist()


def _short(value: float, scale: float = 0.0) -> str:
    """To about three digits of `scale`, or else of the value itself."""
    decimals = 2 - int(np.floor(np.log10(scale or abs(value) or 1.0)))
    return f"{round(value, decimals) + 0.0:,.10g}"


def _meaning(state: State, source: int, target: int, shape: Shape, x: Floats, y: Floats) -> str:
    cause, effect = state.columns[source], state.columns[target]
    what, levels = effect.label, cause.variable.levels
    if effect.variable.kind == "binary" and effect.variable.levels:
        what = f"the chance that {what} is {effect.variable.levels[1]}"
    if shape == "categorical":
        text = (
            f"{what} is about {_short(np.ptp(y))} higher where {cause.label} is "
            f"{levels[y.argmax()]} than where it is {levels[y.argmin()]}"
        )
    else:
        if cause.variable.kind == "numeric":
            low, high = np.nanquantile(state.sample[:, source], [0.05, 0.95])
            inner = np.linspace(low, high, 50) if low < high else x
            x, y = inner, np.interp(inner, x, y)
        named = levels and cause.variable.kind == "binary"
        ends = levels if named else [_short(v, cause.scale) for v in cause.in_units(x[[0, -1]])]
        if shape == "non-monotone":
            change = f"both rises and falls, over a span of about {_short(np.ptp(y))}"
        else:
            change = f"{'rises' if y[-1] >= y[0] else 'falls'} by about {_short(abs(y[-1] - y[0]))}"
        text = f"as {cause.label} goes from {ends[0]} to {ends[1]}, {what} {change}"
    if state.equations[target].design.joint is not None:
        return f"On average, {text}. Its causes act together, so the effect depends on the others."
    held = "With its other causes held fixed" if len(state.parents(target)) > 1 else "On average"
    return f"{held}, {text}."
