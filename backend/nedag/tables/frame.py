"""A pandas DataFrame or a NumPy array as a grid."""

import hashlib
from dataclasses import replace
from typing import Any

import numpy as np

from nedag.errors import NedagError
from nedag.tables import limits
from nedag.tables.cells import clean
from nedag.tables.column import JOIN, Column
from nedag.tables.decimals import parse_columns
from nedag.tables.grid import Grid
from nedag.tables.header import distinct_names, is_unnamed
from nedag.tables.reading import Reading
from nedag.tables.sheet_to_csv import cell_text
from nedag.tables.summary import Guesses


def frame_grid(data: Any, reading: Reading) -> Grid:
    """Rows are numbered from 1, by position."""
    frame = _as_frame(data)
    if reading.transpose:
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
    columns = []
    for place, name in enumerate(names):
        series = frame.iloc[:, place]
        if series.dtype.kind in "fiu":
            column = _numeric(name, series)
        else:
            (column,), _, doubts = parse_columns(
                [name], [_joined(name, series)], None, reading.decimal
            )
            notices += doubts
        labels = place == 0 and is_unnamed(given[0])
        columns.append(replace(column, row_names=labels, factor=series.dtype.name == "category"))
    guesses = Guesses(format="frame", last_row=rows, transpose=reading.transpose)
    return Grid(columns, np.arange(1, rows + 1), guesses, notices)


def grid_checksum(grid: Grid) -> str:
    digest = hashlib.sha256()
    for column in grid.columns:
        digest.update(JOIN.join([column.name, *column.words, ""]).encode())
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


def _joined(name: str, series: Any) -> str:
    if series.dtype.kind == "c":
        raise NedagError(
            "not_a_table", f"{name} holds complex numbers. Give its real part or its modulus."
        )
    if series.dtype.kind == "m":
        series = series.dt.total_seconds().map("{!r} s".format, na_action="ignore")
    cells = zip(series.tolist(), series.isna().tolist(), strict=True)
    return JOIN.join("" if gap else cell_text(cell).replace(JOIN, " ") for cell, gap in cells)
