"""Tell what a list holds, as people, spreadsheets and R write it: edges, tiers or statements."""

import io
import re
from collections.abc import Sequence

from nedag.formats.columns import is_read
from nedag.formats.draft import Draft, shortened, unreadable
from nedag.formats.edge_list import read_edges, with_ends_apart
from nedag.formats.formulas import is_formula, read_formulas
from nedag.formats.headings import (
    Ends,
    asked_ends,
    best_ends,
    is_from_database,
    is_header,
    possible_ends,
    tier_columns,
)
from nedag.formats.rows import NUMBER, Row, guess_separator, is_comment, split_rows
from nedag.formats.spelling import for_spreadsheet
from nedag.formats.statements import Statements, read_sif_rows
from nedag.formats.tier_list import read_tiers, typed_tiers, wide_tiers

_TOP_ROWS = 30


def read_list(text: str, draft: Draft) -> None:
    """Whatever has no format of its own."""
    draft.matcher.expect(for_spreadsheet)
    text = re.sub(r"\Asep=.\n", "\n", text)
    separator = guess_separator(text)
    rows = [
        row
        for row in split_rows(text, separator, draft)
        # A header may start with `#` too.
        if not is_comment(row, draft) or (separator != " " and is_header(row, draft))
    ]
    if not rows:
        raise unreadable("It holds no edges and no tiers.")
    rows = with_ends_apart(rows, draft)
    header_at = next((at for at, row in enumerate(rows[:_TOP_ROWS]) if is_header(row, draft)), None)
    lines = list(enumerate(text.split("\n"), 1))
    top = [lines[min(row.number, len(lines)) - 1][1][:1000] for row in rows[:_TOP_ROWS]]
    statements = Statements(draft)
    if header_at is not None and not (separator == " " and statements.fits(top[header_at])):
        _read_with_header(rows[:header_at], rows[header_at], rows[header_at + 1 :], draft)
    elif tiers := typed_tiers(text, draft) or wide_tiers(rows, draft):
        read_tiers(tiers, 0, 1, draft)
    elif any(is_formula(line, draft) for line in top):
        read_formulas(text, draft)
    elif any(map(statements.fits, top)) and not _two_names_first(rows, draft):
        statements.read(lines)
    elif not _read_without_header(rows, separator, draft):
        statements.read(lines)
        if not draft.links:
            raise unreadable(
                f'"{shortened(top[0])}" was not understood. Write edges as "a -> b" or "a causes '
                'b". It is not a list of edges (columns source and target) or of tiers (columns '
                "variable and tier), nor a Tetrad, DAGitty, GraphML, SIF or JSON file. A matrix "
                "does not say whether rows or columns are the causes, so write one as a list."
            )


def database_columns(content: bytes, draft: Draft) -> bytes | None:
    """A database's download without its references and other long columns. None if it is none."""
    import pandas as pd

    top = content[:100_000].decode(errors="replace").removeprefix("\ufeff").partition("\n")[0]
    separator = max("\t,; ", key=lambda mark: (mark == "\t" and mark in top, top.count(mark)))
    for header in filter(is_from_database, split_rows(top, separator, draft)):
        ends = {at for pair in possible_ends(header, draft) for at in pair[:2]}
        ends -= {at for at, cell in enumerate(header.cells) if cell.lower() == "sources"}
        wanted = [at for at, cell in enumerate(header.cells) if at in ends or is_read(cell)]
        options = {"dtype": str, "na_filter": False, "encoding_errors": "replace"}
        try:
            links = pd.read_csv(io.BytesIO(content), sep=separator, usecols=wanted, **options)
        except ValueError as error:
            raise unreadable(f"It is not a table ({shortened(str(error))}).") from None
        return links.drop_duplicates().to_csv(sep="\t", index=False).encode() if ends else None
    return None


def _two_names_first(rows: Sequence[Row], draft: Draft) -> bool:
    """Whether the rows start with an edge's ends, so that an arrow further on is a remark."""
    return all(draft.knows(row.cell(0)) and draft.knows(row.cell(1)) for row in rows[:_TOP_ROWS])


def _read_with_header(above: Sequence[Row], header: Row, body: list[Row], draft: Draft) -> None:
    for number, cells in above:
        if len(cells) > 1 and all(map(draft.knows, cells[:2])):
            raise unreadable("It names variables above the header. Put the header first.", number)
    if not all(map(draft.knows, header.cells)):
        body = [row for row in body if row.cells != header.cells]
    width = len(header.cells)
    if all(len(cells) == width + 1 and not draft.knows(cells[0]) for _, cells in body):
        body = [Row(number, cells[1:]) for number, cells in body]  # R's row names have no heading
    for number, cells in body:
        if len(cells) > width:
            problem = "It has more cells than the header. Quote names that hold the separator."
            raise unreadable(problem, number)
    if possible_ends(header, draft):
        read_edges(body, best_ends(header, body, draft), header, draft)
    elif columns := tier_columns(header):
        read_tiers(body, *columns, draft)


def _read_without_header(rows: list[Row], separator: str, draft: Draft) -> bool:
    """Whether they are a list of edges or tiers, or SIF."""

    def numbers_in(at: int, start: int = 0) -> bool:
        cells = [row.cell(at) for row in rows[start:]]
        return bool(cells) and all(NUMBER.fullmatch(c) and not draft.knows(c) for c in cells)

    def names_in(at: int) -> bool:
        return any(draft.knows(row.cell(at)) for row in rows)

    def spaced(row: Row) -> bool:
        """Between spaces, a third word may as well be part of a sentence."""
        return separator == " " and not all(map(NUMBER.fullmatch, row.cells[2:]))

    while rows[1:] and len(rows[0].cells) == 1 and not draft.matcher.match(rows[0].cells[0]):
        rows = rows[1:]  # a title
    width = max(len(row.cells) for row in rows)
    names_beyond = any(draft.knows(cell) for row in rows for cell in row.cells[2:])
    if width == 2 and numbers_in(0) != numbers_in(1):
        read_tiers(rows, int(numbers_in(0)), int(numbers_in(1)), draft)
    elif width > 1 and not any(map(spaced, rows[1:] or rows)) and (ends := asked_ends(rows, draft)):
        read_edges(rows[1:], ends, rows[0], draft)
    elif separator != " " and names_beyond and names_in(0) and not names_in(1):
        read_sif_rows(rows, draft)
    elif width > 1 and not (names_beyond or numbers_in(1, 1) or any(map(spaced, rows))):
        read_edges(rows, Ends(0, 1), Row(0, []), draft)
    else:
        return False
    return True
