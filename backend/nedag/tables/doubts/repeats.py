"""Rows that equal an earlier one. They may be pasted copies, or be all that the table means."""

import numpy as np

from nedag.arrays import Bools, Floats
from nedag.tables.doubts.doubt import Doubt
from nedag.tables.remarks import info, question, rows_text
from nedag.tables.variables import Study
from nedag.tables.variables.filters import repeats

_FEWEST_ROWS = 20
_MOST_ROWS = 20_000
_FEW = 0.01
_MANY = 0.25
_BEYOND_CHANCE = 10.0


def repeated_rows(study: Study) -> Doubt | None:
    """Each copy counts as new evidence. A few change little, and many are asked about."""
    rows = min(len(study.row_numbers), _MOST_ROWS)
    numeric = [field.values[:rows] for field in study.used if field.kind == "numeric"]
    if study.reading.repeated_rows or len(numeric) < 2 or rows < _FEWEST_ROWS:
        return None
    first, second = sorted(map(_equal_pairs, numeric))[:2]
    if not second:
        return None
    again = repeats(study)
    if again.sum() < max(2, _FEW * len(again)):
        return None
    # What is repeated must be rare among the distinct rows, or the repeats are a matter of chance.
    once = ~again[:rows]
    first, second = sorted(_equal_pairs(x[once]) for x in numeric)[:2]
    if first * second * rows * (rows - 1) / 2 > again[:rows].sum() / _BEYOND_CHANCE:
        return None
    numbers = study.row_numbers[again]
    said = f"{len(numbers):,} of the {len(again):,} rows equal an earlier one in every variable"
    message = f"{said} ({rows_text(numbers.tolist())})."
    answers = {"Count each once": {"repeated_rows": "once"}}
    if again.mean() < _MANY and _most_copies(numeric, again[:rows]) < max(10, 0.05 * rows):
        message += " All are used."
        return Doubt(info("repeated_rows", message, [], answers, numbers, True, f"{said}."))
    message += " Copies would give strong false edges. Are they separate observations?"
    answers["They are separate"] = {"repeated_rows": "all"}
    return Doubt(question("repeated_rows", message, [], answers, numbers))


def _equal_pairs(x: Floats) -> float:
    """The share of the pairs of rows that have the same value."""
    counts = np.unique(x, return_counts=True)[1]
    return float(counts @ (counts - 1) / max(len(x) * (len(x) - 1), 1))


def _most_copies(columns: list[Floats], again: Bools) -> int:
    """Of any one row that has values."""
    copies = np.column_stack(columns)[again]
    copies = np.nan_to_num(copies[~np.isnan(copies).all(axis=1)])
    return int(np.unique(copies, axis=0, return_counts=True)[1].max(initial=0))
