"""A pandas DataFrame or a NumPy array as columns."""

import hashlib
from dataclasses import replace
from typing import Any

import numpy as np

from nedag.arrays import Ints
from nedag.errors import NedagError
from nedag.tables import limits
from nedag.tables.cells.column import Column, Columns
from nedag.tables.cells.header import distinct_names, is_unnamed
from nedag.tables.cells.typed import typed_columns
from nedag.tables.files import Grid
from nedag.tables.reading import Reading
from nedag.tables.remarks import info, refusal
from nedag.tables.shapes import clean
from nedag.tables.summary import Guesses

_LONG = 10_000


def frame_columns(data: Any, reading: Reading) -> Columns:
    """Rows are numbered from 1, by position."""
    frame = _as_frame(data)
    first = reading.first_row or 1
    if first > min(max(len(frame), 1), reading.last_row or first):
        message = f"There is no row from the first to the last that you set, of {len(frame):,}."
        raise refusal("no_rows", message, {"Use all rows": {"first_row": None, "last_row": None}})
    frame = frame.iloc[first - 1 : reading.last_row]
    last = first + len(frame) - 1
    if reading.transpose:
        # A file has no index, so its first column names the variables.
        if (
            frame.shape[1] > 1
            and frame.index.dtype.kind == "i"
            and frame.dtypes.iloc[0].kind == "O"
        ):
            frame = frame.iloc[:, 1:].set_axis(frame.iloc[:, 0].tolist())
        frame = frame.T.infer_objects()
    rows, width = frame.shape
    if rows > limits.MAX_ROWS:
        raise limits.too_many_rows()
    if width > limits.MAX_COLUMNS:
        raise limits.too_many_columns(reading.transpose)
    if not rows or not width:
        raise NedagError("no_rows", f"The frame has {rows} rows and {width} columns. Give it data.")
    given = [_name(label) for label in frame.columns]
    names, notices = distinct_names(given, list(range(width)))
    series = dict(zip(names, (frame.iloc[:, place] for place in range(width)), strict=True))
    mixed = [name for name in names if series[name].dtype.kind not in "fiu"]
    spelled = [_spellings(series[name]) for name in mixed]
    cells = [_cells(name, own) for name, (own, _) in zip(mixed, spelled, strict=True)]
    parsed, _, doubts = typed_columns(mixed, cells, reading.decimal)
    parsed = [column.take(places) for column, (_, places) in zip(parsed, spelled, strict=True)]
    found = {column.name: _with_levels(column, series[column.name].dtype) for column in parsed}
    columns = [found.get(name) or _numeric(name, series[name]) for name in names]
    columns[0] = replace(columns[0], row_names=is_unnamed(given[0]))
    if reading.header_row is not None:
        message = "This table names its own columns, so the header row that you set is not used."
        undo = {"Take it back": {"header_row": None}}
        notices.append(info("header_row_unused", message, fixes=undo, public=True))
    guesses = Guesses(format="frame", first_row=first, last_row=last, transpose=reading.transpose)
    numbers = np.arange(rows) + (1 if reading.transpose else first)
    return Columns(columns, numbers, guesses, notices + doubts)


def frame_file_columns(grid: Grid, reading: Reading) -> Columns:
    """The columns of a file that was read as a frame."""
    found = frame_columns(grid.frame, reading)
    return Columns(
        [
            replace(
                c, title=clean(grid.labels.get(c.name, ""))[:200], nominal=c.name in grid.nominal
            )
            for c in found.columns
        ],
        found.row_numbers,
        found.guesses.model_copy(update={"program": grid.guesses.program}),
        [*grid.notices, *found.notices],
    )


def checksum(columns: list[Column]) -> str:
    """What stands for a frame where a file has the hash of its bytes."""
    digest = hashlib.sha256()
    for column in columns:
        digest.update("\x1f".join([column.name, *column.words, ""]).encode())
        digest.update(column.numbers.tobytes())
        digest.update(b"" if column.codes is None else column.codes.tobytes())
    return digest.hexdigest()


def _as_frame(data: Any) -> Any:
    import pandas as pd  # Half a second, which reading a file need not pay.

    if isinstance(data, pd.DataFrame):
        return data
    try:
        if isinstance(data, dict) or getattr(getattr(data, "dtype", None), "names", None):
            return pd.DataFrame(data)
        if np.ndim(data) == 2:
            frame = pd.DataFrame(data)
            names = getattr(data, "columns", None)
            frame.columns = [f"x{place}" for place in frame.columns] if names is None else names
            return frame
    except (ValueError, TypeError):
        pass
    raise NedagError(
        "not_a_table",
        "The data must be a DataFrame, or a two-dimensional array with a column for each variable.",
    )


def _name(label: Any) -> str:
    parts = label if isinstance(label, tuple) else (label,)
    return clean(" ".join(str(part) for part in parts if part is not None))


def _numeric(name: str, series: Any) -> Column:
    numbers = np.array(series.to_numpy(dtype=np.float64, na_value=np.nan), order="C")
    column = Column(name, numbers)
    return column.with_cell(np.isposinf(numbers), "inf").with_cell(np.isneginf(numbers), "-inf")


def _with_levels(column: Column, dtype: Any) -> Column:
    if dtype.name != "category":
        return column
    order = tuple(clean(str(level)) for level in dtype.categories) if dtype.ordered else ()
    return replace(column, factor=True, order=order)


def _spellings(series: Any) -> tuple[Any, Ints]:
    """The cells to parse, and each row's place among them. A long column's repeats are skipped."""
    if len(series) <= _LONG or series.dtype == object:
        return series, np.arange(len(series))
    places, distinct = series.factorize(use_na_sentinel=False)
    return distinct.to_series(), places.astype(np.int32)


def _cells(name: str, series: Any) -> list[Any]:
    if series.dtype.kind == "c":
        raise NedagError(
            "not_a_table", f"{name} holds complex numbers. Give its real part or its modulus."
        )
    cells = zip(series.tolist(), series.isna().tolist(), strict=True)
    return ["" if gap else cell for cell, gap in cells]
