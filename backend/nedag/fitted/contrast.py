"""An edge's direct effect in the table's units. Its sentence and its table row both say this."""

from itertools import pairwise

import numpy as np

from nedag.arrays import Floats
from nedag.fitted.answers import Z95, Contrast, Stretch
from nedag.fitted.column import Column
from nedag.fitted.shape import profile, turns, usual_values
from nedag.fitted.state import State
from nedag.look import apart, fold, number, percents
from nedag.model.equation import Equation, Logit, sensitivity

_ROWS = 400


def contrast(state: State, source: int, target: int) -> Contrast:
    """Over the cause's usual values, cut where the curve turns.

    A category goes from its lowest level to its highest. The target's other causes keep the values
    that the rows have.
    """
    equation, cause, effect = state.equations[target], state.columns[source], state.columns[target]
    levels = np.arange(float(cause.variable.level_count))
    x = levels if len(levels) else usual_values(state.sample[:, source], cause.tried)
    curves, errors = profile(equation, state.sample, source, x)
    level = int(np.ptp(curves, axis=1).argmax()) if effect.variable.level_count else -1
    curve = curves[level]
    if len(levels):
        stops = x[[curve.argmin(), curve.argmax()]]
    else:
        stops = x[[0, *turns(curve, errors[level]), -1]]
    means, slopes = (a[:, level] for a in _means(equation, state.sample[:_ROWS], source, stops))
    if effect.variable.kind == "binary" and isinstance(equation, Equation):  # as 0.1 stored it
        span = effect.high - effect.low
        means, slopes = (means - effect.low) / span, slopes / span

    stretches, moves = [], []
    for one, other in pairwise(range(len(stops))):
        error = np.linalg.norm(slopes[other] - slopes[one])
        change = means[other] - means[one] + Z95 * error * np.array([0, -1, 1])
        estimate, low, high = _in_table(effect, change)
        start, end = _named(cause, stops[one], stops[other])
        stretches.append(
            Stretch(
                start=start,
                end=end,
                rises=bool(change[0] >= 0),
                estimate=estimate,
                low=low,
                high=high,
            )
        )
        moves.append(_move(effect, means[one], means[other], estimate))
    unit = "" if cause.variable.levels else cause.variable.unit
    whole = f"{stretches[0].start} to {stretches[-1].end} {unit}".strip()

    what = effect.variable.title
    if effect.variable.kind != "numeric":
        what = f"the {effect.chance_of(level)}"
    ways = [f"{move} until {s.end}, then" for move, s in zip(moves[:-1], stretches, strict=False)]
    course = " ".join([*ways, moves[-1]])
    text = f"as {cause.variable.title} goes from {whole}, {what} {course}."
    if len(levels) > 2:
        text += " No two levels differ more."
    alone = len(state.parents(target)) == 1
    if equation.design.joint is not None:
        text += " Its causes act together, so the effect depends on the others."
    held = "On average" if alone or equation.design.joint else "With its other causes held fixed"
    measure, sentence = _measure(effect, level), f"{held}, {text}"
    return Contrast(stretches=stretches, unit=unit, measure=measure, sentence=sentence)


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
            means.append(equation.intercept + slopes[-1] @ equation.weights)
    return np.array(means), np.array(slopes) @ equation.root


def _named(cause: Column, start: float, end: float) -> tuple[str, str]:
    if levels := cause.variable.levels:
        return levels[round(cause.in_units(start))], levels[round(cause.in_units(end))]
    return apart(cause.in_table(start), cause.in_table(end))


def _in_table(effect: Column, change: Floats) -> Floats:
    """A change in a chance or a standardised mean, in what `_measure` names."""
    if effect.variable.kind != "numeric":
        return 100 * change.clip(-1, 1)
    return np.exp(effect.scale * change) if effect.variable.transform else effect.scale * change


def _measure(effect: Column, level: int) -> str:
    variable = effect.variable
    if variable.kind != "numeric":
        return f"points of the {effect.chance_of(level)}"
    if variable.transform:
        return "fold" if variable.transform == "log" else f"fold in 1 + {variable.title}"
    return variable.unit or "levels" * bool(variable.levels)


def _move(effect: Column, start: float, end: float, estimate: float) -> str:
    """What the effect does over one stretch, from a chance or a standardised mean to another."""
    verb = "rises" if end >= start else "falls"
    if effect.variable.kind != "numeric":
        return "{} from about {} to {}".format(verb, *percents(start, end))
    if effect.variable.transform == "log1p":
        typical = apart(effect.in_table(start), effect.in_table(end))
        return "{} from typically {} to {} {}".format(verb, *typical, effect.variable.unit).strip()
    if effect.variable.transform:
        ratio = f" (a ratio of {number(estimate)})" if end < start else ""
        return f"{verb} about {fold(max(estimate, 1 / estimate))}{ratio}"
    return f"{verb} by about {number(abs(estimate))} {_measure(effect, 0)}".strip()
