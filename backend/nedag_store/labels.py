"""The names that users give to projects, files and tokens."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

LONGEST = 200

# Control characters, halves of surrogate pairs, and the marks that reverse the text's direction.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]+")


def one_line(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text).strip()


def file_label(path: str | None) -> str:
    """A client's name for a file, without its folders. A long one keeps its extension."""
    return one_line(re.split(r"[/\\]", path or "")[-1])[-LONGEST:] or "data"


def _not_blank(text: str) -> str:
    if not one_line(text):
        raise ValueError("Give a name that is not blank")
    return one_line(text)


Label = Annotated[str, Field(min_length=1, max_length=LONGEST), AfterValidator(_not_blank)]
