"""What every file format is read into."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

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
    hidden   the numbers of the rows that the sheet hides
    frame    in place of records, the DataFrame of a file that names and types its own columns
    labels   what such a file calls them
    nominal  those of them whose levels it declares to have no order
    """

    records: Iterator[Record]
    guesses: Guesses
    top_lines: list[str] = field(default_factory=list)
    text: bytes = b""
    typed: list[list[object]] = field(default_factory=list)
    hidden: list[int] = field(default_factory=list)
    frame: Any = None
    labels: dict[str, str] = field(default_factory=dict)
    nominal: set[str] = field(default_factory=set)
    sheets: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
