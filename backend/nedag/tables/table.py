"""A table under one reading: what the page shows, and what the learner takes."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from nedag.dataset import Dataset, Variable
from nedag.errors import NedagError
from nedag.notices import Notice
from nedag.tables import limits
from nedag.tables.conditions import intervened
from nedag.tables.delimited import read_delimited
from nedag.tables.describe import describe_column, preview
from nedag.tables.frame import frame_grid, grid_checksum
from nedag.tables.grid import Grid
from nedag.tables.prepare import prepare
from nedag.tables.reading import Reading
from nedag.tables.records import unwrapped
from nedag.tables.selection import settle_names
from nedag.tables.size import complete_rows
from nedag.tables.source import load, to_utf8, unpacked
from nedag.tables.subjects import subject_numbers
from nedag.tables.summary import Guesses, TableSummary
from nedag.tables.workbook import is_workbook, read_workbook

GivenReading = Reading | Mapping[str, Any] | None

# A table with one of these can be shown and mended, but not learned from.
_BLOCKING = ("too_many_variables", "too_few_variables", "no_condition_found")


class Table:
    """Made by `read_table` or `table_from_frame`, and never changed."""

    def __init__(
        self,
        cut: Callable[[Reading], Grid],
        grid: Grid,
        reading: Reading,
        name: str,
        checksum: str,
        forget_unknown: bool = False,
    ) -> None:
        self._cut, self._grid = cut, grid
        self.name, self.checksum = name, checksum
        names = [column.name for column in grid.columns]
        self.reading, forgotten = settle_names(reading, names, forget_unknown)
        with np.errstate(all="ignore"):  # Values near 1e308 overflow, and give no figure.
            self._prepared = prepare(grid, self.reading)
        notices = [*forgotten, *grid.notices, *self._prepared.notices]
        self.notices: list[Notice] = sorted(notices, key=lambda notice: notice.level != "warning")

    def reread(self, reading: GivenReading, forget_unknown: bool = False) -> "Table":
        """The same data under another reading. The file is parsed again only if it must be."""
        reading = Reading.parse(reading)
        grid = self._grid if reading.layout() == self.reading.layout() else self._cut(reading)
        return Table(self._cut, grid, reading, self.name, self.checksum, forget_unknown)

    @property
    def nbytes(self) -> int:
        """Roughly the memory that it holds."""
        columns = [*self._grid.columns, *(field.column for field in self._prepared.fields)]
        arrays = [array for column in columns for array in (column.numbers, column.codes)]
        arrays += [field.values for field in self._prepared.fields]
        sizes = {id(array): array.nbytes for array in arrays if array is not None}
        words = sum(len(column.words) for column in self._grid.columns)
        return self._grid.file_bytes + sum(sizes.values()) + 120 * words

    def variables(self) -> tuple[Variable, ...]:
        return tuple(field.variable() for field in self._prepared.used)

    def left_out(self) -> dict[str, str]:
        """Why each column that is not a variable is not."""
        return {field.name: field.reason for field in self._prepared.fields if field.reason}

    def summary(self) -> TableSummary:
        table, grid = self._prepared, self._grid
        rows = len(table.row_numbers)
        with np.errstate(all="ignore"):
            columns = [describe_column(field) for field in table.fields]
        return TableSummary(
            rows=rows,
            columns=columns,
            notices=self.notices,
            rows_read=len(grid.row_numbers),
            complete_rows=int(complete_rows(table.used, rows).sum()),
            variables=len(table.used),
            file_name=self.name,
            sheets=grid.sheets,
            guesses=grid.guesses,
            preview=preview(table),
            top_lines=grid.top_lines,
        )

    def ensure_usable(self) -> None:
        """Raise the error that `dataset` would, without building the dataset."""
        for notice in self.notices:
            if notice.code in _BLOCKING:
                raise limits.refusal(notice.code, notice.message, *notice.fixes)

    def dataset(self) -> Dataset:
        self.ensure_usable()
        table = self._prepared
        used, subject, condition = table.used, table.role("subject"), table.role("condition")
        return Dataset(
            variables=self.variables(),
            values=np.column_stack([field.transformed() for field in used]),
            row_numbers=table.row_numbers,
            subjects=subject_numbers(subject) if subject else None,
            intervened=intervened(condition, [f.name for f in used], self.reading)
            if condition
            else None,
            notices=tuple(self.notices),
            checksum=self.checksum,
            file_name=self.name,
            reading=self.reading.to_dict(),
        )


def _file_grid(content: bytes, reading: Reading) -> Grid:
    size = len(content)
    content = unpacked(content)
    if is_workbook(content):
        grid = read_workbook(content, reading)
    elif reading.sheet is not None:
        message = f'This is a text file, so it has no sheet "{reading.sheet}". Leave the sheet out.'
        raise NedagError("unknown_sheet", message)
    else:
        text, encoding = to_utf8(content, reading.encoding)
        grid = read_delimited(unwrapped(text), reading, Guesses(format="text", encoding=encoding))
        if encoding == "cp1252" and reading.encoding is None:
            message = (
                "The file is not UTF-8, so it was read as Western European text (cp1252). "
                "If letters look wrong, set the encoding."
            )
            grid = replace(grid, notices=[*grid.notices, Notice(code="encoding", message=message)])
    return replace(grid, file_bytes=size)


def read_table(
    source: bytes | Path | str,
    reading: GivenReading = None,
    name: str = "",
    forget_unknown: bool = False,
) -> Table:
    """Read a file's bytes, or the file at a path. Its content decides the format, not its name.

    An override of a column that the table lacks is an error, unless `forget_unknown` is set.
    """
    reading = Reading.parse(reading)
    content = load(source)
    name = name or (Path(source).name if isinstance(source, Path | str) else "")
    cut, checksum = partial(_file_grid, content), hashlib.sha256(content).hexdigest()
    return Table(cut, cut(reading), reading, name, checksum, forget_unknown)


def table_from_frame(frame: Any, reading: GivenReading = None) -> Table:
    """Check a DataFrame or a 2-D array as a file is checked. An array's columns are x0, x1..."""
    reading = Reading.parse(reading)
    grid = frame_grid(frame, reading)
    return Table(partial(frame_grid, frame), grid, reading, "", grid_checksum(grid))
