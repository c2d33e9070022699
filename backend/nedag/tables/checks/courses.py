"""Which columns would make a time course or a panel of a table."""

from collections.abc import Iterator

import numpy as np

from nedag.tables.variables import Study, naming
from nedag.tables.variables.field import USABLE, Field, is_whole
from nedag.tables.variables.lags import orders_rows
from nedag.tables.variables.subjects import subject_numbers

_MOST_TRIED = 5


def time_courses(study: Study) -> Iterator[dict[str, str]]:
    """Patches for the reading that name the time, and the subject where times repeat."""
    if study.reading.time:
        return
    subject = study.role("subject")
    groups = subject_numbers(subject) if subject else np.zeros(len(study.row_numbers), np.int64)
    clocks = [f for f in study.fields if not f.role and naming.names_a_time(f.name)]
    for clock in clocks[:_MOST_TRIED]:
        if orders_rows(clock, groups):
            yield {"time": clock.name}
        elif subject is None and (found := _subject_at(clock, study)):
            yield {"subject": found.name, "time": clock.name}


def labels_groups(field: Field) -> bool:
    """Whether it holds labels or whole numbers, with two rows or more for each on average."""
    if field.role or field.kind not in (*USABLE, "identifier"):
        return False
    return 2 * field.distinct <= field.present.sum() and is_whole(field.values)


def _subject_at(clock: Field, study: Study) -> Field | None:
    """A column none of whose values is seen twice at one time. Telling names go first."""
    candidates = [
        field
        for field in study.fields
        if not naming.names_a_time(field.name)
        and field.distinct * clock.distinct >= clock.present.sum()
        and labels_groups(field)
    ]
    candidates.sort(key=lambda field: not naming.names_an_identifier(field.name))
    tried = candidates[:_MOST_TRIED]
    return next((f for f in tried if orders_rows(clock, subject_numbers(f.column))), None)
