"""Telling the user which rows of the file were not read as data."""

from collections.abc import Sequence

from nedag.notices import Fix, Notice, listed
from nedag.tables.layout import Layout
from nedag.tables.rows import Row

MOST_ROWS_NAMED = 100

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


def rows_text(numbers: Sequence[int]) -> str:
    """Name rows as a sentence does: "row 3", "rows 3 to 9", "rows 3, 5 and 8"."""
    if len(numbers) == 1:
        return f"row {numbers[0]}"
    if len(numbers) > 3 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"rows {numbers[0]} to {numbers[-1]}"
    return f"rows {listed(numbers, 5)}"


def odd_row_notices(odd: dict[str, list[int]], width: int) -> list[Notice]:
    notices = []
    for role, numbers in odd.items():
        warns, message = _ODD_ROWS[role]
        fixes = [Fix(label="These rows are data", reading={"last_row": numbers[-1]})]
        notices.append(
            Notice(
                code=f"{role}_rows",
                level="warning" if warns else "info",
                message=message.format(rows=rows_text(numbers), width=width),
                rows=numbers[:MOST_ROWS_NAMED],
                fixes=fixes if role == "footer" else [],
            )
        )
    return notices


def head_notices(head: list[Row], layout: Layout, header_guessed: bool) -> list[Notice]:
    notices = []
    header, first_row = layout.header, layout.first_row
    above = [row.number for row in head if row.number < (header.number if header else first_row)]
    if above:
        where = "header" if header else "data"
        message = f"Skipped as a title or notes above the {where}: {rows_text(above)}."
        notices.append(Notice(code="title_rows", message=message, rows=above[:MOST_ROWS_NAMED]))
    if header is None and header_guessed:
        notices.append(
            Notice(
                code="no_header",
                level="warning",
                message=f"Row {first_row} looks like data, so the table was read without a "
                "header and the columns are numbered.",
                fixes=[
                    Fix(label=f"Row {first_row} is the header", reading={"header_row": first_row})
                ],
            )
        )
    under = [row.number for row in head if header and header.number < row.number < first_row]
    if under:
        first = next(row for row in head if row.number == under[0])
        unclear = first.filled >= layout.width and not (first.is_units or first.is_rule)
        notices.append(
            Notice(
                code="units_rows",
                level="warning" if unclear else "info",
                message=f"Skipped as units or descriptions under the header: {rows_text(under)}.",
                rows=under[:MOST_ROWS_NAMED],
                fixes=[
                    Fix(label=f"Row {under[0]} is the header", reading={"header_row": under[0]}),
                    Fix(label=f"Row {under[0]} is data", reading={"first_row": under[0]}),
                ],
            )
        )
    return notices
