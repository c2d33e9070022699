"""Rows that follow each other in time, and the columns that would order them."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.errors import NedagError
from nedag.notices import Notice, listed
from nedag.tables.remarks import info, warning
from nedag.tables.variables import Study, naming
from nedag.tables.variables.field import USABLE, Field, is_whole
from nedag.tables.variables.subjects import subject_numbers, subjects_of
from nedag.tables.variables.times import AmbiguousDatesError, schedule

_MOST_TRIED = 5
_FEWEST_VALUES = 20
_MOST_ROWS = 2000
_FAR = 5
_LEAST_RATIO = 2.0
_DEVIATIONS = 4.0


def series(study: Study) -> Iterator[Notice]:
    """A false edge takes two drifting columns, so one alone is not pointed out."""
    if study.reading.time or len(names := drifting(study)) < 2:
        return
    message = (
        f"Neighbouring rows resemble each other in {listed(names)}, as in a time series or "
        "repeated measurements. Columns that merely drift can get strong false edges, and "
        "directions that look certain. Mark the column that orders the rows, or the subject, "
        "under Study design."
    )
    fixes = {
        ", ".join(f"{name} is the {role}" for role, name in course.items()): course
        for course in islice(time_courses(study), 2)
    }
    yield warning("series", message, names, fixes, public=True)


def likely_panel(study: Study) -> Iterator[Notice]:
    """Subjects that were measured at several times."""
    for course in islice(time_courses(study), 1):
        if name := course.get("subject"):
            message = f"If {name} names subjects that were followed over time, say so."
            fixes = {"It is the subject": {"subject": name}}
            yield info("followed_subjects", message, [name], fixes, public=True)
        elif study.role("subject"):
            name = course["time"]
            message = f"If {name} orders each subject's rows, earlier values can be causes."
            yield info("likely_time", message, [name], {"It is the time": course}, public=True)


def time_courses(
    study: Study, panels: bool = True, least_share: float = 0.2
) -> Iterator[dict[str, str]]:
    """Patches for the reading that name the time, and the subject where times repeat."""
    if study.reading.time:
        return
    followed = study.reading.follow_up and study.reading.follow_up.time
    clocks = [f for f in study.fields if not f.role and naming.names_a_time(f.name)]
    for clock in [f for f in clocks if f.name != followed][:_MOST_TRIED]:
        if _orders(clock, subjects_of(study), study, least_share):
            yield {"time": clock.name}
        elif panels and study.role("subject") is None and (found := _subject_at(clock, study)):
            yield {"subject": found.name, "time": clock.name}


def labels_groups(field: Field) -> bool:
    """Whether it holds labels or whole numbers, with two rows or more for each on average."""
    if field.role or field.kind not in (*USABLE, "identifier"):
        return False
    return 2 * field.distinct <= field.present.sum() and is_whole(field.values)


def _orders(clock: Field, groups: Ints, study: Study, least_share: float = 0.2) -> bool:
    try:
        return bool((schedule(clock, groups, study.reading).previous >= 0).mean() >= least_share)
    except (NedagError, AmbiguousDatesError):
        return False


def _subject_at(clock: Field, study: Study) -> Field | None:
    """A column none of whose values is seen twice at one time. Telling names go first."""
    candidates = [
        field
        for field in study.fields
        if not naming.names_a_time(field.name)
        and field.distinct * clock.distinct >= clock.present.sum() >= 2 * clock.distinct
        and labels_groups(field)
    ]
    candidates.sort(key=lambda field: not naming.names_an_identifier(field.name))
    tried = candidates[:_MOST_TRIED]
    return next((f for f in tried if _orders(clock, subject_numbers(f.column), study)), None)


def drifting(study: Study) -> list[str]:
    """The variables that change little from one row to the next."""
    return [f.name for f in study.used if f.kind == "numeric" and _drifts(f.transformed())]


def _drifts(values: Floats) -> bool:
    """Whether ranks differ much less between neighbours than between rows a little further apart.

    Sorting a table, by a group or by another column, shrinks both differences alike.
    """
    x = values[:_MOST_ROWS]
    x = x[~np.isnan(x)]
    if len(x) < _FEWEST_VALUES:
        return False
    ranks = np.searchsorted(np.sort(x), x).astype(float)
    steps = np.diff(ranks)
    # The column that the table is sorted by, and the factors of a design, are in order by choice.
    if steps.min() >= 0 or steps.max() <= 0 or (steps == 0).mean() >= 0.5:
        return False
    ratio = np.mean((ranks[_FAR:] - ranks[:-_FAR]) ** 2) / np.mean(steps**2)
    by_chance = np.exp(_DEVIATIONS * np.sqrt(2 / len(x)))
    return bool(ratio > max(_LEAST_RATIO, by_chance))
