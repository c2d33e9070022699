"""What every file format is read into."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from nedag.notices import Notice
from nedag.tables.summary import Guesses

# A row's number as a spreadsheet shows it, and the text of its cells.
Record = tuple[int, list[str]]


@dataclass(frozen=True)
class Grid:
    """A file's cells.

    records  the rows that are not blank; they can be gone through once
    text     a text file as UTF-8
    typed    every row of a workbook's sheet, with its numbers as numbers
    """

    records: Iterator[Record]
    guesses: Guesses
    top_lines: list[str] = field(default_factory=list)
    text: bytes = b""
    typed: list[list[object]] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
