"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from datetime import timedelta

from nedag.errors import NedagError
from nedag.notices import Notice, listed
from nedag.tables import limits
from nedag.tables.files.grid import Grid
from nedag.tables.files.hidden import Merge, hidden_rows, open_document_merges
from nedag.tables.files.isolated import parse_isolated
from nedag.tables.reading import Reading
from nedag.tables.remarks import Fixes, info, refusal
from nedag.tables.summary import Guesses

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
# The stream that holds a locked .xlsx, and the record that follows the start of a locked .xls.
_LOCKED = re.compile(
    "EncryptedPackage".encode("utf-16-le")
    + rb"|\x09\x08\x10\x00\x00\x06\x05\x00.{12}(?:\x86\x00{3})?\x2f\x00",
    re.DOTALL,
)


def is_workbook(content: bytes) -> bool:
    """Whether the file starts as a workbook does."""
    return content.startswith((_ZIP, _OLD_EXCEL))


def workbook_grid(content: bytes, reading: Reading) -> Grid:
    """The sheet that the reading names, or else the first that holds a table."""
    if content.startswith(_ZIP):
        _check_archive(content)
    elif _LOCKED.search(content):
        raise _locked()
    sheets, sheet, typed, merges = parse_isolated(
        ("read_sheet", content, reading.sheet),
        _unreadable(),
        limits.too_large("Unpacked, with the gaps between its farthest values, the sheet is"),
    )
    if not sheets:
        raise _unreadable()
    if sheet is None:
        message = f'The workbook has no sheet "{reading.sheet}". Choose one of {listed(sheets)}.'
        raise refusal("unknown_sheet", message, other_sheets(sheets, None, 20))
    others = [name for name in sheets if name != sheet]
    message = f'Read the sheet "{sheet}". The workbook also has {listed(others)}.'
    notice = info("other_sheets", message, fixes=other_sheets(sheets, sheet, 3))
    notices = [notice] if others and reading.sheet is None else []
    if content.startswith(_ZIP):
        merges = merges or open_document_merges(content, sheet)
    notices += _fill_merged(typed, merges, reading.transpose)
    shown = ((number, list(map(cell_text, row))) for number, row in enumerate(typed, 1))
    return Grid(
        ((number, cells) for number, cells in shown if "".join(cells).strip()),
        Guesses(format="workbook", sheet=sheet),
        [",".join(map(cell_text, row[:200]))[:200].replace("\n", " ") for row in typed[:30]],
        typed=typed,
        hidden=hidden_rows(content, sheet, len(typed)) if content.startswith(_ZIP) else [],
        sheets=sheets,
        notices=notices,
    )


def _fill_merged(rows: list[list[object]], merges: list[Merge], across: bool) -> list[Notice]:
    """Give a merged cell's value to each of its rows, or of its columns where those are samples.

    A title is merged across too, but starts at the edge of the table.
    """
    edge = min((k for row in rows[:50] for k, cell in enumerate(row) if cell != ""), default=0)
    filled, room = 0, len(rows) * len(rows[0]) if rows else 0
    for (top, left), (bottom, right) in merges:
        if top >= len(rows) or left >= len(rows[0]) or (value := rows[top][left]) == "":
            continue
        if across:
            places = [
                (top, k) for k in range(left + 1, min(right + 1, len(rows[0]))) if left > edge
            ]
        else:
            places = [(r, left) for r in range(top + 1, min(bottom + 1, len(rows)))]
        if (filled := filled + len(places)) > room:  # Only ranges that overlap can do this.
            raise _unreadable()
        for row, column in places:
            rows[row][column] = value
    message = f"Merged cells gave their value to the {filled:,} cells that they cover."
    return [info("merged_cells", message, public=True)] if filled else []


def cell_text(value: object) -> str:
    """A typed cell as a spreadsheet shows it. A duration is in seconds."""
    if isinstance(value, timedelta):
        return f"{value.total_seconds():.15g} s"
    text = str(value).replace("\x1f", " ")
    return text.removesuffix(".0") if isinstance(value, float) else text


def other_sheets(sheets: list[str], sheet: str | None, most: int) -> Fixes:
    """Offers to read another sheet."""
    return {f"Read {name}": {"sheet": name} for name in [n for n in sheets if n != sheet][:most]}


def _unreadable() -> NedagError:
    return NedagError(
        "unreadable_file",
        "This file is not a workbook that can be read: it is damaged, or another kind of document "
        "or archive. Open it in your spreadsheet program and save it as .xlsx or CSV.",
    )


def _locked() -> NedagError:
    message = "The workbook has a password. Save a copy without one, or as CSV."
    return NedagError("unreadable_file", message)


def _check_archive(content: bytes) -> None:
    """Reading each part to its end shows whether the archive tells the truth about its size."""
    locked = False
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(part.file_size for part in archive.infolist())
            damaged = size <= limits.MAX_BYTES and archive.testzip() is not None
            manifest = "META-INF/manifest.xml"
            if size <= limits.MAX_BYTES and manifest in archive.namelist():
                locked = b"encryption-data" in archive.read(manifest)
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError):
        raise _unreadable() from None
    if size > limits.MAX_BYTES:
        raise limits.too_large("Unpacked, the workbook is")
    if locked:
        raise _locked()
    if damaged:
        raise _unreadable()
