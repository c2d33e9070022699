"""The figures that the page shows for each column."""

import math

import numpy as np

from nedag.arrays import Floats
from nedag.tables.cells import Columns
from nedag.tables.cells.column import Column
from nedag.tables.limits import MAX_LEVELS
from nedag.tables.reading import Reading
from nedag.tables.summary import ColumnSummary, Histogram, Level, Preview
from nedag.tables.variables import Study
from nedag.tables.variables.cleaning import cleaned
from nedag.tables.variables.encode import encode
from nedag.tables.variables.field import USABLE, Field
from nedag.tables.variables.selection import variance
from nedag.tables.variables.transforms import remedy_for_skew

_BINS = 20
_PREVIEW_ROWS = 50
_PREVIEW_CELLS = 20_000


def _finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def describe_columns(study: Study) -> list[ColumnSummary]:
    """The list of columns."""
    summaries = [_described(field) for field in study.fields]
    for summary, whole in zip(summaries, study.source.columns, strict=False):
        if study.reading.filters and whole.distinct_numbers + len(whole.text_counts) <= MAX_LEVELS:
            summary.filterable = [whole.label(row) or "" for row in whole.levels()[1].tolist()]
    return summaries


def describe_long(source: Columns) -> list[ColumnSummary]:
    """The columns of a long table, with all their rows."""
    return [_described(encode(c, Reading())) for c in cleaned(source, Reading()).columns]


def _described(field: Field) -> ColumnSummary:
    present = field.present
    summary = ColumnSummary(
        name=field.name,
        kind=field.kind,
        used=field.used,
        missing=len(present) - int(present.sum()),
        distinct=field.distinct,
        levels=_levels(field),
        ordered=field.ordered,
        transform=field.transform,
        skewed=remedy_for_skew(field) is not None,
        role=field.role,
        reason=field.reason,
        label=field.column.title,
        unit=field.column.stated_unit,
        wild=0 if field.wild is None else int(field.wild.sum()),
    )
    numbers = field.values[~np.isnan(field.values)]
    if len(numbers) and field.kind in ("numeric", "binary", "constant"):
        summary.mean = _finite(numbers.mean())
        summary.min, summary.max = _finite(numbers.min()), _finite(numbers.max())
        transformed = field.transformed()
        summary.variance = _finite(variance(transformed))
        summary.histogram = _histogram(transformed[~np.isnan(transformed)], field.distinct)
    return summary


def _histogram(values: Floats, distinct: int) -> Histogram | None:
    low, high = values.min(), values.max()
    if not 0 < high - low < math.inf:
        return None
    bins = min(_BINS, distinct)
    places = np.minimum(((values - low) / (high - low) * bins).astype(int), bins - 1)
    edges = np.linspace(low, high, bins + 1)
    return Histogram(edges=edges.tolist(), counts=np.bincount(places, minlength=bins).tolist())


def _levels(field: Field) -> list[Level]:
    if field.levels:
        counts = np.bincount(field.values[field.present].astype(int), minlength=len(field.levels))
        labels = list(field.levels)
    elif field.distinct <= (20 if field.kind == "numeric" and not field.role else MAX_LEVELS):
        column = Column("", field.values) if field.kind in USABLE else field.column
        keys, first_rows = column.levels()
        order = np.argsort(column.numbers[first_rows], kind="stable")
        counts = np.bincount(keys[keys >= 0])[order]
        labels = [column.label(row) or "" for row in first_rows[order].tolist()]
    else:
        return []
    return [Level(label=label, count=n) for label, n in zip(labels, counts.tolist(), strict=True)]


def preview(table: Study) -> Preview:
    """The first rows, as they were understood."""
    count = min(_PREVIEW_ROWS, max(5, _PREVIEW_CELLS // len(table.fields)))
    numbers = table.row_numbers[:count].tolist()
    labels = [[field.column.label(row) for field in table.fields] for row in range(len(numbers))]
    rows = [[label and label[:200] for label in row] for row in labels]
    return Preview(row_numbers=numbers, rows=rows)
