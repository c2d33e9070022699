"""Signs that the rows come from subjects or batches, follow each other, or share out a whole."""

from typing import Any

import numpy as np

from nedag.notices import listed
from nedag.tables.checks.courses import drifting, labels_groups, time_courses
from nedag.tables.checks.sums import wholes
from nedag.tables.doubts.doubt import Doubt, assume, can_spare, unclaimed
from nedag.tables.remarks import info
from nedag.tables.variables import Study, naming
from nedag.tables.variables.field import Field, as_numbers
from nedag.tables.variables.groups import FEWEST_REPEATS, MOST_GROUPS, is_steady
from nedag.tables.variables.subjects import means_by, subject_numbers

_FEWEST_GROUPS = 3
_FEW_WORDS = 10
_FEWEST_STEPS = 30
_LEAST_REPEATED = 0.2  # of the rows, or comparing within subjects would waste most of them


def subject(study: Study) -> Doubt | None:
    """A column such as "patient" whose values repeat."""
    named = [
        field
        for field in _groupings(study, least_rows=1 / (1 - _LEAST_REPEATED))
        if naming.names_a_subject(field.name) or naming.names_a_plain_id(field.name)
        if labels_groups(field) or _rows_resemble(field, study)
    ]
    if study.reading.subject or not named:
        return None
    name = max(named, key=lambda field: (naming.names_a_subject(field.name), field.distinct)).name
    message = f"{name} repeats its values, and is taken to name each row's subject."
    return assume(
        "likely_subject", message, [name], {"subject": name}, "It is no subject", public=True
    )


def _rows_resemble(field: Field, study: Study) -> bool:
    """Whether rows with one label are alike, as they are not where labels were merely reused."""
    x = as_numbers([f for f in study.used if f.kind == "numeric" and f is not field][:50])
    if not x.size:
        return False
    groups = subject_numbers(field.column)
    within = [np.square(each - means_by(each, groups)[groups]).sum() for each in x.T]
    return bool(np.median(within) / (len(groups) - groups.max() - 1) < 0.7)


def batches(study: Study) -> Doubt | None:
    """Columns such as "clinic" or "plate", or one with too many labels to be a variable.

    Adjusting would hide the effect of what is constant within the groups, such as a treatment
    given to whole clinics. Such groups are subjects, on whose number that effect is judged.
    """
    patch: dict[str, Any] = {}
    names, taken = list[str](), list[Field]()
    groupings = sorted(_groupings(study, least_rows=2), key=lambda field: -field.distinct)
    found = [field for field in groupings if _looks_like_batches(field)]
    if not (found or study.reading.subject):
        unnamed = (f for f in _groupings(study, least_rows=3) if not naming.names_groups(f.name))
        found = list(unnamed)[:1]
    for field in found:
        if not can_spare(study, field, *taken):
            continue
        groups, many = subject_numbers(field.column), field.distinct > MOST_GROUPS
        others = (f for f in study.used if f is not field and not naming.names_a_batch(f.name))
        free = study.reading.subject is None and "subject" not in patch
        if free and (many or any(is_steady(f, groups) for f in others)):
            patch["subject"] = field.name
        elif many:
            continue
        else:
            patch["batch"] = [*patch.get("batch", study.reading.batch), field.name]
        names, taken = [*names, field.name], [*taken, field]
    if not names:
        return None
    message = f"The rows come in groups, such as sites or batches: {listed(names)}."
    variables = {
        f"{f.name} is a variable": {"use": {f.name: True}} for f in taken[:3] if len(taken) > 1
    }
    step = "" if study.reading.batch else "design_batch"
    return assume(
        "likely_batch",
        message,
        names,
        patch,
        "Do not allow for the groups",
        variables,
        step,
        public=True,
    )


def _groupings(study: Study, least_rows: float) -> list[Field]:
    """The columns that could name groups of at least so many rows on average."""
    return [
        field
        for field in unclaimed(study)
        if (naming.names_groups(field.name) or field.kind == "identifier")
        and study.reading.kinds.get(field.name, "identifier") == "identifier"
        and field.kind in ("numeric", "categorical", "identifier", "text")
        and _FEWEST_GROUPS <= field.distinct <= field.present.sum() / least_rows
        and not (field.ordered or field.column.row_names or (field.column.numbers % 1 > 0).any())
        and can_spare(study, field)
    ]


def _looks_like_batches(field: Field) -> bool:
    """Not a count, as of stays in hospital, nor a few words, which the graph takes as they are."""
    if not naming.names_a_batch(field.name):
        return False
    if field.levels:
        numbered = all(any(map(str.isdigit, level)) for level in field.levels)
        return numbered or field.distinct > _FEW_WORDS
    if not field.measured:
        return True
    values, counts = np.unique(field.values[field.present], return_counts=True)
    peak = values[counts.argmax()] if counts.max() > 2 * counts.mean() else None
    counted = peak == 0 and counts.max() > counts.sum() / 3
    years = field.name.lower() == "school" and peak in range(8, 17)
    return not (values[0] < 0 or counted or years)


def within_subjects(study: Study) -> Doubt | None:
    """Differences between subjects would look like edges."""
    reading, column = study.reading, study.role("subject")
    if column is None or reading.within_subjects is not None or reading.average_subjects:
        return None
    rows, count = len(study.row_numbers), int(subject_numbers(column).max()) + 1
    if count < 2 or rows - count < max(FEWEST_REPEATS, _LEAST_REPEATED * rows):
        return None
    fixes: dict[str, Any] = {"Count each row by itself": {"within_subjects": False}}
    if not reading.time:
        fixes["Average each subject's rows"] = {"subject": column.name, "average_subjects": True}
    message = "Rows are compared within subjects."
    notice = info("within_subjects", message, [column.name], fixes, public=True)
    return Doubt(notice, {"within_subjects": True}, "design_within_subjects")


def time_series(study: Study) -> Doubt | None:
    """One series of drifting columns, beside a column that gives its time."""
    if study.reading.subject or len(study.row_numbers) < _FEWEST_STEPS:
        return None
    free = {field.name for field in unclaimed(study)}
    clocks = (c["time"] for c in time_courses(study, panels=False, least_share=0.8))
    clock = next((name for name in clocks if name in free), None)
    if clock is None or len(names := [name for name in drifting(study) if name != clock]) < 2:
        return None
    message = f"Neighbouring rows resemble each other in {listed(names, 4)}, as in a time course."
    patch, other = {"time": clock}, "It is no time course"
    return assume("likely_series", message, [clock], patch, other, step="design_time", public=True)


def shared_trend(study: Study) -> Doubt | None:
    """Two variables that only follow the calendar would get edges."""
    if (time := study.reading.time) is None or study.reading.trend is not None:
        return None
    message = "Variables may share a trend or a season."
    fixes = {"Allow for none": {"trend": False}}
    return Doubt(
        info("shared_trend", message, [time], fixes, public=True), {"trend": True}, "design_trend"
    )


def parts_of_a_whole(study: Study) -> Doubt | None:
    """Shares with a constant total move against each other whatever their causes."""
    if study.reading.composition:
        return None
    used = {field.name for field in study.used} - set(study.reading.transforms)
    found = ([name for name in names if name in used] for names, _ in wholes(study))
    if len(parts := max(found, key=len, default=[])) < 3:
        return None
    if all(field.distinct <= _FEW_WORDS for field in study.used if field.name in parts):
        return None  # ranks, or the settings of an experiment
    message = "Some columns always add up to the same total."
    patch, other = {"composition": parts}, "Use them as they are"
    return assume("parts_of_a_whole", message, parts, patch, other, step="log_ratios", public=True)
