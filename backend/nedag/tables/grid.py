"""A file or a frame, cut into named columns. Nothing here depends on what the columns mean."""

from dataclasses import dataclass, field

from nedag.notices import Notice
from nedag.tables.column import Column, Integers
from nedag.tables.summary import Guesses


@dataclass(frozen=True)
class Grid:
    columns: list[Column]
    row_numbers: Integers
    guesses: Guesses
    notices: list[Notice] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    top_lines: list[str] = field(default_factory=list)
    file_bytes: int = 0
