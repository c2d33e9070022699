"""The rows under the header: which are data, and why the others are not."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from nedag.notices import Notice
from nedag.tables import limits
from nedag.tables.cells.footer import LONGEST_FOOTER, footer_length
from nedag.tables.cells.layout import Layout
from nedag.tables.cells.parsing import JOIN
from nedag.tables.cells.rows import COMMENT_SIGNS, Row
from nedag.tables.files import Record
from nedag.tables.shapes import Shape, shape

_CHUNK_CELLS = 100_000


class Block(NamedTuple):
    """The data as they were cut out of a grid.

    For each variable: its name, its cells joined, and the index of its column, or of its row if
    the table is transposed. `row_numbers` then numbers the grid's columns.
    """

    names: list[str]
    texts: list[str]
    places: list[int]
    row_numbers: list[int]
    notices: list[Notice]


class Body:
    """Gathers each column as one string, which takes no more memory than the file.

    `aligned` says that blanks separate the cells, so a short row may lack any one of them.
    """

    def __init__(self, layout: Layout, width: int, aligned: bool) -> None:
        self.layout, self.width, self.aligned = layout, width, aligned
        self.row_numbers: list[int] = []
        self.odd: dict[str, list[int]] = defaultdict(list)
        self._pieces: list[list[str]] = [[] for _ in range(width)]
        self._pending: list[Record] = []

    def read(self, records: Iterator[Record], find_footer: bool) -> list[str]:
        """The text of each column. Without `find_footer`, the last rows are data too."""
        layout, pending = self.layout, self._pending
        length, probe = layout.length, layout.typed[0] if layout.typed else 0
        header = layout.header.cells if layout.header else None
        chunk = LONGEST_FOOTER + 1 + max(100, _CHUNK_CELLS // length)
        last = layout.first_row - 1
        for number, cells in records:
            after_gap, last = number > last + 1, number
            if (
                after_gap
                or len(cells) != length
                or not cells[probe][-1:].isdigit()
                or cells[0].startswith(COMMENT_SIGNS)
                or cells == header
            ):
                role = self._role(Row(number, cells, after_gap))
                if role == "second_table" and find_footer and pending:
                    self.odd[role] = [number, *(later for later, _ in records)]
                    break
                if role:
                    self.odd["note" if role == "second_table" else role].append(number)
                    continue
            pending.append((number, cells))
            if len(pending) >= chunk:
                self._flush(len(pending) - LONGEST_FOOTER - 1)
        if find_footer and (count := footer_length(pending[-LONGEST_FOOTER - 1 :], layout)):
            self.odd["footer"] = [number for number, _ in pending[-count:]]
            del pending[-count:]
        self._flush(len(pending))
        return [JOIN.join(self._pieces.pop(0)) for _ in range(self.width)]

    def _role(self, row: Row) -> str | None:
        """Why a row that is not plainly data is left out, or None if it stays."""
        layout, header, typed = self.layout, self.layout.header, self.layout.typed
        regular = len(row.cells) == layout.length
        if header and row.cells[: row.extent] == header.cells[: header.extent]:
            return "repeated_header"
        if row.marked and not layout.is_labelled_with_a_sign(row):
            return "comment"
        if row.is_rule:
            return "note"
        several = regular and len(row.cells) - row.cells.count("") > 1
        if several and not (row.after_gap and self._has_text_in_first_numbers(row)):
            return None
        fits, misfits = row.match(layout.shapes)
        if self._starts_another_table(row, fits, misfits):
            return "second_table"
        lone_text = row.filled == 1 and Shape.TEXT in row.shapes and self.width > 1
        if lone_text and typed and not layout.starts_as_data(row):
            return "note"
        if row.extent > self.width and not regular:
            return "misaligned" if fits or not typed else "note"
        if row.extent < self.width and self.aligned:
            return "misaligned" if fits > misfits or not typed else "note"
        return None

    def _has_text_in_first_numbers(self, row: Row) -> bool:
        return any(shape(row.cells[place]) is Shape.TEXT for place in self.layout.typed[:3])

    def _starts_another_table(self, row: Row, fits: int, misfits: int) -> bool:
        """A header has a different word over most columns of numbers. "failed" twice is data."""
        if not row.after_gap or misfits <= max(fits, len(self.layout.typed) / 2):
            return False
        words = {row.words[place] for place in self.layout.typed if place < len(row.cells)}
        return len(words - {""}) > 1 and not self.layout.starts_as_data(row)

    def _flush(self, count: int) -> None:
        width, rows = self.width, []
        whole = min(width, self.layout.length)
        for number, cells in self._pending[:count]:
            if len(cells) < whole:
                self.odd["short"].append(number)
            elif len(cells) > width and "".join(cells[width:]).strip():
                self.odd["beyond"].append(number)
            rows.append(cells if len(cells) >= width else cells + [""] * (width - len(cells)))
            self.row_numbers.append(number)
        if len(self.row_numbers) > limits.MAX_ROWS:
            raise limits.too_many_rows()
        for pieces, column in zip(self._pieces, zip(*rows, strict=False), strict=False):
            pieces.append(JOIN.join(column))
        del self._pending[:count]
