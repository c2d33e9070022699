"""Telling the user which rows of the file were not read as data."""

from collections.abc import Iterator

from nedag.notices import Notice
from nedag.tables.cells.layout import Layout
from nedag.tables.cells.rows import Row
from nedag.tables.remarks import info, rows_text, warning

# Role: whether it is a warning, and what happened to such rows.
_ODD_ROWS = {
    "comment": (False, "Skipped as comments: {rows}."),
    "repeated_header": (False, "Skipped as repeats of the header: {rows}."),
    "note": (True, "Skipped as notes, with text and no values: {rows}."),
    "footer": (True, "Skipped as a footer of notes or totals: {rows}."),
    "second_table": (
        True,
        "Skipped as a footer or a second table, after an empty row: {rows}. "
        "To read that part, set the header row.",
    ),
    "misaligned": (
        True,
        "Left out, as their cells do not line up with the {width} columns: {rows}. "
        "Look there for a separator inside a value, or a missing value with no mark.",
    ),
    "short": (
        True,
        "Fewer than {width} cells: {rows}. Their last columns count as missing. "
        "Check that no value has slipped into the wrong column.",
    ),
    "beyond": (True, "Cells to the right of the last column were ignored: {rows}."),
}


def odd_row_notices(odd: dict[str, list[int]], width: int) -> Iterator[Notice]:
    """A notice for each reason why rows under the header were not read as they stand."""
    for role, rows in odd.items():
        warns, message = _ODD_ROWS[role]
        message = message.format(rows=rows_text(rows), width=width)
        fixes = {"These rows are data": {"last_row": rows[-1]}} if role == "footer" else {}
        yield info(f"{role}_rows", message, fixes=fixes, rows=rows, warns=warns)


def head_notices(head: list[Row], layout: Layout, header_guessed: bool) -> Iterator[Notice]:
    """Notices about the rows above the data."""
    header, first_row = layout.header, layout.first_row
    above = [row.number for row in head if row.number < (header.number if header else first_row)]
    if above:
        where = "header" if header else "data"
        message = f"Skipped as a title or notes above the {where}: {rows_text(above)}."
        yield info("title_rows", message, rows=above)
    if header is None and header_guessed:
        yield warning(
            "no_header",
            f"Row {first_row} looks like data, so the table was read without a header and the "
            "columns are numbered.",
            fixes={f"Row {first_row} is the header": {"header_row": first_row}},
        )
    if under := [row for row in head if header and header.number < row.number < first_row]:
        first, rows = under[0], [row.number for row in under]
        fixes = {
            f"Row {first.number} is the header": {"header_row": first.number},
            f"Row {first.number} is data": {"first_row": first.number},
        }
        message = f"Skipped as units or descriptions under the header: {rows_text(rows)}."
        unclear = first.filled >= layout.width and not (first.is_units or first.is_rule)
        yield info("units_rows", message, fixes=fixes, rows=rows, warns=unclear)
