"""Set one variable, and follow the change downstream through the fitted curves."""

from collections.abc import Callable

import networkx as nx
import numpy as np

from nedag.arrays import Floats
from nedag.errors import NedagError
from nedag.fitted.answers import Effect, Range, WhatIf
from nedag.fitted.curves import Z95
from nedag.fitted.state import Column, State
from nedag.notices import listed

_DRAWS = 60
_ROWS_A_DRAW = 300
_FORWARD: dict[str | None, Callable[[float], float]] = {
    None: float,
    "log": np.log,
    "log1p": np.log1p,
}
_BACK: dict[str | None, Callable[[float], float]] = {None: float, "log": np.exp, "log1p": np.expm1}


def range_of(column: Column) -> Range:
    back = _BACK[column.variable.transform]
    low, high, mean = (
        _tidy(back(column.in_units(z)), column) for z in (column.low, column.high, 0)
    )
    name, levels = column.variable.name, list(column.variable.levels)
    return Range(variable=name, low=low, high=high, mean=mean, levels=levels)


def _tidy(value: float, column: Column) -> float:
    """Without the digits that standardising left behind."""
    if column.variable.transform:
        return round(float(f"{value:.5g}"), 12 if column.variable.transform == "log" else 5)
    return round(value, 5 - int(np.ceil(np.log10(column.scale)))) + 0.0


def what_if(state: State, variable: int, value: float | str) -> WhatIf:
    """Each row keeps its own noise, so the change is the same rows' before and after."""
    graph = nx.DiGraph((k, j) for j in state.equations for k in state.parents(j))
    graph.add_nodes_from(range(len(state.columns)))
    order, reached = list(nx.topological_sort(graph)), nx.descendants(graph, variable)
    downstream = [j for j in order if j in reached]
    column, rng = state.columns[variable], np.random.default_rng(0)
    z = _standardised(column, value)
    before = _whole_rows(state, order, rng)
    after = _propagate(state, before, variable, z, downstream, None)
    changes = (after - before).mean(axis=0)
    draws = []
    for _ in range(_DRAWS):
        rows = before[:_ROWS_A_DRAW]
        draws.append(_propagate(state, rows, variable, z, downstream, rng).mean(axis=0))
    errors = np.sqrt(np.var(draws, axis=0, ddof=1) + (after - before).var(axis=0) / len(before))
    effects = []
    for j in downstream:
        own, mean = state.columns[j], before[:, j].mean()
        effects.append(
            Effect(
                variable=own.variable.name,
                label=own.label,
                before=own.in_units(mean),
                after=own.in_units(mean + changes[j]),
                change=own.scale * changes[j],
                low=own.scale * (changes[j] - Z95 * errors[j]),
                high=own.scale * (changes[j] + Z95 * errors[j]),
                warnings=_path_warnings(state, graph, reached | {variable}, j, after),
            )
        )
    warnings = _warnings(state, variable, z, bool(effects))
    return WhatIf(variable=column.variable.name, value=value, effects=effects, warnings=warnings)


def _standardised(column: Column, value: float | str) -> float:
    name, levels, transform = (
        column.variable.name,
        column.variable.levels,
        column.variable.transform,
    )
    label = value if isinstance(value, str) else f"{value:.15g}"
    if label in levels:
        return (levels.index(label) - column.centre) / column.scale
    try:
        with np.errstate(all="ignore"):
            z = (_FORWARD[transform](float(value)) - column.centre) / column.scale
    except (ValueError, OverflowError):
        z = np.nan
    if column.variable.kind == "categorical" or (levels and np.isnan(z)):
        raise NedagError("bad_value", f"{name} has no level {value}. Choose from {listed(levels)}.")
    if not abs(z) < 1e6:
        seen = range_of(column)
        raise NedagError(
            "bad_value",
            f"{name} cannot be set to {value}. Give a number near those observed, which run "
            f"from {seen.low:.4g} to {seen.high:.4g}.",
        )
    return z


def _whole_rows(state: State, order: list[int], rng: np.random.Generator) -> Floats:
    """The sample with no experiment and no gap: those cells borrow another row's noise."""
    rows = np.zeros_like(state.sample)
    for j in order:
        noise = state.residuals[:, j].copy()
        gaps = np.isnan(noise)
        noise[gaps] = 0.0 if gaps.all() else rng.choice(noise[~gaps], gaps.sum())
        rows[:, j] = noise + (state.equations[j].predict(rows) if j in state.equations else 0)
    return rows


def _propagate(
    state: State,
    before: Floats,
    variable: int,
    z: float,
    downstream: list[int],
    rng: np.random.Generator | None,
) -> Floats:
    """With `rng` the curves are drawn from the posterior; without, they are its mean."""
    after = before.copy()
    after[:, variable] = z
    for j in downstream:
        equation = state.equations[j]
        design, weights = equation.design, equation.weights
        if rng is not None:
            weights = weights + equation.root @ rng.standard_normal(len(weights))
        was, now = (design.features(rows[:, design.sources]) @ weights for rows in (before, after))
        if state.columns[j].variable.kind == "binary":
            ends = np.array([state.columns[j].low, state.columns[j].high]) - equation.intercept
            was, now = was.clip(*ends), now.clip(*ends)
        after[:, j] += now - was
    return after


def _warnings(state: State, variable: int, z: float, has_effects: bool) -> list[str]:
    column, names, warnings = state.columns[variable], state.names, []
    if not column.low - 1e-3 <= z <= column.high + 1e-3:
        seen = range_of(column)
        warnings.append(
            f"This value is outside the observed range of {names[variable]} ({seen.low:.4g} to "
            f"{seen.high:.4g}). The data say nothing there: straight effects were continued and "
            "curved ones held level, and the intervals do not cover that guess."
        )
    if not has_effects:
        warnings.append(f"Nothing in this graph lies downstream of {names[variable]}.")
    if unsure := [names[k] for k, j in state.undetermined if j == variable]:
        warnings.append(
            f"The direction between {names[variable]} and {listed(unsure)} is undetermined. If "
            f"{names[variable]} is the cause, more would change than is shown here."
        )
    return warnings


def _path_warnings(
    state: State, graph: nx.DiGraph, moved: set[int], target: int, after: Floats
) -> list[str]:
    names, on_path, warnings = state.names, moved & (nx.ancestors(graph, target) | {target}), []
    if unsure := [f"{names[k]} → {names[j]}" for k, j in state.undetermined if {k, j} <= on_path]:
        warnings.append(
            f"This effect runs through {listed(unsure)}, whose direction is undetermined."
        )
    pushed = [
        names[k]
        for k in sorted(on_path - {target})
        if set(state.parents(k)) & moved
        and state.columns[k].variable.kind == "numeric"
        and np.mean((after[:, k] < state.columns[k].low) | (after[:, k] > state.columns[k].high))
        > 0.1
    ]
    if pushed:
        warnings.append(f"On the way, {listed(pushed)} would often leave the observed range.")
    return warnings
