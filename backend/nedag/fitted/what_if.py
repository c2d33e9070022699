"""Set one variable, and follow the change downstream through the fitted curves."""

import networkx as nx
import numpy as np

from nedag.arrays import Floats
from nedag.fitted.answers import WhatIf
from nedag.fitted.changes import in_chance, in_number
from nedag.fitted.curves import MOST_OUTCOMES
from nedag.fitted.replay import Replay
from nedag.fitted.state import State
from nedag.model.equation import Logit
from nedag.notices import listed

_DRAWS = 60
_ROWS_A_DRAW = 300


def what_if(state: State, variable: int, value: float | str) -> WhatIf:
    """Each row keeps its own noise, so the change is the same rows' before and after."""
    graph = nx.DiGraph((k, j) for j in state.equations for k in state.parents(j))
    graph.add_nodes_from(range(len(state.columns)))
    order, reached = list(nx.topological_sort(graph)), nx.descendants(graph, variable)
    downstream = [j for j in order if j in reached]
    column, rng = state.columns[variable], np.random.default_rng(0)
    z, replay = column.standardised(value), Replay(state, order, rng)
    after, changes = replay.run(variable, z, downstream)
    draws: dict[int, list[Floats]] = {j: [] for j in downstream}
    for _ in range(_DRAWS):
        for j, drawn in replay.run(variable, z, downstream, _ROWS_A_DRAW, rng)[1].items():
            draws[j].append(drawn.mean(axis=0))
    effects = []
    for j in downstream:
        own, equation, change = state.columns[j], state.equations[j], changes[j].mean(axis=0)
        error = np.sqrt(
            np.var(draws[j], axis=0, ddof=1) + changes[j].var(axis=0) / len(state.sample)
        )
        if isinstance(equation, Logit):
            before = equation.chances(replay.before).mean(axis=0)
            ranked = np.argsort(-np.abs(change), kind="stable")[:MOST_OUTCOMES].tolist()
            levels = ranked if own.variable.level_count else [1]
            found = [in_chance(own, c, before[c], change[c], error[c]) for c in levels]
        else:
            found = [in_number(own, replay.before[:, j].mean(), change[0], error[0])]
        found[0].warnings = _path_warnings(state, graph, reached | {variable}, j, after)
        if len(found) == MOST_OUTCOMES < own.variable.level_count:
            found[0].warnings.append(f"Only the {MOST_OUTCOMES} levels that change most are given.")
        effects += found
    warnings = _warnings(state, variable, z, bool(effects))
    return WhatIf(variable=column.variable.name, value=value, effects=effects, warnings=warnings)


def _warnings(state: State, variable: int, z: float, has_effects: bool) -> list[str]:
    column, names, warnings = state.columns[variable], state.names, []
    if not column.low - 1e-3 <= z <= column.high + 1e-3:
        seen = column.range()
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
