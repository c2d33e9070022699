"""Write one sheet of a workbook as CSV. This file runs as a program, in a process of its own.

The parser lays a sheet out in full, so two far-apart cells or a damaged file can make it abort.
Standard input holds a line of JSON options and then the workbook. Standard output gets a line
of JSON about the sheets, and then the CSV.
"""

import contextlib
import csv
import io
import json
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

TOO_LARGE = 3
PASSWORD = 4
_MEMORY = 4 * 2**30


def cell_text(value: Any) -> str:
    """A number with three decimals gets a fourth, so that it cannot be taken for thousands."""
    if not isinstance(value, float):
        return str(value)
    text = float.__repr__(value).removesuffix(".0")
    return f"{text}0" if text[-4:-3] == "." and text[-3:].isdecimal() else text


def _rows(sheet: Any) -> Iterator[list[Any]]:
    return iter(sheet.iter_rows() if sheet.height else ())


def _holds_a_table(sheet: Any) -> bool:
    counts = (
        sum(isinstance(cell, int | float) for cell in row) for row in islice(_rows(sheet), 500)
    )
    return sum(count >= 2 for count in counts) >= 3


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


def main() -> int:
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
    options = json.loads(sys.stdin.buffer.readline())
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    except PasswordError:
        return PASSWORD
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if options["sheet"] is None:
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        sheet = _first_table(book, visible or names)
    else:
        sheet = book.get_sheet_by_name(options["sheet"]) if options["sheet"] in names else None
    with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as out:
        print(json.dumps({"sheets": names, "sheet": sheet and sheet.name}), file=out)
        writer, size = csv.writer(out), 0
        for row in _rows(sheet) if sheet else ():
            size += writer.writerow(map(cell_text, row))
            if size > options["most_bytes"]:
                return TOO_LARGE
    return 0


if __name__ == "__main__":
    sys.exit(main())
