"""A table with one edge a row."""

import csv
import io
import re

from nedag.formats.attributes import flat
from nedag.formats.columns import relations
from nedag.formats.draft import Draft, shortened, unreadable
from nedag.formats.headings import Ends, is_from_database, possible_ends
from nedag.formats.relations import ARROW, UNDIRECTED
from nedag.formats.rows import Row, heading_word
from nedag.formats.spelling import for_spreadsheet, renaming_notices, respell
from nedag.knowledge.names import quoted
from nedag.notices import Notice
from nedag.result import Edge, Result

_CYTOSCAPE_NAME = re.compile(r"(.+) \(([^()]+)\) (.+)")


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


def read_edges(rows: list[Row], ends: Ends, header: Row, draft: Draft) -> None:
    """Other columns may deny an edge, or give its kind, connector, sign or score."""
    draft.database = is_from_database(header)
    # ggdag gives a node with no edge out of it a row too.
    lonely = ("NA", "") if heading_word(header.cell(ends.source)) == "name" else ("NA",)
    edges = []
    for row in rows:
        source, target = row.cell(ends.source), row.cell(ends.target)
        if source and target in lonely and not draft.knows(target):
            draft.mention([source])
        elif source and target:
            edges.append(row)
        elif not draft.database:  # which may lack a symbol for an accession
            problem = f'"{shortened(" ".join(row.cells))}" lacks a source or a target. Remove it.'
            raise unreadable(problem, row.number)

    taken = {*ends[:2], *(at for other in possible_ends(header, draft) for at in other[:2])}
    columns: dict[str, list[str]] = {}
    for at in range(min(100, max((len(row.cells) for row in edges), default=0))):
        # In "effect, from, to", the effect is a size.
        if at not in taken or (at not in ends[:2] and heading_word(header.cell(at)) == "effect"):
            heading = header.cell(at).ljust(100 + at if header.cell(at) in ("", *columns) else 0)
            columns[heading] = [row.cell(at) for row in edges]
    if not header.cell(0) and header.cells:
        columns.pop("".ljust(100), None)  # row numbers
    lines = [row.number for row in edges]
    said, unread = relations(columns, lines, ARROW if ends.ordered else UNDIRECTED, draft)
    for row, relation in zip(edges, said, strict=True):
        draft.link([row.cell(ends.source)], [row.cell(ends.target)], relation)

    if not ends.ordered and all(relation.form in ("undirected", "denied") for relation in said):
        string = any(re.search("stringid|combinedscore", heading_word(c)) for c in header.cells)
        draft.note(
            "no_direction",
            "STRING's links have no direction."
            if string
            else f"The headings {quoted([shortened(header.cell(at)) for at in ends[:2]])} give "
            'no direction. If the first is the cause, head them "source" and "target".',
        )
    if unread and not draft.database:
        ignored = quoted([shortened(heading.strip()) for heading in unread])
        draft.note("columns_ignored", f"Whatever {ignored} may say of an edge was not read.")


def with_ends_apart(rows: list[Row], draft: Draft) -> list[Row]:
    """Cytoscape's edge table has both ends in one cell, `a (type) b`. Give each a column."""
    top = rows[:30]
    if any(possible_ends(row, draft) for row in top):
        return rows
    named = (
        at for at, row in enumerate(top) if {"name", "sharedname"} & {*map(heading_word, row.cells)}
    )
    first = next(named, -1) + 1
    header, body = rows[first - 1] if first else Row(rows[0].number, []), rows[first:]
    for at in range(len(body[0].cells) if body else 0):
        cells = (row.cell(at) for row in body)
        if all(len(c) < 500 and _CYTOSCAPE_NAME.fullmatch(c) and not draft.knows(c) for c in cells):
            width = max(len(row.cells) for row in rows)
            return [
                Row(
                    header.number, ["source", "relation", "target", *map(header.cell, range(width))]
                ),
                *(
                    Row(n, [*_CYTOSCAPE_NAME.split(c[at])[1:4], *c[:at], "", *c[at + 1 :]])
                    for n, c in body
                ),
            ]
    return rows
