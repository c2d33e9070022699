"""Rows that equal an earlier one. They may be pasted copies, or be all that the table means."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nedag.arrays import Bools
from nedag.tables.doubts.doubt import Doubt
from nedag.tables.remarks import info, question, rows_text
from nedag.tables.variables import Study
from nedag.tables.variables.field import Field
from nedag.tables.variables.filters import repeats, row_keys

_FEWEST_ROWS = 20
_FEW = 0.01
_MANY = 0.25
_BEYOND_CHANCE = 10.0
_HALF = 3  # columns, at least


def repeated_rows(study: Study) -> Doubt | None:
    """Each copy counts as new evidence. A few change little, and many are asked about."""
    fields, rows = study.used, len(study.row_numbers)
    if study.reading.repeated_rows or len(fields) < 2 or rows < _FEWEST_ROWS:
        return None
    if any(field.distinct == rows for field in fields) or not study.comparable:
        return None
    again = repeats(study) & np.any([field.present for field in fields], axis=0)
    if again.sum() < max(2, _FEW * rows):
        return None
    copies = np.unique(row_keys(fields)[again], return_counts=True)[1]
    alike = len(copies) >= max(_FEWEST_ROWS, rows - again.sum()) and np.ptp(copies) == 0
    if not (alike or _beyond_chance(fields, again)):
        return None
    numbers = study.row_numbers[again]
    said = f"{len(numbers):,} of the {rows:,} rows equal an earlier one in every variable"
    message = f"{said} ({rows_text(numbers.tolist())})."
    answers = {"Count each once": {"repeated_rows": "once"}}
    if again.mean() < _MANY and copies.max() < max(10, 0.05 * rows):
        message += " All are used."
        return Doubt(info("repeated_rows", message, [], answers, numbers, True, f"{said}."))
    message += " Copies would give strong false edges. Are they separate observations?"
    answers["They are separate"] = {"repeated_rows": "all"}
    return Doubt(question("repeated_rows", message, [], answers, numbers))


def _beyond_chance(fields: list[Field], again: Bools) -> bool:
    """Whether distinct rows hardly ever agree in two measurements, or in half of the columns."""
    pairs, most = len(again) * (len(again) - 1) / 2, again.sum() / _BEYOND_CHANCE
    shares = sorted(_equal_pairs(f.values[~again]) for f in fields if f.kind == "numeric")
    if len(shares) > 1 and shares[0] * shares[1] * pairs < most:
        return True
    halves = (fields[::2], fields[1::2]) if len(fields) >= 2 * _HALF else ()
    return bool(halves) and all(_equal_pairs(row_keys(h)[~again]) * pairs < most for h in halves)


def _equal_pairs(x: NDArray[Any]) -> float:
    """The share of the pairs of rows that have the same value."""
    counts = np.unique(x, return_counts=True)[1]
    return float(counts @ (counts - 1) / max(len(x) * (len(x) - 1), 1))
