"""Set one variable, and follow the change downstream through the fitted curves."""

import networkx as nx
import numpy as np

from nedag.arrays import Floats
from nedag.fitted.answers import Z95, Change, Effect, Measure, WhatIf
from nedag.fitted.column import Column
from nedag.fitted.curves import MOST_OUTCOMES
from nedag.fitted.state import State
from nedag.knowledge.diagram import diagram_of
from nedag.look import apart, number, percents
from nedag.model.equation import Logit
from nedag.notices import listed

_DRAWS = 60
_ROWS_A_DRAW = 300
_FEWEST_ROWS = 2000  # where levels are drawn, rows are repeated so that the draws even out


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
    effects, biased = [], _biased(state, graph, reached | {variable}, downstream)
    for j in (j for j in downstream if j not in biased):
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
    warnings = _warnings(state, variable, z, bool(downstream))
    if biased:
        warnings.append(
            f"There is no number for {listed([state.names[j] for j in biased])}: a hidden cause or "
            "selection that you drew distorts the curves on the way. Ask about that effect instead."
        )
    return WhatIf(variable=column.variable.name, value=value, effects=effects, warnings=warnings)


def _biased(state: State, graph: nx.DiGraph, moved: set[int], downstream: list[int]) -> list[int]:
    """Those whose curves pick up another path from a moved parent, and all that they affect."""
    names, biased = state.names, set[int]()
    drawn, selected = diagram_of(state.knowledge, names)
    drawn.add_edges_from((names[k], names[j]) for k, j in graph.edges)
    for j in downstream:
        causes = {names[k] for k in state.parents(j) if k in moved}
        others = {names[k] for k in state.parents(j) if k not in moved}
        cut = nx.DiGraph(drawn)
        cut.remove_edges_from((cause, names[j]) for cause in causes)
        if not nx.is_d_separator(cut, causes, names[j], {*others, *selected}):
            biased |= {j, *nx.descendants(graph, j)}
    return [j for j in downstream if j in biased]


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


class Replay:
    """The stored rows, played again with one variable set. Each row keeps its own noise.

    `before` is the sample with no experiment and no gap: those cells borrow other rows' noise.

    The noise of a variable with levels is its luck: a number from 0 to 1, which the running sum of
    the chances turns into a level.
    """

    def __init__(self, state: State, order: list[int], rng: np.random.Generator) -> None:
        self._state, self._luck = state, {}
        draws = any(isinstance(equation, Logit) for equation in state.equations.values())
        residuals = np.tile(
            state.residuals, (-(-_FEWEST_ROWS // len(state.sample)) if draws else 1, 1)
        )
        self.before = rows = np.zeros_like(residuals)
        for j in order:
            equation, noise = state.equations.get(j), residuals[:, j]
            gaps = np.isnan(noise)
            if isinstance(equation, Logit):
                chances = equation.chances(rows)
                seen = equation.levels(np.resize(state.sample[:, j], len(rows)))
                share = rng.random(len(rows))
                within = (seen * (chances.cumsum(axis=1) - share[:, None] * chances)).sum(axis=1)
                self._luck[j] = np.where(gaps, share, within)
                rows[:, j] = _level(equation, chances, self._luck[j])
                continue
            noise[gaps] = 0.0 if gaps.all() else rng.choice(noise[~gaps], gaps.sum())
            rows[:, j] = noise + (0 if equation is None else equation.predict(rows))

    def run(
        self,
        variable: int,
        z: float,
        downstream: list[int],
        count: int | None = None,
        rng: np.random.Generator | None = None,
    ) -> tuple[Floats, dict[int, Floats]]:
        """The first `count` rows afterwards, and how each downstream variable changes in each.

        A change is (rows, 1), or in the chances, (rows, levels). With `rng` the curves are drawn
        from the posterior; without, they are its mean.
        """
        before = self.before[:count]
        after, changes = before.copy(), {}
        after[:, variable] = z
        for j in downstream:
            equation, column = self._state.equations[j], self._state.columns[j]
            weights = equation.weights
            if rng is not None:
                weights = weights + equation.root @ rng.standard_normal(len(weights))
            if isinstance(equation, Logit):
                was, now = (equation.chances(rows, weights) for rows in (before, after))
                luck = self._luck[j][:count]
                old, new = _level(equation, was, luck), _level(equation, now, luck)
                after[:, j], changes[j] = np.where(old == new, before[:, j], new), now - was
                continue
            was, now = (equation.predict(rows, weights) for rows in (before, after))
            if column.variable.kind == "binary":
                was, now = was.clip(column.low, column.high), now.clip(column.low, column.high)
            after[:, j] += now - was
            changes[j] = (now - was)[:, None]
        return after, changes


def _level(choice: Logit, chances: Floats, luck: Floats) -> Floats:
    return choice.codes[(chances.cumsum(axis=1)[:, :-1] < luck[:, None]).sum(axis=1)]


def in_number(column: Column, before: float, change: float, error: float) -> Effect:
    """From a standardised mean, its change and that change's standard error."""
    changes = change + Z95 * error * np.array([0, -1, 1])
    if column.variable.kind == "binary":
        span = column.high - column.low
        return in_chance(column, 1, (before - column.low) / span, change / span, error / span)
    name, transform = column.variable.title, column.variable.transform
    was, (now, least, most) = column.in_table(before), column.in_table(before + changes)
    label = f"{column.measure} of {name}"
    if transform == "log1p":
        label = f"typical {name} (the geometric mean of 1 + {name}, less 1)"
    shown = _change(label, column.measure, was, now, least, most, apart(was, now))
    if transform and was > 0:
        shown.fold, shown.fold_low, shown.fold_high = now / was, least / was, most / was
        low, high = apart(shown.fold_low, shown.fold_high)
        size = f"{apart(shown.fold, 1.0)[0]} times as much (95% interval {low} to {high})"
    else:
        low, high = apart(shown.low, shown.high)
        size = f"a change of {number(shown.change)} (95% interval {low} to {high})"
    shown.sentence += f": {size}."
    return _effect(column, column.in_units(before), column.scale * changes, shown)


def in_chance(column: Column, level: int, before: float, change: float, error: float) -> Effect:
    """From one level's probability. Its interval stays within 0 and 1."""
    changes = change + Z95 * error * np.array([0, -1, 1])
    now, least, most = (before + changes).clip(0, 1)
    label = column.chance_of(level)
    shown = _change(label, "probability", before, now, least, most, percents(before, now))
    low, high = apart(100 * shown.low, 100 * shown.high)
    shown.sentence += (
        f": a change of {number(100 * shown.change)} percentage points "
        f"(95% interval {low} to {high})."
    )
    if column.variable.kind == "binary":  # its mean, in the numbers that code its levels
        span = column.scale * (column.high - column.low)
        effect = _effect(column, column.in_units(column.low) + span * before, span * changes, shown)
    else:
        effect = _effect(column, before, np.array([now, least, most]) - before, shown)
    if column.variable.levels or column.level_names == ["0", "1"]:
        effect.label = shown.label
    effect.level = column.level_names[level]
    return effect


def _change(
    label: str,
    measure: Measure,
    before: float,
    after: float,
    least: float,
    most: float,
    words: tuple[str, str],
) -> Change:
    return Change(
        label=label[0].upper() + label[1:],
        measure=measure,
        before=before,
        after=after,
        change=after - before,
        low=least - before,
        high=most - before,
        sentence=f"The {label} goes from {words[0]} to {words[1]}",
    )


def _effect(column: Column, before: float, changes: Floats, shown: Change) -> Effect:
    change, low, high = changes
    return Effect(
        variable=column.variable.name,
        label=column.label,
        before=before,
        after=before + change,
        change=change,
        low=low,
        high=high,
        shown=shown,
    )
