"""Cut a list of edges or tiers into cells, and recognise its header."""

import csv
import io
import re
from typing import NamedTuple

from clevercsv import Sniffer

from nedag.formats.draft import Draft, EdgeKind, unreadable

NUMBER = re.compile(r"[-+]?[0-9]{1,15}([.,][0-9]{1,20})?([eE][-+]?[0-9]{1,2})?")

_KINDS: dict[EdgeKind, tuple[str, ...]] = {
    "required": ("required", "require", "whitelist"),
    "forbidden": ("forbidden", "forbid", "blacklist", "banned"),
    "initial": ("initial", "guess"),
}
_HEADINGS = {
    "source": r"(source|from|cause|parent|tail|regulator)(node|variable|name)?|(node|var)1",
    "target": r"(target|to|effect|child|head)(node|variable|name)?|(node|var)2",
    "variable": r"(variable|var|name|node|column|feature)s?(name)?",
    "tier": r"(tier|layer|level|order|rank)s?(number|index)?",
}


class Row(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    def headings(self) -> dict[str, int]:
        """Where source and target stand, or variable and tier. Empty if this is no header."""
        words = [re.sub(r"[\W_]", "", cell[:40]).lower() for cell in self.cells[:50]]
        place: dict[str, int] = {}
        for role, pattern in _HEADINGS.items():
            if found := [at for at, word in enumerate(words) if re.fullmatch(pattern, word)]:
                # In "effect, from, to", the effect is a size.
                place[role] = min(found, key=lambda at: words[at] not in (role, "from", "to"))
        for roles in (("source", "target"), ("variable", "tier")):
            if all(role in place for role in roles):
                return {role: place[role] for role in roles}
        return {}


def kind_of(word: str) -> EdgeKind | None:
    return next((kind for kind, words in _KINDS.items() if word.lower() in words), None)


def split_rows(text: str, separator: str, draft: Draft) -> list[Row]:
    """Rows that hold something and are no comments, without their trailing empty cells."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = []
    try:
        for raw in reader:
            row = Row(
                reader.line_num, [cell if draft.knows(cell) else cell.strip() for cell in raw]
            )
            while row.cells and not row.cells[-1]:
                row.cells.pop()
            if row.cells and not _is_comment(row, separator, draft):
                rows.append(row)
    except csv.Error as error:
        raise unreadable(f"It is not a table ({error}).", reader.line_num) from None
    return rows


def _is_comment(row: Row, separator: str, draft: Draft) -> bool:
    """A name may start with `#`, and so may a header."""
    if not row.cells[0].startswith(("#", "//")) or draft.knows(row.cells[0]):
        return False
    return separator == " " or not row.headings()


def guess_separator(text: str) -> str:
    """The separator of the top of the file, or a tab where there seems to be none."""
    top = "\n".join(text.lstrip("\n")[:20_000].split("\n")[:50])
    dialect = Sniffer().sniff(top, delimiters=list("\t,;| "))
    return (dialect and dialect.delimiter) or "\t"
