"""What NEDAG tells the user about their data, knowledge or result."""

from collections.abc import Sequence
from operator import not_
from typing import Any, Literal

from pydantic import BaseModel, Field


class Fix(BaseModel):
    """A one-click remedy: `reading` is a JSON merge patch for the table's reading."""

    label: str
    reading: dict[str, Any]


class Notice(BaseModel):
    code: str
    message: str
    level: Literal["info", "warning"] = "info"
    columns: list[str] = []
    rows: list[int] = []
    fixes: list[Fix] = []
    asks: bool = Field(
        False, exclude_if=not_, description="Nothing runs until the reading answers it."
    )
    public: bool | str = Field(
        False,
        exclude_if=not_,
        description="What a published file says: true if the message holds only counts and column "
        "names, or a sentence that does. Unset, such a file gives the code and the columns.",
    )


def listed(items: Sequence[object], most: int = 8) -> str:
    """Join items as a sentence does: "a, b and c", or "a, b and 7 more"."""
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
