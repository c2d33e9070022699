"""Tell what a list holds, as people, spreadsheets and R write it: edges, tiers or arrows."""

import re
from collections.abc import Sequence

from nedag.formats.arrows import CONNECTOR, read_arrows, read_sif_rows
from nedag.formats.draft import Draft, unreadable
from nedag.formats.edge_list import read_edges
from nedag.formats.rows import NUMBER, Row, guess_separator, split_rows
from nedag.formats.spelling import for_spreadsheet
from nedag.formats.tier_list import read_tiers, typed_tiers, wide_tiers

_TOP_ROWS = 30


def read_list(text: str, draft: Draft) -> None:
    draft.expect(for_spreadsheet)
    text = re.sub(r"\Asep=.\n", "\n", text)
    rows = split_rows(text, guess_separator(text), draft)
    if not rows:
        raise unreadable("It holds no edges and no tiers.")
    top = rows[:_TOP_ROWS]
    header_at = next((at for at, row in enumerate(top) if row.headings()), None)
    if header_at is not None:
        _read_with_header(rows[:header_at], rows[header_at], rows[header_at + 1 :], draft)
    elif tiers := typed_tiers(text, draft) or wide_tiers(rows, draft):
        read_tiers(tiers, 0, 1, draft)
    elif any(CONNECTOR.search(f" {c} ") and not draft.knows(c) for row in top for c in row.cells):
        read_arrows(text, draft)
    else:
        _read_without_header(rows, draft)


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
    place = header.headings()
    if "source" in place:
        read_edges(body, place["source"], place["target"], header.cells, draft)
    else:
        read_tiers(body, place["variable"], place["tier"], draft)


def _read_without_header(rows: list[Row], draft: Draft) -> None:
    def numbers_in(at: int, rows: Sequence[Row] = rows) -> bool:
        cells = [row.cell(at) for row in rows]
        return bool(cells) and all(NUMBER.fullmatch(c) and not draft.knows(c) for c in cells)

    def names_in(at: int) -> bool:
        return any(draft.knows(row.cell(at)) for row in rows)

    width = max(len(row.cells) for row in rows)
    names_beyond = any(draft.knows(cell) for row in rows for cell in row.cells[2:])
    if width == 2 and numbers_in(0) != numbers_in(1):
        read_tiers(rows, int(numbers_in(0)), int(numbers_in(1)), draft)
    elif names_beyond and names_in(0) and not names_in(1):
        read_sif_rows(rows, draft)
    elif width > 1 and not names_beyond and not numbers_in(1, rows[1:]):
        read_edges(rows, 0, 1, [], draft)
    else:
        raise unreadable(
            "It is not a list of edges (columns source and target) or of tiers (columns variable "
            "and tier), nor a Tetrad, DAGitty, GraphML, SIF or JSON file. A matrix does not say "
            "whether rows or columns are the causes, so write one as a list of edges."
        )
