"""Cells of a numeric column that are not measurements: text, units and infinities."""

import re
from collections.abc import Iterator

import numpy as np

from nedag.arrays import Ints
from nedag.notices import Notice, listed
from nedag.tables.remarks import info, rows_text, warning
from nedag.tables.variables import Study
from nedag.tables.variables.field import Field

_INFINITY = re.compile(r"(?i)[-+−]?(?:inf|infinity|∞|1\.#inf0*)")


def stray_text(study: Study) -> Iterator[Notice]:
    """Text among numbers, and labels that an order of levels lacks."""
    for field in study.used:
        if field.ordered and (lost := field.column.present & ~field.present).any():
            words = dict.fromkeys(f'"{field.column.label(r)}"' for r in np.flatnonzero(lost)[:1000])
            rows = field.column.rows_in_file(study.row_numbers)[lost].tolist()
            message = (
                f"The ordered levels of {field.name} lack {listed(list(words))} "
                f"({rows_text(rows)}). Those cells count as missing."
            )
            yield warning("unlisted_levels", message, [field.name], rows=rows)
    mixed = [field for field in study.used if field.measured and field.column.text_counts]
    for field in mixed:
        yield from _text_notices(field, field.column.rows_in_file(study.row_numbers))


def spelling(study: Study) -> Iterator[Notice]:
    """Units that were dropped, and decimal marks that were mixed."""
    measured = [field.column for field in study.used if field.measured]
    if units := {column.name: column.unit for column in measured if column.unit}:
        shown = listed([f"{name} ({unit})" for name, unit in units.items()])
        yield info("units_in_cells", f"The numbers were read without their unit in {shown}.", units)
    if mixed := {column.name: column.other_mark for column in measured if column.other_mark}:
        shown = listed([f'{name} (as in "{cell}")' for name, cell in mixed.items()], 4)
        message = f"Both points and commas serve as the decimal mark in {shown}."
        yield warning(
            "mixed_decimal_marks", f"{message} Both were read as such. Check those cells.", mixed
        )


def _text_notices(field: Field, row_numbers: Ints) -> Iterator[Notice]:
    infinite = [word for word in field.column.text_counts if _INFINITY.fullmatch(word)]
    text = [word for word in field.column.text_counts if word not in infinite]
    for code, words, what in (("infinite", infinite, "infinite"), ("stray_text", text, "text")):
        if not words:
            continue
        rows = row_numbers[field.column.has_word(words)].tolist()
        examples = listed([f'"{word[:40]}"' for word in words], 4)
        message = (
            f"{field.name} holds numbers, but is {what} in {rows_text(rows)}: {examples}. "
            "Those cells count as missing."
        )
        yield warning(
            code,
            message,
            [field.name],
            rows=rows,
            public=f"Cells of {field.name} that hold no number count as missing ({len(rows):,}).",
        )
