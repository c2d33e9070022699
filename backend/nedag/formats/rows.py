"""Cut a list of edges, tiers or aliases into cells."""

import csv
import io
import re
from typing import NamedTuple

from nedag.formats.draft import Draft, unreadable
from nedag.tables.files.dialect import find_separator

NUMBER = re.compile(r"[-+]?[0-9]{1,15}([.,][0-9]{1,20})?([eE][-+]?[0-9]{1,3})?")


class Row(NamedTuple):
    """The cells of a line, whose `number` counts from 1."""

    number: int
    cells: list[str]

    def cell(self, index: int) -> str:
        """Empty past the row's end."""
        return self.cells[index] if index < len(self.cells) else ""


def heading_word(heading: str) -> str:
    """A heading without case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", heading[:40]).lower()


def split_rows(text: str, separator: str, draft: Draft) -> list[Row]:
    """Rows that hold something, without their trailing empty cells."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = []
    try:
        for raw in reader:
            cells = [cell if draft.knows(cell) else cell.strip() for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(Row(reader.line_num, cells))
    except csv.Error as error:
        raise unreadable(f"It is not a table ({error}).", reader.line_num) from None
    return rows


def is_comment(row: Row, draft: Draft) -> bool:
    """Whether a row starts with `#` or `//`, and not with a name that does."""
    return row.cells[0].startswith(("#", "//")) and not draft.knows(row.cells[0])


def guess_separator(text: str) -> str:
    """The separator of its cells, or a tab where there seems to be none."""
    return find_separator(io.StringIO(text), "\t")
