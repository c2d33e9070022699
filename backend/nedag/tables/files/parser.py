"""Parse a workbook. This file runs as a program, in a process of its own.

The parser lays a sheet out in full, so two far-apart cells or a damaged file can make it abort.
Standard input holds the pickled arguments of `read_sheet`, and standard output gets its answer.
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
    pickle.dump(read_sheet(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
