"""The layout that was found, held against the user's overrides and the limits."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile, takewhile

from nedag.tables import limits
from nedag.tables.cells.layout import Layout
from nedag.tables.cells.rows import Row, read_head
from nedag.tables.files import Record
from nedag.tables.reading import Reading
from nedag.tables.remarks import refusal
from nedag.tables.shapes import Shape, clean


def rows_in_range(rows: Iterator[Record], reading: Reading) -> Iterator[Record]:
    """The rows from the header that the user gave to the last row that they gave."""
    first, last = reading.header_row or 0, reading.last_row
    rows = dropwhile(lambda record: record[0] < first, rows)
    return rows if last is None else takewhile(lambda record: record[0] <= last, rows)


def checked_head(rows: Iterator[Record], prose: set[int], reading: Reading) -> list[Row]:
    """The first rows, unless they show that the file cannot be read."""
    head = read_head(rows, prose)
    if reading.header_row and (not head or head[0].number != reading.header_row):
        raise refusal(
            "invalid_reading",
            f"Row {reading.header_row} is empty or past the last row, so it cannot be the header. "
            "Choose another row.",
            {"Find the header": {"header_row": None, "last_row": None}},
        )
    if not head:
        raise refusal("empty_file", "The file is empty. Export the data again.")
    widest = max(row.extent for row in head)
    if reading.transpose and widest > limits.MAX_ROWS + 1:
        raise limits.too_many_rows()
    if not reading.transpose and widest > limits.MAX_COLUMNS:
        raise limits.too_many_columns()
    return head


def overridden(layout: Layout, reading: Reading) -> Layout:
    """The layout with the user's header and first row."""
    if reading.header_row and layout.header:
        layout = replace(layout, header=layout.header.uncommented(layout.length))
    if reading.first_row is None:
        return layout
    if layout.header and layout.header.number >= reading.first_row:
        if reading.header_row:
            raise refusal(
                "invalid_reading",
                "The first row of data must come after the header row. Change one of them.",
                {"Find the first row": {"first_row": None}},
            )
        layout = replace(layout, header=None)
    return replace(layout, first_row=reading.first_row)


def header_words(layout: Layout, head: list[Row], reading: Reading, aligned: bool) -> list[str]:
    """One name for each column, blank where the file gives none."""
    header = layout.header
    if header is None:
        return [""] * layout.width
    words = [clean(cell) for cell in header.cells[: header.extent]]
    if all(len(word) > 1 and word[0] == word[-1] == "'" for word in words):
        words = [word[1:-1] for word in words]
    if len(header.cells) == layout.width - 1 and _starts_with_row_names(layout, head):
        return ["", *words] + [""] * (layout.width - 1 - len(words))
    unequal = len(header.cells) < layout.width or (aligned and len(words) > layout.length)
    if unequal and reading.header_row is None:
        raise refusal(
            "header_mismatch",
            f"The header in row {header.number} and the rows under it differ in their number of "
            f"cells ({len(words)} and {layout.width}). A name or a number may hold the separator, "
            "as a decimal comma does in a file with commas. Save the file with tabs or "
            "semicolons, or set the separator or the header row.",
            {
                "Name the columns from the left": {"header_row": header.number},
                "There is no header": {"header_row": 0},
            },
        )
    return words + [""] * (layout.width - len(words))


def _starts_with_row_names(layout: Layout, head: list[Row]) -> bool:
    """R's write.table gives the row names no header cell."""
    rows = [r for r in head if r.number >= layout.first_row and len(r.cells) == layout.length]
    labels = [row.words[0] for row in rows]
    named = layout.shapes[0] is Shape.TEXT or all(label.isdecimal() for label in labels)
    return named and len(set(labels)) == len(labels)
