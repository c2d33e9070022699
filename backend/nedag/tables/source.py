"""From a file's bytes to UTF-8 text."""

import codecs
import gzip
import io
import re
import zlib
from pathlib import Path

from nedag.errors import NedagError
from nedag.tables import limits

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OTHER_FORMATS = {
    rb"%PDF": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*": "an image",
    rb"PAR1\x15|ARROW1": "a Parquet or Arrow file",
    rb"\$FL[23]@": "an SPSS file",
    rb"FCS\d\.\d  ": "a flow cytometry (FCS) file",
    rb"\x89HDF": "an HDF5 file",
    rb"RD[XA]\d\n|X\n\x00\x00": "an R data file",
    rb"\{\\rtf": "a rich-text document",
    rb"(?i)\s*<(?:!doctype|html|\?xml|table|stata_dta)": "a web page or XML document",
    rb'\s*(?:\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*\[': "a JSON document",
}
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1e]")
_SAMPLE = 65_536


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


def unpacked(content: bytes) -> bytes:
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
    """Recode a text file, and name the encoding that it had."""
    _refuse_other_formats(content)
    encoding = encoding or _wide_encoding(content)
    if encoding:
        content = _recoded(content, encoding)
    elif _is_utf8(content):
        encoding = "utf-8"
    else:
        content, encoding = _from_cp1252(content), "cp1252"
    content = content.removeprefix(codecs.BOM_UTF8).rstrip(b"\x00\x1a")
    _refuse_other_formats(content)
    sample = re.sub(rb"(?<!\x00)\x00++(?=[,;\t\r\n\"])", b"", content[:_SAMPLE])
    if len(_CONTROL.findall(sample)) > 2 + len(sample) // 50:
        raise _not_a_table("a binary file")
    return content.replace(b"\x00", b"").replace(b"\x1f", b" "), encoding


def _not_a_table(what: str) -> NedagError:
    return NedagError(
        "not_a_table", f"This is {what}, not a table. Export the data as CSV or as Excel."
    )


def _refuse_other_formats(content: bytes) -> None:
    for pattern, what in _OTHER_FORMATS.items():
        if re.match(pattern, content[:512]):
            raise _not_a_table(what)


def _wide_encoding(content: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return encoding
    even, odd = content[:_SAMPLE:2], content[1:_SAMPLE:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > len(high) / 2 and low.count(0) < len(low) / 10:
            return encoding
    return None


def _recoded(content: bytes, encoding: str) -> bytes:
    try:
        return content.decode(encoding).encode()
    except UnicodeError:
        problem = f"The file is not valid {encoding} text. Save it again as CSV in UTF-8."
    except (LookupError, ValueError):
        problem = f'"{encoding}" is not an encoding. Try utf-8, utf-16 or cp1252.'
    raise NedagError("unreadable_file", problem)


def _is_utf8(content: bytes) -> bool:
    try:
        return content.isascii() or bool(content.decode())
    except UnicodeDecodeError:
        return False


def _from_cp1252(content: bytes) -> bytes:
    """Recode the bytes that are not UTF-8, as a file edited on two systems has both."""
    text = content.decode(errors="surrogateescape")
    for byte in range(0x80, 0x100):
        text = text.replace(chr(0xDC00 + byte), bytes([byte]).decode("cp1252", "replace"))
    return text.encode()
