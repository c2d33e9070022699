"""A table with one edge a row."""

import csv
import io

from nedag.formats.arrows import CONNECTOR
from nedag.formats.attributes import flat
from nedag.formats.draft import Draft, shortened, unreadable
from nedag.formats.rows import Row, kind_of
from nedag.formats.spelling import for_spreadsheet, renaming_notices, respell
from nedag.knowledge.names import quoted
from nedag.notices import Notice
from nedag.result import Edge, Result


def write_csv(result: Result) -> tuple[str, list[Notice]]:
    ends = {name for edge in result.edges for name in (edge.source, edge.target)}
    spelled = respell((node.id for node in result.nodes), for_spreadsheet)
    filtered = {"filter": for_spreadsheet(result.graph.filter)} if result.graph.filter else {}
    rows = [
        flat(edge) | {"source": spelled[edge.source], "target": spelled[edge.target]} | filtered
        for edge in result.edges
    ]
    filled = {key for row in rows for key in row}
    columns = [key for key, f in Edge.model_fields.items() if f.is_required() or key in filled]
    output = io.StringIO()
    writer = csv.DictWriter(output, [*columns, *filtered])
    writer.writeheader()
    writer.writerows(rows)
    text = output.getvalue()
    notices = renaming_notices({n: new for n, new in spelled.items() if n in ends}, "A spreadsheet")
    # Without the byte-order mark, Excel garbles whatever is not ASCII.
    return text if text.isascii() else f"\ufeff{text}", notices


def read_edges(rows: list[Row], source: int, target: int, header: list[str], draft: Draft) -> None:
    """Another column may hold each edge's kind, or its connector."""
    # Our own lists say in `origin` how an edge came about, which is no instruction.
    taken = {source, target, *(at for at, cell in enumerate(header) if cell.lower() == "origin")}
    others = [(at, cell) for row in rows for at, cell in enumerate(row.cells) if at not in taken]
    kind_at = next((at for at, cell in others if kind_of(cell)), None)
    connector_at = next((at for at, cell in others if _is_connector(cell)), None)
    for row in rows:
        left, right = row.cell(source), row.cell(target)
        if not (left and right):
            problem = f'"{shortened(" ".join(row.cells))}" lacks a source or a target. Remove it.'
            raise unreadable(problem, row.number)
        word = "" if kind_at is None else row.cell(kind_at)
        if word and not kind_of(word):
            problem = f'"{shortened(word)}" is no kind of edge. Use required, forbidden or initial.'
            raise unreadable(problem, row.number)
        connector = "" if connector_at is None else row.cell(connector_at)
        draft.connect(
            [left], connector if _is_connector(connector) else "->", [right], kind_of(word)
        )
    used = (source, target, kind_at, connector_at)
    if unread := [cell for at, cell in enumerate(header) if cell and at not in used]:
        draft.note("columns_ignored", f"Every row is an edge, whatever {quoted(unread)} may say.")


def _is_connector(cell: str) -> bool:
    found = CONNECTOR.search(f" {cell} ")
    return cell.lower() == "undirected" or (found is not None and found[0] == cell)
