"""What is plotted of a family: an edge's curve, and a variable's residuals."""

from typing import Any

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.fitted.answers import Z95, Curve, Outcome, Residuals
from nedag.fitted.column import Column
from nedag.fitted.contrast import contrast
from nedag.fitted.shape import quantiles
from nedag.fitted.state import State
from nedag.model.equation import Equation, Logit

POINTS = 1000
MOST_OUTCOMES = 8
_AVERAGED_ROWS = 400
_BINS = 15


def curve(state: State, source: int, target: int) -> Curve:
    equation, cause = state.equations[target], state.columns[source]
    x = np.linspace(cause.low, cause.high, 2 if cause.variable.kind == "binary" else 80)
    if cause.variable.levels:  # nothing lies between levels, even ordered ones
        x = (np.arange(len(cause.variable.levels)) - cause.centre) / cause.scale
    rows = np.flatnonzero(~np.isnan(state.sample[:, source] + state.residuals[:, target]))
    found = Curve(
        source=cause.variable.name,
        target=state.names[target],
        x_label=cause.label,
        x=_along(cause, x),
        levels=list(cause.variable.levels),
        meaning=contrast(state, source, target).sentence,
        **_chances(state, equation, source, target, x, rows)
        if isinstance(equation, Logit)
        else _effect(state, equation, source, target, x, rows[:POINTS]),
    )
    found.shown = _in_table_units(found, cause, state.columns[target])
    return found


def _along(column: Column, x: Floats) -> list[float]:
    values = column.in_units(x)
    return (values.round() + 0.0 if column.variable.levels else values).tolist()


def _effect(
    state: State, equation: Equation, source: int, target: int, x: Floats, rows: Ints
) -> dict[str, Any]:
    effect, points = state.columns[target], state.sample[rows, source]
    mean, error = equation.effect(state.sample, source, x) * np.array(effect.scale)
    partial = equation.effect(state.sample, source, points)[0] + state.residuals[rows, target]
    found = {
        "y_label": f"Effect on {effect.label}",
        "mean": mean.tolist(),
        "low": (mean - Z95 * error).tolist(),
        "high": (mean + Z95 * error).tolist(),
        "points_x": _along(state.columns[source], points),
        "points_y": (partial * effect.scale).tolist(),
    }
    contexts = [k for k, c in enumerate(state.columns) if c.variable.context and c.level_names]
    if contexts:
        k = min(contexts, key=lambda k: len(state.columns[k].level_names))
        context, own = state.columns[k], state.sample[rows, k]
        groups = own if context.variable.level_count else np.sign(own).clip(0)
        found["group_label"], found["groups"] = context.variable.title, context.level_names
        found["points_group"] = np.nan_to_num(groups, nan=-1).astype(int).tolist()
    return found


def _chances(
    state: State, choice: Logit, source: int, target: int, x: Floats, rows: Ints
) -> dict[str, Any]:
    """A point is the curve at a bin of rows, plus what their share of the level exceeds the fit."""
    cause, effect, sample = state.columns[source], state.columns[target], state.sample[rows]
    bands = choice.effect(state.sample[:_AVERAGED_ROWS], source, x, Z95)
    ranked = np.argsort(-np.ptp(bands[0], axis=1), kind="stable")[:MOST_OUTCOMES]
    level = int(ranked[0]) if effect.variable.level_count else 1
    excess = (choice.levels(sample[:, target]) - choice.chances(sample))[:, level]
    own, cuts = sample[:, source], (x[1:] + x[:-1]) / 2
    if cause.variable.kind == "numeric" and not cause.variable.levels:
        cuts = quantiles(own, np.linspace(0, 1, min(_BINS, 2 + len(own) // 20) + 1)[1:-1])
    _, bins, sizes = np.unique(np.searchsorted(cuts, own), return_inverse=True, return_counts=True)
    shares = np.bincount(bins, np.interp(own, x, bands[0, level]) + excess) / sizes

    def lines(level: int) -> dict[str, Any]:
        found = dict(zip(("mean", "low", "high"), bands[:, level].tolist(), strict=True))
        return found | {"level": effect.level_names[level]}

    several = effect.variable.level_count > 2
    return lines(level) | {
        "y_label": f"Chance of each {effect.label}"
        if several
        else f"C{effect.chance_of(level)[1:]}",
        "points_x": _along(cause, np.bincount(bins, own) / sizes),
        "points_y": shares.clip(0, 1).tolist(),
        "scale": "probability",
        "baseline": None,
        "outcomes": [Outcome(**lines(other)) for other in sorted(ranked)] if several else [],
    }


def _in_table_units(found: Curve, cause: Column, effect: Column) -> Curve | None:
    """A logged target's effect is a fold change. With 1 added before, it is a typical value."""
    changes: dict[str, Any] = {}
    if cause.variable.transform:
        for key in ("x", "points_x"):
            changes[key] = cause.in_table(
                (np.array(getattr(found, key)) - cause.centre) / cause.scale
            ).tolist()
        changes |= {"x_label": cause.caption, "x_log": cause.variable.transform == "log"}
    if found.scale == "effect" and effect.variable.transform:
        plain = effect.variable.transform == "log"
        for key in ("mean", "low", "high", "points_y"):
            logs = np.array(getattr(found, key))
            changes[key] = (np.exp(logs) if plain else np.expm1(effect.centre + logs)).tolist()
        changes |= {
            "y_label": f"Fold change in {effect.variable.title}"
            if plain
            else f"Typical {effect.caption}",
            "scale": "fold" if plain else "value",
            "baseline": 1.0 if plain else effect.in_table(0.0),
            "y_log": plain,
        }
    return found.model_copy(update=changes) if changes else None


def residuals(state: State, target: int) -> Residuals:
    """A logged variable's are also shown as ratios, and a yes/no one's in probability."""
    column, name = state.columns[target], state.names[target]
    if column.variable.kind == "categorical":
        return Residuals(variable=name, fitted=[], residuals=[])
    rows = np.flatnonzero(~np.isnan(state.residuals[:, target]))[:POINTS]
    errors = state.residuals[rows, target]
    fitted = state.sample[rows, target] - errors
    found = Residuals(
        variable=name,
        fitted=column.in_units(fitted).tolist(),
        residuals=(column.scale * errors).tolist(),
        x_label=f"Fitted {column.label}",
        y_label="Observed − fitted",
    )
    if column.variable.kind == "binary":
        span = column.high - column.low or 1.0
        found.shown = Residuals(
            variable=name,
            fitted=((fitted - column.low) / span).tolist(),
            residuals=(errors / span).tolist(),
            x_label=f"Fitted {column.chance_of(1)}",
            y_label="Outcome (0 or 1) − fitted chance",
        )
    elif column.variable.transform:
        plain = column.variable.transform == "log"
        found.shown = Residuals(
            variable=name,
            fitted=column.in_table(fitted).tolist(),
            residuals=np.exp(found.residuals).tolist(),
            x_label=f"Fitted {column.caption}",
            y_label="Observed ÷ fitted" if plain else "(1 + observed) ÷ (1 + fitted)",
            baseline=1.0,
            x_log=plain,
            y_log=True,
        )
    return found
