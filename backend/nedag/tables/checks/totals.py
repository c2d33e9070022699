"""Rows of totals or means that were not recognised as a footer, and so count as data."""

from collections.abc import Iterator

import numpy as np

from nedag.notices import Notice, listed
from nedag.tables.cells.footer import SUMMARY
from nedag.tables.remarks import warning
from nedag.tables.variables import Study
from nedag.tables.variables.field import Field


def total_rows(study: Study) -> Iterator[Notice]:
    """Rows that are labelled as summaries, or a last row that sums the others."""
    reading, last = study.reading, int(study.row_numbers[-1])
    for field in study.fields:
        named = field.kind in ("identifier", "date") or field.measured
        words = [word for word in field.column.text_counts if word[-1].isalpha()] if named else []
        if labels := [word for word in words if SUMMARY.fullmatch(word)]:
            before = reading.filters[field.name].drop if field.name in reading.filters else []
            yield warning(
                "total_rows",
                f"Rows where {field.name} says {listed(labels)} look like summaries of other rows, "
                "but count as data.",
                [field.name],
                {"Leave them out": {"filters": {field.name: {"drop": [*before, *labels]}}}},
            )
            return
    numeric = [field for field in study.fields if field.kind == "numeric" and field.measured]
    enough = len(study.row_numbers) >= 5 and len(numeric) >= 2 and not reading.transpose
    if enough and all(map(_ends_in_its_sum, numeric[-20:])):
        message = f"Row {last} holds the sums of the rows above it, but counts as data."
        fixes = {"Leave it out": {"last_row": last - 1}}
        yield warning("total_rows", message, fixes=fixes, rows=[last])


def _ends_in_its_sum(field: Field) -> bool:
    total = np.nansum(field.values[:-1])
    return bool(total and abs(field.values[-1] - total) < 1e-3 * abs(total))
