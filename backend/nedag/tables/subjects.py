"""Rows that come from one donor or animal."""

from dataclasses import replace

import numpy as np

from nedag.notices import Fix, Notice, listed
from nedag.tables.column import Column, Floats, Integers, count_distinct
from nedag.tables.field import Field


def subject_numbers(column: Column) -> Integers:
    """A row that names no subject is a subject of its own."""
    keys, first_rows = column.levels()
    unknown = keys < 0
    keys[unknown] = len(first_rows) + np.arange(unknown.sum())
    return keys


def dependence_notice(subject: Column, averaged: bool) -> list[Notice]:
    rows, count = len(subject.numbers), int(subject_numbers(subject).max()) + 1
    if count == rows:
        return []
    unnamed = rows - int(subject.present.sum())
    average = Fix(label="Average each subject's rows", reading={"average_subjects": True})
    return [
        Notice(
            code="repeated_subjects",
            level="warning",
            message=f"The {rows:,} rows come from {count:,} subjects ({subject.name}), so they are "
            "not independent. Evidence for edges is overstated, and differences between subjects "
            "can look like edges."
            + (f" The {unnamed:,} rows that name no subject count as one each." if unnamed else ""),
            columns=[subject.name],
            fixes=[] if averaged else [average],
        )
    ]


def average_subjects(fields: list[Field]) -> tuple[list[Field], Integers, Notice]:
    """Merge the rows of each subject, within each condition. Also gives each group's first row."""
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
    notice = Notice(
        code="averaged",
        level="warning" if lost else "info",
        message=message,
        columns=[roles["subject"].name, *lost],
        fixes=[Fix(label="Keep every row", reading={"average_subjects": None})],
    )
    return merged, first_rows, notice


def _means(values: Floats, groups: Integers) -> Floats:
    """Sums are taken from one of each group's values, so that equal values average exactly."""
    present = ~np.isnan(values)
    base = np.full(groups.max() + 1, np.nan)
    base[groups[present]] = values[present]
    counts = np.maximum(np.bincount(groups, present), 1)[groups]
    return base + np.bincount(groups, np.where(present, values / counts - base[groups] / counts, 0))


def _merged(field: Field, groups: Integers, first_rows: Integers) -> Field:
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
