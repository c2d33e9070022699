"""Bytes to text, for every file that NEDAG reads."""

import codecs
import logging
from typing import NamedTuple

from bs4 import UnicodeDammit

from nedag.errors import NedagError

logging.getLogger("bs4.dammit").disabled = True  # Our own error says the same.


class Decoded(NamedTuple):
    """A file's text, without a byte order mark, and the encoding that it was read in."""

    text: str
    encoding: str


def decode(content: bytes, encoding: str | None = None) -> Decoded:
    """Read UTF-8, cp1252 or what a byte order mark says, or else the `encoding` given."""
    if encoding is None:
        found = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
        if found.contains_replacement_characters and found.unicode_markup:
            message = "The file is binary, or text in an unusual encoding. Save it as UTF-8."
            raise NedagError("unreadable_file", message)
        name = codecs.lookup(found.original_encoding or "utf-8").name
        return Decoded(found.unicode_markup or "", name)
    try:
        return Decoded(content.decode(encoding).removeprefix("\ufeff"), encoding)
    except UnicodeError:
        message = f"The file is not valid {encoding} text. Save it again as UTF-8."
    except (LookupError, ValueError):
        message = f'"{encoding}" is not an encoding. Try utf-8, utf-16 or cp1252.'
    raise NedagError("unreadable_file", message)
