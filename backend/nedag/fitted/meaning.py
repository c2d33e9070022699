"""A sentence about an edge's curve, in the table's own units."""

from collections.abc import Sequence

import numpy as np

from nedag.arrays import Floats
from nedag.fitted.column import Column
from nedag.fitted.shape import quantiles, shape_of
from nedag.fitted.state import State
from nedag.look import apart, fold, number, percents
from nedag.model.equation import Logit


def meaning(state: State, source: int, target: int, level: int, x: Floats, y: Floats) -> str:
    """`y` is the curve at the standardised `x`: an effect, or the chance of a `level`."""
    equation, cause, effect = state.equations[target], state.columns[source], state.columns[target]
    kind, name, chances = cause.variable.kind, cause.variable.name, isinstance(equation, Logit)
    what = effect.variable.name
    if effect.variable.kind != "numeric":
        what = f"the {effect.chance_of(level)}"
    if effect.variable.kind == "binary" and not chances:
        y = y / (effect.scale * (effect.high - effect.low))
    if kind == "categorical":
        ends: Sequence[str] = [cause.level_names[place] for place in (y.argmin(), y.argmax())]
        start, end, turns = y.min(), y.max(), False
    else:
        if kind == "numeric":
            low, high = quantiles(state.sample[:, source], np.array([0.05, 0.95]))
            inner = np.linspace(low, high, 50) if low < high else x
            x, y = inner, np.interp(inner, x, y)
        ends = cause.level_names if kind == "binary" else _ends(cause, x[0], x[-1])
        shape = shape_of(equation, state.sample, source, kind)
        turns = shape == "non-monotone"
        if shape == "categorical":
            turns = np.ptp(y) > 1.3 * abs(y[-1] - y[0])
        start, end = (y.min(), y.max()) if turns else (y[0], y[-1])
    change = _change(effect, chances, start, end, turns)
    text = f"as {name} goes from {ends[0]} to {ends[1]}, {what} {change}"
    if kind == "categorical":
        text += ". No two levels differ more"
    if equation.design.joint is not None:
        return f"On average, {text}. Its causes act together, so the effect depends on the others."
    held = "With its other causes held fixed" if len(state.parents(target)) > 1 else "On average"
    return f"{held}, {text}."


def _ends(cause: Column, low: float, high: float) -> tuple[str, str]:
    if levels := cause.variable.levels:
        return levels[round(cause.in_units(low))], levels[round(cause.in_units(high))]
    return apart(cause.in_table(low), cause.in_table(high))


def _change(effect: Column, chances: bool, start: float, end: float, turns: bool) -> str:
    verb = "both rises and falls," if turns else "rises" if end >= start else "falls"
    if chances or effect.variable.transform == "log1p":
        first, last = (
            percents(start, end)
            if chances
            else apart(*np.expm1(effect.centre + np.array([start, end])))
        )
        about = "about" if chances else "typically"
        return (
            f"{verb} between {about} {first} and {last}"
            if turns
            else f"{verb} from {about} {first} to {last}"
        )
    if effect.variable.transform:
        size = fold(np.exp(abs(end - start)))
        return f"{verb} over a span of about {size}" if turns else f"{verb} about {size}"
    return f"{verb} {'over a span of' if turns else 'by'} about {number(abs(end - start))}"
