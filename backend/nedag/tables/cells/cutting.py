"""Cut the table out of a grid."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, dropwhile, groupby

import numpy as np

from nedag.errors import NedagError
from nedag.notices import Notice, listed
from nedag.tables.cells.body import Block, Body
from nedag.tables.cells.bounds import checked_head, header_words, overridden, rows_in_range
from nedag.tables.cells.column import Columns
from nedag.tables.cells.decimals import parse_columns
from nedag.tables.cells.frame import frame_file_columns
from nedag.tables.cells.header import distinct_names, is_unnamed
from nedag.tables.cells.hidden import without_hidden
from nedag.tables.cells.layout import Layout, find_layout
from nedag.tables.cells.length import refuse_long_file
from nedag.tables.cells.parsing import JOIN
from nedag.tables.cells.rows import Row
from nedag.tables.cells.skipped import head_notices, odd_row_notices
from nedag.tables.cells.transposed import read_transposed
from nedag.tables.cells.typed import typed_columns
from nedag.tables.files import Grid, Record
from nedag.tables.files.delimited import prose_rows
from nedag.tables.files.dialect import BLANKS, WIDE_BLANKS
from nedag.tables.files.workbook import other_sheets
from nedag.tables.reading import Reading
from nedag.tables.remarks import info, refusal, rows_text

_LONG_RUN = 12


def read_columns(grid: Grid, reading: Reading) -> Columns:
    """Find the header and the data, and parse each column."""
    if grid.frame is not None:
        return frame_file_columns(grid, reading)
    try:
        return _read_columns(grid, reading)
    except NedagError as error:
        if (sheet := grid.guesses.sheet) is None:
            raise
        message = f'Sheet "{sheet}": {error.message.replace("The file", "The sheet")}'
        named = refusal(error.code, message, other_sheets(grid.sheets, sheet, 20))
        fixes = [*error.details.get("fixes", []), *named.details["fixes"]]
        named.details.update(error.details, fixes=fixes, sheets=grid.sheets)
        raise named from None


def _read_columns(grid: Grid, reading: Reading) -> Columns:
    separator = grid.guesses.separator
    rest = rows_in_range(grid.records, reading)
    head = checked_head(rest, prose_rows(grid.text) if separator == "," else set(), reading)
    layout = overridden(find_layout(head, reading.header_row), reading)
    if separator and reading.last_row is None:
        refuse_long_file(grid.text, separator, layout)
    if reading.transpose and layout.header:
        # A row of words under the samples' names is a variable too, such as the group.
        layout = replace(layout, first_row=layout.header.number + 1)
    rows = chain(((row.number, row.cells) for row in head), rest)
    data = dropwhile(lambda record: record[0] < layout.first_row, rows)
    if reading.transpose:
        block = read_transposed(data, layout)
    else:
        block = _read_upright(data, layout, head, reading, separator in (BLANKS, WIDE_BLANKS))

    block = without_hidden(block, grid.hidden, reading)
    kept, unused = _places_in_use(block.names, block.texts)
    names, renamed = distinct_names([block.names[k] for k in kept], kept)
    if separator:
        block.texts[:] = [block.texts[k] for k in kept]
        columns, decimal, doubts = parse_columns(names, block.texts, separator, reading.decimal)
    else:
        lines = grid.typed if reading.transpose else list(zip(*grid.typed, strict=True))
        cells = [[lines[block.places[k]][n - 1] for n in block.row_numbers] for k in kept]
        columns, decimal, doubts = typed_columns(names, cells, reading.decimal)
    if layout.header and is_unnamed(block.names[kept[0]]):
        columns[0] = replace(columns[0], row_names=True)
    for row in head:
        above_data = layout.header and layout.header.number < row.number < layout.first_row
        if above_data and row.is_units and len(row.cells) >= len(block.names):
            units = [row.words[k].strip("()[]-")[:200] for k in kept]
            columns = [replace(c, stated_unit=u) for c, u in zip(columns, units, strict=True)]

    found = {
        "decimal": decimal,
        "header_row": layout.header.number if layout.header else 0,
        "first_row": layout.first_row,
        "last_row": (reading.last_row or 0) if reading.transpose else block.row_numbers[-1],
        "transpose": reading.transpose,
    }
    above = head_notices(head, layout, reading.header_row is None and not reading.transpose)
    notices = [*grid.notices, *doubts, *above, *block.notices, *renamed, *unused]
    guesses, numbers = grid.guesses.model_copy(update=found), np.array(block.row_numbers, np.int64)
    return Columns(columns, numbers, guesses, notices, grid.sheets, grid.top_lines)


def _read_upright(
    rows: Iterator[Record], layout: Layout, head: list[Row], reading: Reading, aligned: bool
) -> Block:
    names = header_words(layout, head, reading, aligned)
    body = Body(layout, len(names), aligned)
    texts = body.read(rows, find_footer=reading.last_row is None)
    misaligned = body.odd.get("misaligned", [])
    if len(misaligned) > max(2, len(body.row_numbers) / 10):
        raise refusal(
            "ragged_rows",
            f"The table has {body.width} columns, but {rows_text(misaligned)} have another number "
            "of cells. A value may hold the separator, or a missing value may have no mark. "
            "Save the file as Excel or with tabs, or set the separator.",
        )
    notices = list(odd_row_notices(body.odd, len(names)))
    return Block(names, texts, list(range(len(names))), body.row_numbers, notices)


def _places_in_use(given: list[str], texts: list[str]) -> tuple[list[int], list[Notice]]:
    """Leave out spacer columns, and long runs of empty ones, such as a plate's unused wells."""
    filled = [bool(text.strip(JOIN + " ")) for text in texts]
    if not any(filled):
        raise refusal("no_rows", "The file has no rows of data. Check the export.")
    places, unused = [], []
    named = (place for place, name in enumerate(given) if name or filled[place])
    for has_values, group in groupby(named, key=filled.__getitem__):
        run = list(group)
        if has_values or len(run) < _LONG_RUN:
            places += run
        else:
            unused += [given[place] for place in run]
    message = f"{len(unused):,} columns have no values and are not shown: {listed(unused, 5)}."
    return places, [info("unused_columns", message, unused, public=True)] if unused else []
