"""Cut a list of edges or tiers into cells."""

import csv
import io
from typing import NamedTuple

from nedag.formats.draft import Draft, EdgeKind, unreadable

_KINDS: dict[EdgeKind, tuple[str, ...]] = {
    "required": ("required", "require", "whitelist"),
    "forbidden": ("forbidden", "forbid", "blacklist", "banned"),
    "initial": ("initial", "guess"),
}


class Row(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


def kind_of(word: str) -> EdgeKind | None:
    return next((kind for kind, words in _KINDS.items() if word.lower() in words), None)


def split_rows(text: str, separator: str, draft: Draft) -> list[Row]:
    """Rows that hold something and are no comments, without their trailing empty cells."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = []
    try:
        for raw in reader:
            cells = [cell if draft.knows(cell) else cell.strip() for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if cells and (not cells[0].startswith(("#", "//")) or _is_data(cells, draft)):
                rows.append(Row(reader.line_num, cells))
    except csv.Error as error:
        raise unreadable(f"It is not a table ({error}).", reader.line_num) from None
    return rows


def _is_data(cells: list[str], draft: Draft) -> bool:
    """A name may start with `#`, and so may a header."""
    is_header = cells[0].lstrip("# ").lower() in ("", "source", "target", "from", "to")
    return draft.knows(cells[0]) or (
        is_header
        and bool({"to", "target", "from", "source"} & {cell.lower() for cell in cells[1:3]})
    )
