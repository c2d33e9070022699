"""The rows that the user chose."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nedag.arrays import Bools
from nedag.notices import Notice, listed
from nedag.tables import limits
from nedag.tables.cells import Column
from nedag.tables.reading import Filter, Reading
from nedag.tables.remarks import info, refusal, warning
from nedag.tables.variables.field import Field
from nedag.tables.variables.study import Study


def _matches(column: Column, cells: list[str]) -> Bools:
    return column.equals(cells) | (~column.present if "" in cells else False)


def _passes(column: Column, test: Filter) -> Bools:
    rows = ~_matches(column, test.drop)
    if test.keep is not None:
        rows &= _matches(column, test.keep)
    if test.min is not None:
        rows &= column.numbers >= test.min
    if test.max is not None:
        rows &= column.numbers <= test.max
    return rows


def _described(name: str, test: Filter) -> str:
    parts = [f"is {listed(test.keep).replace(' and ', ' or ')}"] if test.keep else []
    if test.drop:
        parts.append(f"is not {listed([cell or 'missing' for cell in test.drop])}")
    parts += [f"is at least {test.min:g}"] if test.min is not None else []
    parts += [f"is at most {test.max:g}"] if test.max is not None else []
    return f"{name} {' and '.join(parts) or 'passes its filter'}"


def filter_rows(columns: list[Column], reading: Reading) -> tuple[Bools, list[Notice]]:
    """The rows that pass every filter."""
    rows = np.ones(len(columns[0].numbers), dtype=bool)
    tests, notices = [], []
    for column in columns:
        if (test := reading.filters.get(column.name)) is None:
            continue
        rows &= _passes(column, test)
        tests.append(_described(column.name, test))
        named = [*(test.keep or []), *test.drop][: limits.MAX_LEVELS]
        if absent := [f'"{cell}"' for cell in named if not _matches(column, [cell]).any()]:
            message = f"The filter on {column.name} names {listed(absent)}, which no row holds."
            notices.append(warning("filter_unmatched", message, [column.name]))
    undo = {"Use all rows": {"filters": None}}
    if not rows.any():
        raise refusal("no_rows", f"There is no row where {listed(tests)}. Change the filter.", undo)
    if tests:
        message = f"Using the {rows.sum():,} of {len(rows):,} rows where {listed(tests)}."
        names = listed(list(reading.filters))
        said = f"Filters on {names} kept {rows.sum():,} of {len(rows):,} rows."
        notices.append(info("filtered", message, reading.filters, undo, public=said))
    return rows, notices


def row_keys(fields: list[Field]) -> NDArray[np.uint64]:
    """Equal for rows that are equal in all these columns."""
    keys = np.zeros(len(fields[0].values), np.uint64)
    for field in fields:
        cells = field.values + 0.0 if field.used else field.column.levels()[0]
        keys = pd.util.hash_array(keys ^ pd.util.hash_array(cells))
    return keys


def repeats(study: Study) -> Bools:
    """The rows that equal an earlier one in every variable, and in the design."""
    fields = [field for field in study.fields if field.used or field.role] or study.fields
    return pd.Series(row_keys(fields)).duplicated().to_numpy()


def count_rows_once(study: Study) -> Study:
    """The step for `repeated_rows`."""
    if study.reading.repeated_rows != "once" or not (again := repeats(study)).any():
        return study
    message = f"Rows that repeat an earlier one are left out: {again.sum():,} of {len(again):,}."
    undo, rows = {"Count every row": {"repeated_rows": "all"}}, study.row_numbers[again]
    return study.take(~again).changed(info("rows_once", message, [], undo, rows, public=True))


def keep_complete_rows(study: Study) -> Study:
    """The step for `complete_rows`."""
    if not study.reading.complete_rows or (rows := study.complete_rows()).all():
        return study
    undo = {"Keep rows with gaps": {"complete_rows": None}}
    if not rows.any():
        message = "No row is complete. Keep the rows with gaps, or leave out the gappiest columns."
        raise refusal("no_rows", message, undo)
    message = f"Using only the {rows.sum():,} complete rows of {len(rows):,}."
    notice = info("complete_rows", message, fixes=undo, rows=study.row_numbers[~rows], public=True)
    return study.take(rows).changed(notice)
