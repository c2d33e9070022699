"""Whether the rows follow each other in time or space, and so are not independent."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from nedag.arrays import Floats
from nedag.notices import Notice, listed
from nedag.tables.checks.courses import time_courses
from nedag.tables.remarks import warning
from nedag.tables.variables import Study

_FEWEST_VALUES = 20
_MOST_ROWS = 2000
_FAR = 5
_LEAST_RATIO = 2.0
_DEVIATIONS = 4.0


def series(study: Study) -> Iterator[Notice]:
    """A false edge takes two drifting columns, so one alone is not pointed out."""
    names = [f.name for f in study.used if f.kind == "numeric" and _drifts(f.transformed())]
    if len(names) < 2 or study.reading.time:
        return
    message = (
        f"Neighbouring rows resemble each other in {listed(names)}, as in a time series or "
        "repeated measurements. The method takes rows to be independent, so columns that merely "
        "drift can get strong false edges, and directions that look certain. Mark the column "
        "that gives the time, or the subject, under Study design."
    )
    fixes = {
        ", ".join(f"{name} is the {role}" for role, name in course.items()): course
        for course in islice(time_courses(study), 2)
    }
    yield warning("series", message, names, fixes)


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
