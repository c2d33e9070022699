"""Rows that repeat each other: exactly, or nearly, as technical replicates do."""

from collections.abc import Iterator

import numpy as np

from nedag.arrays import Bools, Floats, Ints
from nedag.notices import Notice
from nedag.tables.remarks import rows_text, warning
from nedag.tables.variables import Study
from nedag.tables.variables.field import Field

_FEWEST_ROWS = 20
_FEWEST_VALUES = 13  # columns with fewer put rows on a grid
_MOST_MATCHED = 20_000
_MOST_MEASURED = 1_000
_LEAST_SHARE = 0.01
_BEYOND_CHANCE = 10.0
_LARGEST_GROUP = 12
_FEWEST_GROUPS = 6
_LEAST_JUMP = 1.5
_BEYOND_USUAL = 4.0

_HARM = "Each row counts as new evidence, so repeats can give strong false edges."


def replicates(study: Study) -> Iterator[Notice]:
    """Looked for only while no subject is marked."""
    fields, row_numbers = study.used, study.row_numbers
    numeric = [field for field in fields if field.kind == "numeric"]
    enough = len(numeric) >= 2 and len(row_numbers) >= _FEWEST_ROWS
    if study.role("subject") or not (enough and study.comparable):
        return
    if (repeats := _repeats(fields, numeric)).any():
        rows = row_numbers[: len(repeats)][repeats].tolist()
        among = f" of the first {len(repeats):,}" if len(repeats) < len(row_numbers) else ""
        message = (
            f"{repeats.sum():,}{among} rows repeat an earlier row in every column that is used: "
            f"{rows_text(rows)}. {_HARM} If they are copies or "
            "blanks, remove them from the file."
        )
        yield warning("repeated_rows", message, rows=rows)
        return
    fine = [_ranks(field.transformed()) for field in numeric if field.distinct >= _FEWEST_VALUES]
    if len(fine) > 1 and (size := _group_size(np.column_stack(fine))):
        message = (
            f"The rows come in tight groups of about {size}, as technical replicates do. {_HARM} "
            "If a group is one sample, mark the column that names it as the subject, and average."
        )
        yield warning("replicates", message)


def _codes(field: Field) -> Ints:
    return np.unique(field.transformed()[:_MOST_MATCHED], return_inverse=True)[1]


def _pairs(codes: Ints) -> int:
    """How many pairs of rows are equal."""
    counts = np.bincount(codes)
    return int(counts @ (counts - 1)) // 2


def _repeats(fields: list[Field], numeric: list[Field]) -> Bools:
    """Rows equal to an earlier one, if the two most varied columns make that far from chance."""
    rows = _codes(numeric[0])
    for field in fields:
        if not _pairs(rows):
            break
        rows = np.unique(rows * len(rows) + _codes(field), return_inverse=True)[1]
    repeats = np.ones(len(rows), dtype=bool)
    repeats[np.unique(rows, return_index=True)[1]] = False
    if repeats.sum() < max(2, _LEAST_SHARE * len(rows)):
        return np.zeros_like(repeats)
    first, second = sorted(_pairs(_codes(field)) for field in numeric)[:2]
    by_chance = first * second / (len(rows) * (len(rows) - 1) / 2)
    return repeats & (_pairs(rows) > _BEYOND_CHANCE * by_chance)


def _ranks(values: Floats) -> Floats:
    """From 0 to 1 over the leading rows; a missing cell is in the middle."""
    x = values[:_MOST_MEASURED]
    seen = np.sort(x[~np.isnan(x)])
    return np.where(np.isnan(x), 0.5, np.searchsorted(seen, x) / max(len(seen), 1))


def _group_size(points: Floats) -> int | None:
    """The k at which the distance to a row's k-th nearest neighbour jumps, if it does.

    On a smooth cloud of any dimension, k·log(distance k + 1 over distance k) is the same for all k.
    """
    squares = (points**2).sum(axis=1)
    distances = np.sqrt((squares[:, None] + squares - 2 * points @ points.T).clip(0))
    nearest = np.sort(distances, axis=1)[:, 1 : min(_LARGEST_GROUP, len(points) // 3) + 2]
    # Ranks move in steps, so a smaller distance than one step says no more.
    jumps = np.median(np.diff(np.log(nearest.clip(1 / len(points))), axis=1), axis=0)
    scaled = jumps * np.arange(1, len(jumps) + 1)
    best = int(jumps.argmax())
    plain = jumps[best] > np.log(_LEAST_JUMP) and scaled[best] > _BEYOND_USUAL * np.median(scaled)
    size, on_a_grid = best + 2, np.median(nearest[:, 0]) < 1e-6
    return size if plain and not on_a_grid and len(points) >= _FEWEST_GROUPS * size else None
