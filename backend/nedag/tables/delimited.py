"""Cut delimited text into a grid."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, dropwhile, groupby, islice, takewhile

import numpy as np

from nedag.notices import Fix, Notice, listed
from nedag.tables import limits
from nedag.tables.body import Body
from nedag.tables.cells import Shape, clean
from nedag.tables.column import JOIN
from nedag.tables.decimals import parse_columns
from nedag.tables.grid import Grid
from nedag.tables.header import distinct_names, is_unnamed
from nedag.tables.layout import Layout, find_layout
from nedag.tables.length import refuse_long_file
from nedag.tables.reading import Reading
from nedag.tables.records import (
    BLANKS,
    WIDE_BLANKS,
    Record,
    find_separator,
    lines,
    prose_rows,
    records,
)
from nedag.tables.rows import Row, read_head
from nedag.tables.skipped import head_notices, odd_row_notices, rows_text
from nedag.tables.summary import Guesses
from nedag.tables.transposed import read_transposed

_LONG_RUN = 12


def read_delimited(text: bytes, reading: Reading, guesses: Guesses) -> Grid:
    """Read UTF-8 text. `guesses` says where it came from."""
    workbook = guesses.format == "workbook"
    separator = "," if workbook else reading.separator or find_separator(text)
    rest = _rows_in_range(records(text, separator), reading)
    head = _head(rest, prose_rows(text) if separator == "," else set(), reading)
    layout = _overridden(find_layout(head, reading.header_row), reading)
    if reading.last_row is None:
        refuse_long_file(text, separator, layout)
    rows = dropwhile(
        lambda record: record[0] < layout.first_row,
        chain(((row.number, row.cells) for row in head), rest),
    )
    if reading.transpose:
        layout, given, texts, numbers, notices = read_transposed(head, rest, layout)
        last_row = reading.last_row or 0
    else:
        aligned = separator in (BLANKS, WIDE_BLANKS)
        given = _header_words(layout, head, reading, aligned)
        body = Body(layout, len(given), aligned)
        texts = body.read(rows, find_footer=reading.last_row is None)
        numbers = body.row_numbers
        _refuse_ragged(body)
        notices = odd_row_notices(body.odd, len(given))
        last_row = numbers[-1] if numbers else 0

    places, unused = _places_in_use(given, texts)
    texts = [texts[place] for place in places]
    names, renamed = distinct_names([given[place] for place in places], places)
    columns, decimal, doubts = parse_columns(
        names, texts, None if workbook else separator, reading.decimal
    )
    if layout.header and is_unnamed(given[places[0]]):
        columns[0] = replace(columns[0], row_names=True)

    found = {
        "separator": None if workbook else separator,
        "decimal": decimal,
        "header_row": layout.header.number if layout.header else 0,
        "first_row": layout.first_row,
        "last_row": last_row,
        "transpose": reading.transpose,
    }
    above = head_notices(head, layout, reading.header_row is None and not reading.transpose)
    return Grid(
        columns,
        np.array(numbers, dtype=np.int64),
        guesses.model_copy(update=found),
        [*doubts, *above, *notices, *renamed, *unused],
        top_lines=[line[:200].rstrip("\n") for line in islice(lines(text), 30)],
    )


def _places_in_use(given: list[str], texts: list[str]) -> tuple[list[int], list[Notice]]:
    """Leave out spacer columns, and long runs of empty ones, such as a plate's unused wells."""
    filled = [bool(text.strip(JOIN + " ")) for text in texts]
    if not any(filled):
        raise limits.refusal("no_rows", "The file has no rows of data. Check the export.")
    places, unused = [], []
    named = (place for place, name in enumerate(given) if name or filled[place])
    for has_values, group in groupby(named, key=filled.__getitem__):
        run = list(group)
        if has_values or len(run) < _LONG_RUN:
            places += run
        else:
            unused += [given[place] for place in run]
    message = f"{len(unused):,} columns have no values and are not shown: {listed(unused, 5)}."
    notice = Notice(code="unused_columns", message=message, columns=unused)
    return places, [notice] if unused else []


def _rows_in_range(rows: Iterator[Record], reading: Reading) -> Iterator[Record]:
    first, last = reading.header_row or 0, reading.last_row
    rows = dropwhile(lambda record: record[0] < first, rows)
    return rows if last is None else takewhile(lambda record: record[0] <= last, rows)


def _head(rows: Iterator[Record], prose: set[int], reading: Reading) -> list[Row]:
    head = read_head(rows, prose)
    if reading.header_row and (not head or head[0].number != reading.header_row):
        raise limits.refusal(
            "invalid_reading",
            f"Row {reading.header_row} is empty or past the last row, so it cannot be the header. "
            "Choose another row.",
            Fix(label="Find the header", reading={"header_row": None, "last_row": None}),
        )
    if not head:
        raise limits.refusal("empty_file", "The file is empty. Export the data again.")
    widest = max(row.extent for row in head)
    if reading.transpose and widest > limits.MAX_ROWS + 1:
        raise limits.too_many_rows()
    if not reading.transpose and widest > limits.MAX_COLUMNS:
        raise limits.too_many_columns()
    return head


def _overridden(layout: Layout, reading: Reading) -> Layout:
    if reading.header_row and layout.header:
        layout = replace(layout, header=layout.header.uncommented(layout.length))
    if reading.first_row is None:
        return layout
    if layout.header and layout.header.number >= reading.first_row:
        if reading.header_row:
            raise limits.refusal(
                "invalid_reading",
                "The first row of data must come after the header row. Change one of them.",
                Fix(label="Find the first row", reading={"first_row": None}),
            )
        layout = replace(layout, header=None)
    return replace(layout, first_row=reading.first_row)


def _header_words(layout: Layout, head: list[Row], reading: Reading, aligned: bool) -> list[str]:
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
        raise limits.refusal(
            "header_mismatch",
            f"The header in row {header.number} and the rows under it differ in their number of "
            f"cells ({len(words)} and {layout.width}). A name or a number may hold the separator, "
            "as a decimal comma does in a file with commas. Save the file with tabs or "
            "semicolons, or set the separator or the header row.",
            Fix(label="Name the columns from the left", reading={"header_row": header.number}),
            Fix(label="There is no header", reading={"header_row": 0}),
        )
    return words + [""] * (layout.width - len(words))


def _starts_with_row_names(layout: Layout, head: list[Row]) -> bool:
    """R's write.table gives the row names no header cell."""
    rows = [r for r in head if r.number >= layout.first_row and len(r.cells) == layout.length]
    labels = [row.words[0] for row in rows]
    named = layout.shapes[0] is Shape.TEXT or all(label.isdecimal() for label in labels)
    return named and len(set(labels)) == len(labels)


def _refuse_ragged(body: Body) -> None:
    misaligned = body.odd.get("misaligned", [])
    if len(misaligned) > max(2, len(body.row_numbers) / 10):
        raise limits.refusal(
            "ragged_rows",
            f"The table has {body.width} columns, but {rows_text(misaligned)} have another number "
            "of cells. A value may hold the separator, or a missing value may have no mark. "
            "Save the file as Excel or with tabs, or set the separator.",
        )
