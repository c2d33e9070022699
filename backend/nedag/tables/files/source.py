"""Load a file, and tell its format from its content."""

import gzip
import io
import re
import zlib
from pathlib import Path

from nedag.errors import NedagError
from nedag.tables import limits
from nedag.tables.files.delimited import text_grid
from nedag.tables.files.grid import Grid
from nedag.tables.files.statistical import statistical_grid
from nedag.tables.files.workbook import is_workbook, workbook_grid
from nedag.tables.reading import Reading
from nedag.tables.remarks import refusal
from nedag.text import decode

_OTHER_FORMATS = {
    rb"%PDF": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*": "an image",
    rb"ARROW1": "an Arrow file",
    rb"FCS\d\.\d  ": "a flow cytometry (FCS) file",
    rb"\x89HDF": "an HDF5 file",
    rb"RD[XA]\d\n|X\n\x00\x00": "an R data file",
    rb"\{\\rtf": "a rich-text document",
    rb"(?i)\s*<(?:!doctype|html|\?xml|table)": "a web page or XML document",
    rb'\s*(?:\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*\[': "a JSON document",
}
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1e]")


def load(source: bytes | Path | str) -> bytes:
    """The bytes given, or those of the file at the path given."""
    if isinstance(source, Path | str):
        path = Path(source)
        try:
            with path.open("rb") as file:
                if path.stat().st_size > limits.MAX_BYTES:
                    raise limits.too_large()
                source = file.read(limits.MAX_BYTES + 1)
        except OSError as error:
            raise NedagError(
                "unreadable_file", f"Cannot open {path}: {error.strerror}. Check the path."
            ) from None
    if len(source) > limits.MAX_BYTES:
        raise limits.too_large()
    return bytes(source)


def read_grid(content: bytes, reading: Reading) -> Grid:
    """The cells of a file of any format that NEDAG reads."""
    content = _unpacked(content)
    if is_workbook(content):
        return workbook_grid(content, reading)
    if reading.sheet is not None:
        message = f'This is no workbook, so it has no sheet "{reading.sheet}". Leave the sheet out.'
        raise NedagError("unknown_sheet", message)
    grid = statistical_grid(content, reading)
    return grid or text_grid(*to_utf8(content, reading.encoding), reading)


def _unpacked(content: bytes) -> bytes:
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limits.MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise NedagError(
            "unreadable_file", "The compressed file is damaged. Copy it again, or unpack it first."
        ) from None
    if len(content) > limits.MAX_BYTES:
        raise limits.too_large("Unpacked, the file is")
    return content


def to_utf8(content: bytes, encoding: str | None = None) -> tuple[bytes, str]:
    """A text file as UTF-8, which takes least memory, and the encoding that it had."""
    for pattern, what in _OTHER_FORMATS.items():
        if re.match(pattern, content[:512].removeprefix(b"\xef\xbb\xbf")):
            message = f"This is {what}, which NEDAG does not read."
            raise NedagError("not_a_table", f"{message} Export the table as CSV or as Excel.")
    text, encoding = decode(content, encoding)
    content = text.encode(errors="replace").rstrip(b"\x00\x1a")
    sample = re.sub(rb"(?<!\x00)\x00++(?=[,;\t\r\n\"])", b"", content[:65_536])
    if len(_CONTROL.findall(sample)) > 2 + len(sample) // 50:
        message = (
            "This is a binary file, or UTF-16 text without a byte order mark. Export the table as "
            "CSV or as Excel, or set the encoding."
        )
        raise refusal("not_a_table", message, {"Read it as UTF-16": {"encoding": "utf-16-le"}})
    return content.replace(b"\x00", b"").replace(b"\x1f", b" "), encoding
