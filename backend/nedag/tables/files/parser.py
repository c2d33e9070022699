"""Parse a binary file. This runs as a program, in a process of its own.

A damaged file, or a sheet with two far-apart cells, can make a compiled parser abort. Standard
input holds a function's name and arguments, pickled, and standard output gets its answer.
"""

import contextlib
import io
import pickle
import sys
from itertools import islice
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

_MEMORY = 4 * 2**30


def read_sheet(content: bytes, name: str | None, most_cells: int) -> tuple[Any, ...]:
    """The names of the sheets, the one that was read (None if it is not there), and its rows."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if not names or name not in (None, *names):
        return names, None, []
    sheet = _first_table(book, (visible or names) if name is None else [name])
    if sheet.total_height * sheet.total_width > most_cells:
        raise MemoryError
    return names, sheet.name, sheet.to_python(skip_empty_area=False)


def read_parquet(content: bytes, most_cells: int) -> Any:
    """A DataFrame. An index that pandas stored under a name becomes a column."""
    from pyarrow import BufferReader, parquet

    file = parquet.ParquetFile(BufferReader(content))
    if file.metadata.num_rows * file.metadata.num_columns > most_cells:
        raise MemoryError
    frame = file.read(use_threads=False).to_pandas(use_threads=False)
    return frame.reset_index() if any(frame.index.names) else frame


def read_statistical(content: bytes, most_cells: int, reader: str, encoding: str | None) -> Any:
    """A DataFrame of the file's codes, with what the file says about them in its `attrs`."""
    import pyreadstat

    def read(**options: Any) -> Any:
        return getattr(pyreadstat, reader)(io.BytesIO(content), encoding=encoding, **options)

    about = read(metadataonly=True, **({"user_missing": True} if reader == "read_sav" else {}))[1]
    if (about.number_rows or 0) * about.number_columns > most_cells:
        raise MemoryError
    frame = read()[0]
    frame.attrs = {
        "labels": about.column_names_to_labels,
        "levels": about.variable_value_labels,
        "measures": about.variable_measure,
        "missing": about.missing_ranges,
    }
    return frame


def _holds_a_table(sheet: Any) -> bool:
    rows = islice(sheet.iter_rows() if sheet.height else (), 500)
    return sum(sum(isinstance(cell, int | float) for cell in row) >= 2 for row in rows) >= 3


def _first_table(book: Any, names: list[str]) -> Any:
    """The first sheet with rows of numbers, as notes often come first. Else the largest."""
    largest = None
    for name in names:
        sheet = book.get_sheet_by_name(name)
        if _holds_a_table(sheet):
            return sheet
        if largest is None or sheet.height * sheet.width > largest.height * largest.width:
            largest = sheet
    return largest


if __name__ == "__main__":
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
    function, *arguments = pickle.load(sys.stdin.buffer)
    pickle.dump(globals()[function](*arguments), sys.stdout.buffer)
