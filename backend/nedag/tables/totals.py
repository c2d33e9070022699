"""Rows of totals or means that were not recognised as a footer, and so count as data."""

import numpy as np

from nedag.notices import Fix, Notice, listed
from nedag.tables.column import Integers
from nedag.tables.field import Field
from nedag.tables.footer import SUMMARY
from nedag.tables.reading import Reading


def total_row_notices(fields: list[Field], row_numbers: Integers, reading: Reading) -> list[Notice]:
    for field in fields:
        if field.kind in ("identifier", "date") or field.measured:
            words = [word for word in field.column.text_counts if word[-1].isalpha()]
            if labels := [word for word in words if SUMMARY.fullmatch(word)]:
                return [_labelled(field.name, labels, reading)]
    numeric = [field for field in fields if field.kind == "numeric" and field.measured]
    if len(row_numbers) < 5 or len(numeric) < 2 or reading.transpose:
        return []
    if not all(_ends_in_its_sum(field) for field in numeric[-20:]):
        return []
    last = int(row_numbers[-1])
    return [
        Notice(
            code="total_rows",
            level="warning",
            message=f"Row {last} holds the sums of the rows above it, but counts as data.",
            rows=[last],
            fixes=[Fix(label="Leave it out", reading={"last_row": last - 1})],
        )
    ]


def _ends_in_its_sum(field: Field) -> bool:
    total = np.nansum(field.values[:-1])
    return bool(total and abs(field.values[-1] - total) < 1e-3 * abs(total))


def _labelled(name: str, labels: list[str], reading: Reading) -> Notice:
    before = reading.filters[name].drop if name in reading.filters else []
    patch = {"filters": {name: {"drop": [*before, *labels]}}}
    return Notice(
        code="total_rows",
        level="warning",
        message=f"Rows where {name} says {listed(labels)} look like summaries of other rows, "
        "but count as data.",
        columns=[name],
        fixes=[Fix(label="Leave them out", reading=patch)],
    )
