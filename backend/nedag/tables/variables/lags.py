"""Time courses and panels: each variable's earlier values become variables too."""

from dataclasses import replace

import numpy as np

from nedag.arrays import Ints
from nedag.look import counted
from nedag.tables.remarks import info, question, refusal
from nedag.tables.variables.field import Field
from nedag.tables.variables.groups import is_steady
from nedag.tables.variables.study import Study
from nedag.tables.variables.subjects import subjects_of
from nedag.tables.variables.times import UNDO, AmbiguousDatesError, schedule

_MANY_UNEVEN = 0.2  # of the steps


def add_lags(study: Study) -> Study:
    """The step for `time` and `lags`. A row stays only if all its earlier steps are there."""
    clock = next((field for field in study.fields if field.role == "time"), None)
    if clock is None:
        return study
    subject, lags, groups = study.role("subject"), study.reading.lags, subjects_of(study)
    try:
        course = schedule(clock, groups, study.reading)
    except AmbiguousDatesError:
        message = f"In the dates of {clock.name}, does the day or the month come first?"
        answers = {"The day": {"day_first": True}, "The month": {"day_first": False}}
        return study.changed(question("day_first", message, [clock.name], answers))
    sources = [course.previous]
    for _ in range(lags - 1):
        sources.append(np.where(sources[-1] < 0, -1, course.previous[sources[-1]]))
    if (kept := sources[-1] >= 0).sum() < 2:
        back = counted(lags, "step")
        message = f"Hardly any row has {back} of {clock.name} before it. Look back less far."
        raise refusal("invalid_reading", message, UNDO)
    changing = [f for f in study.used if not (f.event or (subject and is_steady(f, groups)))]
    lagged = [_copy(f, rows[kept], lag) for lag, rows in enumerate(sources, 1) for f in changing]
    if clash := {field.name for field in lagged} & {field.name for field in study.fields}:
        message = f"The table has a column called {min(clash)} already. Rename or remove it."
        raise refusal("invalid_reading", message, UNDO)
    said = (
        f"Rows were ordered by {clock.name}{f' within {subject.name}' if subject else ''}, and "
        f"each variable's values up to {counted(lags, 'step')} earlier could be causes. "
        f"{counted(int((~kept).sum()), 'row')} at a start, after a gap or with no time served "
        "only as earlier values."
    )
    if study.reading.even_steps:
        said += " Steps of any length counted alike."
    elif course.uneven:
        steps = course.uneven + int((course.previous >= 0).sum())
        message = (
            f"{course.uneven:,} of the {steps:,} steps of {clock.name} are much longer or shorter "
            "than the usual one, so no earlier value is carried across them."
        )
        fixes = {"Count all steps alike": {"even_steps": True}}
        many = course.uneven > _MANY_UNEVEN * steps
        notice = info("uneven_steps", message, [clock.name], fixes, warns=many, public=True)
        study = study.changed(notice)
    return study.designed(
        "time",
        said,
        [clock.name],
        fields=[field.take(kept) for field in study.fields],
        row_numbers=study.row_numbers[kept],
        lagged=tuple(lagged),
        course=course._replace(position=course.position[kept], visit=course.visit[kept]),
    )


def _copy(field: Field, rows: Ints, lag: int) -> Field:
    taken, ending = field.take(rows), f" (t-{lag})"
    title = field.column.title and field.column.title + ending
    column = replace(taken.column, name=field.name + ending, title=title)
    return replace(taken, column=column, inputs=(), lag=lag, of=field.name)
