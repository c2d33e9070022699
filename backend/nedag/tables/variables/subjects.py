"""Rows that come from one donor or animal."""

from dataclasses import replace

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.notices import listed
from nedag.tables.cells.column import Column, count_distinct
from nedag.tables.remarks import info
from nedag.tables.variables.field import Field
from nedag.tables.variables.study import Study


def subject_numbers(column: Column) -> Ints:
    """A row that names no subject is a subject of its own."""
    keys, first_rows = column.levels()
    unknown = keys < 0
    keys[unknown] = len(first_rows) + np.arange(unknown.sum())
    return keys


def average_subjects(study: Study) -> Study:
    """The step for `average_subjects`: merge the rows of each subject, within each condition."""
    if not study.reading.average_subjects:
        return study
    fields = study.fields
    roles = {field.role: field.column for field in fields if field.role}
    keys = subject_numbers(roles["subject"])
    if "condition" in roles:
        conditions = roles["condition"].levels()[0] + 1
        keys = keys * (conditions.max() + 1) + conditions
    groups, first_rows = Column("", keys.astype(float)).levels()
    merged = [_merged(field, groups, first_rows) for field in fields]

    per = "subject and condition" if "condition" in roles else "subject"
    message = f"Averaged {len(groups):,} rows into {len(first_rows):,}, one for each {per}."
    if any(field.transform for field in fields):
        message += " Logarithms were taken first."
    changed = [(old, new) for old, new in zip(fields, merged, strict=True) if old.used]
    if shares := [old.name for old, new in changed if old.levels and not new.levels and new.used]:
        message += f" Levels became their mean number, counted from 0, in {listed(shares)}."
    if lost := [old.name for old, new in changed if not new.used]:
        message += f" Left out, as their levels vary within a subject: {listed(lost)}."
    undo = {"Keep every row": {"average_subjects": None}}
    return study.changed(
        info("averaged", message, [roles["subject"].name, *lost], undo, warns=bool(lost)),
        fields=[field.rechecked() for field in merged],
        row_numbers=study.row_numbers[first_rows],
    )


def _means(values: Floats, groups: Ints) -> Floats:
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
    means = _means(field.values, groups)
    steady = bool((means[groups] == field.values)[field.present].all())
    if field.levels and steady:
        return replace(first, values=means)
    if field.kind == "categorical":
        return replace(first, reason=field.reason or "Its level varies within a subject.")
    return replace(
        first,
        column=Column(field.name, means),
        kind="binary" if count_distinct(means) == 2 else "numeric",
        values=means,
        levels=(),
        ordered=False,
        averaged=_means(field.transformed(), groups) if field.transform else None,
    )
