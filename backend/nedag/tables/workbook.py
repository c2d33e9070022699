"""Excel and OpenDocument workbooks. A sheet becomes text, and is then read as text is."""

import io
import json
import re
import subprocess
import sys
import zipfile
import zlib
from dataclasses import replace

from nedag.errors import NedagError
from nedag.notices import Fix, Notice, listed
from nedag.tables import limits, sheet_to_csv
from nedag.tables.delimited import read_delimited
from nedag.tables.grid import Grid
from nedag.tables.reading import Reading
from nedag.tables.summary import Guesses

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_OUT_OF_ROOM = re.compile(rb"Cell limit exceeded|memory allocation|MemoryError")
_MOST_SECONDS = 300


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(content: bytes, reading: Reading) -> Grid:
    if content.startswith(_ZIP):
        _check_unpacked_size(content)
    line, _, text = _convert(content, reading.sheet).partition(b"\n")
    about = json.loads(line)
    sheet, sheets = about["sheet"], about["sheets"]
    others = [name for name in sheets if name != sheet]
    fixes = [Fix(label=f"Read {name}", reading={"sheet": name}) for name in others[:20]]
    if sheet is None:
        if not sheets:
            raise _unreadable()
        message = f'The workbook has no sheet "{reading.sheet}". Choose one of {listed(sheets)}.'
        raise limits.refusal("unknown_sheet", message, *fixes)
    try:
        text = text.replace(b"\x00", b"").replace(b"\x1f", b" ")
        grid = read_delimited(text, reading, Guesses(format="workbook", sheet=sheet))
    except NedagError as error:
        offered = [*error.details.get("fixes", []), *(fix.model_dump() for fix in fixes)]
        raise NedagError(
            error.code,
            f'Sheet "{sheet}": {error.message.replace("The file", "The sheet")}',
            {**error.details, "fixes": offered, "sheets": sheets},
        ) from None
    notices = list(grid.notices)
    if others and reading.sheet is None:
        message = f'Read the sheet "{sheet}". The workbook also has {listed(others)}.'
        notices.insert(0, Notice(code="other_sheets", message=message, fixes=fixes[:3]))
    return replace(grid, sheets=sheets, notices=notices)


def _unreadable() -> NedagError:
    return NedagError(
        "unreadable_file",
        "This file is not a workbook that can be read: it is damaged, or another kind of document "
        "or archive. Open it in your spreadsheet program and save it as .xlsx or CSV.",
    )


def _check_unpacked_size(content: bytes) -> None:
    """Reading each part to its end shows whether the archive tells the truth about its size."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(part.file_size for part in archive.infolist())
            damaged = size <= limits.MAX_BYTES and archive.testzip() is not None
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError):
        raise _unreadable() from None
    if size > limits.MAX_BYTES:
        raise limits.too_large("Unpacked, the workbook is")
    if damaged:
        raise _unreadable()


def _convert(content: bytes, sheet: str | None) -> bytes:
    options = json.dumps({"sheet": sheet, "most_bytes": limits.MAX_BYTES}).encode()
    try:
        child = subprocess.run(
            [sys.executable, "-P", sheet_to_csv.__file__],
            input=options + b"\n" + content,
            capture_output=True,
            timeout=_MOST_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise _unreadable() from None
    if child.returncode == sheet_to_csv.PASSWORD:
        raise NedagError(
            "unreadable_file", "The workbook has a password. Save a copy without one, or as CSV."
        )
    if child.returncode == sheet_to_csv.TOO_LARGE or _OUT_OF_ROOM.search(child.stderr):
        raise limits.too_large("With the empty cells between its farthest values, the sheet is")
    if child.returncode:
        raise _unreadable()
    return child.stdout
