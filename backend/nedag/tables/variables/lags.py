"""Time courses and panels: each variable's earlier values become variables too."""

from dataclasses import replace

import numpy as np

from nedag.arrays import Bools, Floats, Ints
from nedag.errors import NedagError
from nedag.look import counted
from nedag.tables.remarks import refusal
from nedag.tables.variables.field import Field
from nedag.tables.variables.groups import is_steady
from nedag.tables.variables.study import Study
from nedag.tables.variables.subjects import subject_numbers
from nedag.tables.variables.times import times_of

_GAP = 1.5  # usual steps
_REGULAR = 0.7  # the share of steps that are the usual one
_UNDO = {"It is no time course": {"time": None, "lags": None}}


def add_lags(study: Study) -> Study:
    """The step for `time` and `lags`. A row stays only if all its earlier steps are there."""
    clock = next((field for field in study.fields if field.role == "time"), None)
    if clock is None:
        return study
    subject, lags = study.role("subject"), study.reading.lags
    groups = subject_numbers(subject) if subject else np.zeros(len(study.row_numbers), np.int64)
    previous = _previous(clock, groups)
    sources = [previous]
    for _ in range(lags - 1):
        sources.append(np.where(sources[-1] < 0, -1, previous[sources[-1]]))
    if (kept := sources[-1] >= 0).sum() < 2:
        steps = counted(lags, "step")
        message = f"Hardly any row has {steps} of {clock.name} before it. Look back less far."
        raise refusal("invalid_reading", message, _UNDO)
    changing = [f for f in study.used if not (f.event or (subject and is_steady(f, groups)))]
    lagged = [_copy(f, rows[kept], lag) for lag, rows in enumerate(sources, 1) for f in changing]
    if clash := {field.name for field in lagged} & {field.name for field in study.fields}:
        message = f"The table has a column called {min(clash)} already. Rename or remove it."
        raise refusal("invalid_reading", message, _UNDO)
    said = (
        f"Rows were ordered by {clock.name}{f' within {subject.name}' if subject else ''}, and "
        f"each variable's values up to {counted(lags, 'step')} earlier could be causes. "
        f"{counted(int((~kept).sum()), 'row')} at a start, after a gap or with no time served "
        "only as earlier values."
    )
    return study.designed(
        "time",
        said,
        [clock.name],
        fields=[field.take(kept) for field in study.fields],
        row_numbers=study.row_numbers[kept],
        lagged=tuple(lagged),
    )


def orders_rows(clock: Field, groups: Ints) -> bool:
    """Whether `add_lags` accepts this column as the time, with these subjects."""
    try:
        return bool((_previous(clock, groups) >= 0).sum() >= 2)
    except NedagError:
        return False


def _copy(field: Field, rows: Ints, lag: int) -> Field:
    taken, ending = field.take(rows), f" (t-{lag})"
    title = field.column.title and field.column.title + ending
    column = replace(taken.column, name=field.name + ending, title=title)
    return replace(taken, column=column, inputs=(), lag=lag, of=field.name)


def _previous(clock: Field, groups: Ints) -> Ints:
    """Each row's row one step earlier in the same subject, or −1."""
    if (times := times_of(clock)) is None:
        message = (
            f"{clock.name} holds neither numbers nor dates like 2024-03-31. Rewrite it, or give "
            "its levels an order."
        )
        raise refusal("invalid_reading", message, _UNDO)
    order = np.lexsort([times, groups])
    order = order[~np.isnan(times[order])]
    same = np.diff(groups[order]) == 0
    if (same & (np.diff(times[order]) == 0)).any():
        message = (
            f"Several rows have the same {clock.name}. Mark the column that names the subject, "
            "and keep one row for each subject and time."
        )
        raise refusal("invalid_reading", message, _UNDO)
    steps, previous = _steps(times[order], same), np.full(len(times), -1)
    follows = same & (steps <= _GAP)
    previous[order[1:][follows]] = order[:-1][follows]
    return previous


def _steps(times: Floats, same: Bools) -> Floats:
    """From each time to the next, in usual steps. Uneven visits that subjects share count alike."""
    if not same.any():
        return np.diff(times)
    steps = np.diff(times) / np.quantile(np.diff(times)[same], 0.5, method="lower")
    visits, visit = np.unique(times, return_inverse=True)
    uneven = np.mean(np.abs(steps[same] - 1) < 0.15) < _REGULAR
    return 1.0 * np.diff(visit) if uneven and 2 * len(visits) <= len(times) else steps
