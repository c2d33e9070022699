"""What the context, such as the experimental condition, does to the graph's variables."""

from collections.abc import Iterator

import numpy as np

from nedag.fitted.column import Column
from nedag.fitted.state import State
from nedag.look import fold, number
from nedag.model.equation import Logit
from nedag.model.family import Family
from nedag.result import Shift

_LEAST_EVIDENCE = 5.0  # nats, for the context as a whole
_CLEAR = 3.5  # standard errors
_SMALLEST = 0.2  # standard deviations
_MOST_LEVELS = 10
_ROWS = 200
_BEYOND = "beyond what its causes explain"


def shifts_of(state: State, families: dict[int, Family]) -> list[Shift]:
    """The clear ones, with each variable's causes held fixed. The largest come first."""
    found = [
        shift
        for j, family in families.items()
        for k, nats in zip(family.parents, family.evidence, strict=True)
        if state.columns[k].variable.context and nats > _LEAST_EVIDENCE
        if state.columns[k].variable.role not in ("subject", "time")
        for shift in _shifts(state, k, j)
    ]
    return [shift for _, shift in sorted(found, key=lambda pair: -pair[0])]


def _shifts(state: State, source: int, target: int) -> Iterator[tuple[float, Shift]]:
    """Each with its size in standard deviations."""
    context, column, equation = (
        state.columns[source],
        state.columns[target],
        state.equations[target],
    )
    rows = state.sample[~np.isnan(state.residuals[:, target] + state.sample[:, source])]
    x, counts = np.unique(rows[:, source], return_counts=True)
    if not context.level_names:
        x, counts = np.array([-0.5, 0.5]), np.array([2, 1])
    if len(x) < 2:
        return
    outcome, unit = None, 1.0
    if isinstance(equation, Logit):
        bands = equation.effect(rows[:_ROWS], source, x, 1.0)
        outcome = int(np.ptp(bands[0], axis=1).argmax()) if column.variable.level_count else 1
        mean, error = bands[0, outcome], (bands[2, outcome] - bands[1, outcome]) / 2
        unit = np.sqrt(mean.mean() * (1 - mean.mean()))
    else:
        mean, error = equation.effect(rows, source, x)
    order = np.argsort(mean)
    middle = order[np.searchsorted(counts[order].cumsum(), counts.sum() / 2)]
    sizes, errors = mean - mean[middle], np.hypot(error, error[middle])
    for place in np.argsort(-np.abs(sizes), kind="stable")[:_MOST_LEVELS]:
        if abs(sizes[place]) > max(_CLEAR * errors[place], _SMALLEST * unit):
            level, baseline = (_name(context, x[own]) for own in (place, middle))
            shift = Shift(
                variable=column.variable.name,
                context=context.variable.name,
                level=level,
                baseline=baseline,
                size=sizes[place],
                outcome=None if outcome is None else column.level_names[outcome],
                message="",
            )
            shift.message = _message(shift, column, outcome)
            yield abs(shift.size) / unit, shift


def _name(context: Column, x: float) -> str | None:
    if not context.level_names:
        return None
    return context.level_names[int(x) if context.variable.level_count else int(x > 0)]


def _message(shift: Shift, column: Column, outcome: int | None) -> str:
    what, size = shift.variable, f"{number(abs(shift.size), 2)} standard deviations"
    if outcome is not None:
        what = f"the {column.chance_of(outcome)}"
        size = f"{number(100 * abs(shift.size), 2)} percentage points"
    elif column.variable.transform == "log":
        size = fold(np.exp(column.scale * abs(shift.size)))
    moved = f"{what} is {size} {'higher' if shift.size > 0 else 'lower'}"
    if shift.level is None:
        return f"For each standard deviation of {shift.context}, {moved}, {_BEYOND}."
    return (
        f"Where {shift.context} is {shift.level}, {moved} than where it is {shift.baseline}, "
        f"{_BEYOND}."
    )
