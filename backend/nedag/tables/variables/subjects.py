"""Rows that come from one donor or animal."""

from dataclasses import replace

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.notices import listed
from nedag.tables.cells.column import Column, count_distinct
from nedag.tables.remarks import info
from nedag.tables.variables import naming
from nedag.tables.variables.field import Field
from nedag.tables.variables.study import Study

_MOST_ARMS = 12


def subject_numbers(column: Column) -> Ints:
    """A row that names no subject is a subject of its own."""
    keys, first_rows = column.levels()
    unknown = keys < 0
    keys[unknown] = len(first_rows) + np.arange(unknown.sum())
    return keys


def subjects_of(study: Study) -> Ints:
    """With no subject marked, all rows are of one."""
    column = study.role("subject")
    return subject_numbers(column) if column else np.zeros(len(study.row_numbers), np.int64)


def average_subjects(study: Study) -> Study:
    """The step for `average_subjects`: merge the rows of each subject, within each arm."""
    if not study.reading.average_subjects:
        return study
    fields = study.fields
    roles = {field.role: field.column for field in fields if field.role}
    keys, arms = subject_numbers(roles["subject"]), []
    for field in sorted(fields, key=lambda f: (not naming.names_an_arm(f.name), f.distinct)):
        if field.role in ("condition", "batch") or (field.used and _is_arm(field, keys)):
            keys = split(keys, field.column)
            arms.append(field.name)
    groups, first_rows = Column("", keys.astype(float)).levels()
    merged = [_merged(field, groups, first_rows) for field in fields]

    per = listed(["subject", *arms])
    message = f"Averaged {len(groups):,} rows into {len(first_rows):,}, one for each {per}."
    if any(field.transform for field in fields):
        message += " Logarithms were taken first."
    changed = [(old, new) for old, new in zip(fields, merged, strict=True) if old.used]
    if shares := [old.name for old, new in changed if new.used and _mixed(old, new)]:
        message += (
            f" Rows with different levels of {listed(shares)} were merged, and the levels became "
            "their mean. If those are arms of the study, that hides their effect."
        )
    if lost := [old.name for old, new in changed if not new.used]:
        message += f" Left out, as their levels vary within a subject: {listed(lost)}."
    undo = {"Keep every row": {"average_subjects": None}}
    return study.changed(
        info(
            "averaged",
            message,
            [roles["subject"].name, *lost],
            undo,
            warns=bool(lost + shares),
            public=True,
        ),
        fields=[field.rechecked() for field in merged],
        row_numbers=study.row_numbers[first_rows],
    )


def split(groups: Ints, column: Column) -> Ints:
    """Number the groups of rows anew, each divided by the column's values."""
    levels = column.levels()[0] + 1
    return np.unique(groups * (levels.max() + 1) + levels, return_inverse=True)[1]


def _is_arm(field: Field, groups: Ints) -> bool:
    """Whether subjects pass through its levels by design: it is named so, or they do so alike."""
    if field.distinct > _MOST_ARMS or naming.names_a_replicate(field.name):
        return False
    levels = field.column.levels()[0] + 1
    counts = np.zeros((groups.max() + 1, levels.max() + 1), dtype=np.int32)
    np.add.at(counts, (groups, levels), 1)
    varying = np.count_nonzero(counts[:, 1:], axis=1) > 1
    if naming.names_an_arm(field.name) or not varying.any():
        return bool(varying.any())
    patterns, subjects = np.unique(counts[varying], axis=0, return_counts=True)
    return bool(subjects.max() >= 2 / 3 * len(counts) and patterns[subjects.argmax()].max() > 1)


def _mixed(old: Field, new: Field) -> bool:
    if old.levels:
        return not new.levels
    return old.kind == "binary" and not np.isin(new.values[new.present], old.values).all()


def means_by(values: Floats, groups: Ints) -> Floats:
    """Sums are taken from one of each group's values, so that equal values average exactly."""
    present = ~np.isnan(values)
    base = np.full(groups.max() + 1, np.nan)
    base[groups[present]] = values[present]
    counts = np.maximum(np.bincount(groups, present), 1)[groups]
    return base + np.bincount(groups, np.where(present, values / counts - base[groups] / counts, 0))


def _merged(field: Field, groups: Ints, first_rows: Ints) -> Field:
    first = replace(field, column=field.column.take(first_rows), values=field.values[first_rows])
    if not (field.measured or field.levels) or field.role:
        return first
    means = means_by(field.values, groups)
    steady = bool((means[groups] == field.values)[field.present].all())
    if field.levels and steady:
        return replace(first, values=means)
    if field.kind == "categorical":
        return replace(first, reason=field.reason or "Its level varies within a subject.")
    return replace(
        first,
        column=replace(field.column, numbers=means, codes=None, limits=None),
        kind="binary" if count_distinct(means) == 2 else "numeric",
        values=means,
        levels=(),
        ordered=False,
        derived=means_by(field.transformed(), groups) if field.transform else None,
    )
