"""Bytes to text, for every file that NEDAG reads."""

import codecs
from typing import NamedTuple

from charset_normalizer import from_bytes

from nedag.errors import NedagError

_ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_32", "utf_16_le", "utf_16_be"]


class Decoded(NamedTuple):
    """A file's text, without a byte order mark, and the encoding that it was read in."""

    text: str
    encoding: str


def decode(content: bytes, encoding: str | None = None) -> Decoded:
    """Read UTF-8, UTF-16, UTF-32 or cp1252, or else the `encoding` given."""
    if encoding is None:
        # Tables are no prose, so the library's taste must neither reject a match nor rank one
        # above valid UTF-8: it would read a short file's "TNFα" as "TNFÎ±".
        matches = from_bytes(
            content, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False
        )
        if (match := max(matches, key=lambda m: m.encoding == "utf_8", default=None)) is None:
            message = "The file is binary, or text in an unusual encoding. Save it as UTF-8."
            raise NedagError("unreadable_file", message)
        return Decoded(str(match), codecs.lookup(match.encoding).name)
    try:
        return Decoded(content.decode(encoding).removeprefix("\ufeff"), encoding)
    except UnicodeError:
        message = f"The file is not valid {encoding} text. Save it again as UTF-8."
    except (LookupError, ValueError):
        message = f'"{encoding}" is not an encoding. Try utf-8, utf-16 or cp1252.'
    raise NedagError("unreadable_file", message)
