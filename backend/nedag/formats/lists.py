"""Edge and tier lists in CSV, as people, spreadsheets and R write them."""

import csv
import io
import re
from collections.abc import Sequence

from nedag.formats.arrows import CONNECTOR, read_arrows, read_sif_rows
from nedag.formats.attributes import flat
from nedag.formats.draft import Draft, shortened, unreadable
from nedag.formats.rows import Row, kind_of, split_rows
from nedag.formats.spelling import for_spreadsheet, renaming_notices, respell
from nedag.knowledge.names import quoted
from nedag.notices import Notice
from nedag.result import Edge, Result

_HEADINGS = {
    "source": r"(source|from|cause|parent|tail|regulator)(node|variable|name)?|(node|var)1",
    "target": r"(target|to|effect|child|head)(node|variable|name)?|(node|var)2",
    "variable": r"(variable|var|name|node|column|feature)s?(name)?",
    "tier": r"(tier|layer|level|order|rank)s?(number|index)?",
}
_NUMBER = re.compile(r"[-+]?\d{1,15}([.,]\d{1,20})?")
_NUMBERED_TIER = re.compile(r"(?:(?:tier|layer|level|t)[ _-]?)?(-?\d{1,9})(?:[.,]0+)?", re.I)
_TOP_ROWS = 30


def write_csv(result: Result) -> tuple[str, list[Notice]]:
    spelled = respell((node.id for node in result.nodes), for_spreadsheet)
    edges = [flat(edge) for edge in result.edges]
    filtered = {"filter": for_spreadsheet(result.graph.filter)} if result.graph.filter else {}
    fields = Edge.model_fields.items()
    columns = [key for key, field in fields if field.is_required() or any(key in e for e in edges)]
    output = io.StringIO()
    writer = csv.DictWriter(output, [*columns, *filtered])
    writer.writeheader()
    for edge, row in zip(result.edges, edges, strict=True):
        writer.writerow(
            row | {"source": spelled[edge.source], "target": spelled[edge.target]} | filtered
        )
    text = output.getvalue()
    shown = {end: spelled[end] for edge in result.edges for end in (edge.source, edge.target)}
    # Without the byte-order mark, Excel garbles whatever is not ASCII.
    return text if text.isascii() else f"\ufeff{text}", renaming_notices(shown, "A spreadsheet")


def read_list(text: str, draft: Draft) -> None:
    draft.expect(for_spreadsheet)
    text = re.sub(r"\Asep=.\n", "\n", text)
    rows = split_rows(text, _separator(text, draft), draft)
    if not rows:
        raise unreadable("It holds no edges and no tiers.")
    for at, row in enumerate(rows[:_TOP_ROWS]):
        place = _headings(row)
        if place.keys() >= {"source", "target"} or place.keys() >= {"variable", "tier"}:
            _refuse_lost_rows(rows[:at], draft)
            body = _without_row_names(row, rows[at + 1 :], draft)
            if "source" in place and "target" in place:
                return _read_edges(body, place["source"], place["target"], row.cells, draft)
            return _read_tiers(body, place["variable"], place["tier"], draft)
    if all(
        _NUMBERED_TIER.fullmatch(c) and c[0].isalpha() and not draft.knows(c) for c in rows[0].cells
    ):
        cells = [
            Row(n, [name, rows[0].cell(at)])
            for n, names in rows[1:]
            for at, name in enumerate(names)
            if name
        ]
        return _read_tiers(cells, 0, 1, draft)
    if any(
        CONNECTOR.search(f" {c} ") and not draft.knows(c)
        for row in rows[:_TOP_ROWS]
        for c in row.cells
    ):
        return read_arrows(text, draft)
    return _read_without_header(rows, draft)


def _separator(text: str, draft: Draft) -> str:
    """The one under which the top of the file has a header, or else the most real names."""
    top = "\n".join(text.lstrip("\n").split("\n", 200)[:200])[:50_000]

    def merit(separator: str) -> tuple[bool, int, bool]:
        rows = [row for row in split_rows(top, separator, draft) if len(row.cells) > 1]
        has_header = any(len(_headings(row)) > 1 for row in rows[:_TOP_ROWS])
        known = sum(draft.knows(cell) for row in rows for cell in row.cells)
        return (
            has_header,
            known if separator != " " or not re.search("[\t,;]", top) else 0,
            bool(rows),
        )

    return max("\t,;| ", key=merit)


def _headings(row: Row) -> dict[str, int]:
    words = [re.sub(r"[\W_]", "", cell[:40]).lower() for cell in row.cells[:50]]
    place: dict[str, int] = {}
    for role, pattern in _HEADINGS.items():
        found = [at for at, word in enumerate(words) if re.fullmatch(pattern, word)]
        if found:
            # In "from, to, effect", the effect is a size.
            place[role] = min(found, key=lambda at: words[at] not in (role, "from", "to"))
    return place


def _refuse_lost_rows(above_header: Sequence[Row], draft: Draft) -> None:
    for number, cells in above_header:
        if len(cells) > 1 and all(map(draft.knows, cells[:2])):
            raise unreadable("It names variables above the header. Put the header first.", number)


def _without_row_names(header: Row, body: list[Row], draft: Draft) -> list[Row]:
    """R's `write.table` gives its column of row names no heading."""
    width = len(header.cells)
    body = [row for row in body if row.cells != header.cells]
    if all(len(cells) == width + 1 and not draft.knows(cells[0]) for _, cells in body):
        return [Row(number, cells[1:]) for number, cells in body]
    for number, cells in body:
        if len(cells) > width:
            problem = "It has more cells than the header. Quote names that hold the separator."
            raise unreadable(problem, number)
    return body


def _read_without_header(rows: list[Row], draft: Draft) -> None:
    def numbers(at: int) -> bool:
        return all(_NUMBER.fullmatch(r.cell(at)) and not draft.knows(r.cell(at)) for r in rows)

    def names_in(at: int) -> bool:
        return any(draft.knows(row.cell(at)) for row in rows)

    width = max(len(row.cells) for row in rows)
    if width == 2 and numbers(0) != numbers(1):
        return _read_tiers(rows, int(numbers(0)), int(numbers(1)), draft)
    if names_in(2) and not names_in(1):
        return read_sif_rows(rows, draft)
    figures = len(rows) > 1 and all(_NUMBER.fullmatch(row.cell(1)) for row in rows[1:])
    if (
        width < 2
        or (figures and not draft.knows(rows[1].cell(1)))
        or any(draft.knows(cell) for row in rows for cell in row.cells[2:])
    ):
        raise unreadable(
            "It is not a list of edges (columns source and target) or of tiers (columns variable "
            "and tier), nor a Tetrad, DAGitty, GraphML, SIF or JSON file. A matrix does not say "
            "whether rows or columns are the causes, so write it as a list of edges."
        )
    return _read_edges(rows, 0, 1, [], draft)


def _read_edges(rows: list[Row], source: int, target: int, header: list[str], draft: Draft) -> None:
    # Our own lists say in `origin` how an edge came about, which is no instruction.
    origin = header.index("origin") if "origin" in header else None
    kinds = (at for row in rows for at, cell in enumerate(row.cells) if kind_of(cell))
    kind_at = next((at for at in kinds if at not in (source, target, origin)), None)
    for row in rows:
        ends = [row.cell(source)], [row.cell(target)]
        if not (row.cell(source) and row.cell(target)):
            problem = f'"{shortened(" ".join(row.cells))}" lacks a source or a target. Remove it.'
            raise unreadable(problem, row.number)
        word = "" if kind_at is None else row.cell(kind_at)
        if word and not kind_of(word):
            problem = f'"{shortened(word)}" is no kind of edge. Use required, forbidden or initial.'
            raise unreadable(problem, row.number)
        connectors = (
            c
            for c in row.cells
            if CONNECTOR.fullmatch(c) or c in ("--", "---", "o->", "<-o", "o-o", "undirected")
        )
        if connector := next(connectors, None):
            draft.connect(ends[0], connector, ends[1])
        else:
            draft.edges(*ends, kind_of(word))
    unread = [
        cell for at, cell in enumerate(header) if cell and at not in (source, target, kind_at)
    ]
    if unread:
        draft.note("columns_ignored", f"Every row is an edge, whatever {quoted(unread)} may say.")


def _read_tiers(rows: list[Row], variable: int, tier: int, draft: Draft) -> None:
    members: dict[str, list[str]] = {}
    for row in rows:
        name, label = row.cell(variable), row.cell(tier)
        if not name:
            raise unreadable("It lacks a variable's name. Add one, or remove the line.", row.number)
        if label.lower() in ("", "na", "nan", "n/a", "#n/a", "none", "null", "-"):
            draft.match([name])
        else:
            members.setdefault(label, []).append(name)

    numbers = {label: int(m[1]) for label in members if (m := _NUMBERED_TIER.fullmatch(label))}
    if len(numbers) == len(members):
        by_number: dict[int, list[str]] = {}
        for label in sorted(members, key=numbers.__getitem__):
            by_number.setdefault(numbers[label], []).extend(members[label])
        for names in by_number.values():
            draft.tier(names)
    elif odd := [
        label for label in members if label not in numbers and (numbers or _NUMBER.fullmatch(label))
    ]:
        raise unreadable(
            f"Give every tier a whole number or every tier a name, unlike {quoted(odd)}."
        )
    else:
        for label, names in members.items():
            draft.tier(names, label)
        draft.note("tier_order", f"The tiers keep the order of the file: {quoted(list(members))}.")
