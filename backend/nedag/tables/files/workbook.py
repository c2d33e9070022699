"""Excel and OpenDocument workbooks."""

import io
import zipfile
import zlib

from nedag.errors import NedagError
from nedag.notices import listed
from nedag.tables import limits
from nedag.tables.files.grid import Grid
from nedag.tables.files.hidden import hidden_rows
from nedag.tables.files.isolated import parse_isolated
from nedag.tables.reading import Reading
from nedag.tables.remarks import Fixes, info, refusal
from nedag.tables.summary import Guesses

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    """Whether the file starts as a workbook does."""
    return content.startswith((_ZIP, _OLD_EXCEL))


def workbook_grid(content: bytes, reading: Reading) -> Grid:
    """The sheet that the reading names, or else the first that holds a table."""
    if content.startswith(_ZIP):
        _check_unpacked_size(content)
    sheets, sheet, typed = parse_isolated(
        ("read_sheet", content, reading.sheet, limits.MAX_CELLS),
        _unreadable(),
        limits.too_large("With the empty cells between its farthest values, the sheet is"),
    )
    if not sheets:
        raise _unreadable()
    if sheet is None:
        message = f'The workbook has no sheet "{reading.sheet}". Choose one of {listed(sheets)}.'
        raise refusal("unknown_sheet", message, other_sheets(sheets, None, 20))
    others = [name for name in sheets if name != sheet]
    message = f'Read the sheet "{sheet}". The workbook also has {listed(others)}.'
    notice = info("other_sheets", message, fixes=other_sheets(sheets, sheet, 3))
    shown = ((number, list(map(cell_text, row))) for number, row in enumerate(typed, 1))
    return Grid(
        ((number, cells) for number, cells in shown if "".join(cells).strip()),
        Guesses(format="workbook", sheet=sheet),
        [",".join(map(cell_text, row[:200]))[:200].replace("\n", " ") for row in typed[:30]],
        typed=typed,
        hidden=hidden_rows(content, sheet, len(typed)) if content.startswith(_ZIP) else [],
        sheets=sheets,
        notices=[notice] if others and reading.sheet is None else [],
    )


def cell_text(value: object) -> str:
    """A typed cell as a spreadsheet shows it."""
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
