"""Graphs written as lines of text: typed arrows, SIF, and bnlearn's model strings."""

import re
from collections.abc import Iterable

from nedag.formats.draft import Draft, shortened, unreadable
from nedag.formats.rows import Row, kind_of, split_rows

CONNECTOR = re.compile(r"(<--?>|↔|-->|->|→|<--|<-|←|(?<=\s)(?:---?|o->|<-o|o-o)(?=\s))")
MODEL_STRING = re.compile(
    r"""\s*+(?:\[1\]\s*+)?["']?(?P<nodes>(?:\[[^\[\]"]++\]\s*+)++)["']?\s*+"""
)


def read_arrows(text: str, draft: Draft) -> None:
    """Lines such as `age -> blood pressure`, chains included."""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or (line.startswith(("#", "//")) and not _starts_with_name(line, draft)):
            continue
        pieces = [piece for piece in re.split("[;,]", line) if piece.strip()]
        for chain in pieces if all(map(CONNECTOR.search, pieces)) else [line]:
            parts = CONNECTOR.split(chain)
            names = [_bare_name(part, draft) for part in parts[::2]]
            if not all(names) or (len(names) == 1 and not draft.knows(names[0])):
                raise unreadable(f'"{shortened(line)}" is no edge. Write it as "a -> b".', number)
            for left, connector, right in zip(names, parts[1::2], names[1:], strict=False):
                draft.connect([left], connector, [right])


def _starts_with_name(line: str, draft: Draft) -> bool:
    return draft.knows(CONNECTOR.split(line)[0].strip())


def _bare_name(text: str, draft: Draft) -> str:
    """Without the bullet, number or quotes that a pasted list may have."""
    name = text.strip()
    if not draft.knows(name):
        name = re.sub(r"^(\d+[.)]|[-*•])\s+", "", name).strip(",; \t")
    if not draft.knows(name) and re.fullmatch(r"""["'“].+["'”]""", name):
        name = name[1:-1]
    return name


def read_sif(text: str, draft: Draft) -> None:
    read_sif_rows(split_rows(text, "\t" if "\t" in text else " ", draft), draft)


def read_sif_rows(rows: Iterable[Row], draft: Draft) -> None:
    for number, cells in rows:
        source, *rest = filter(None, cells)
        if len(rest) == 1:
            raise unreadable("A SIF line holds a source, a type, and its targets.", number)
        draft.edges([source], rest[1:], kind_of(rest[0]) if rest else None)
    if draft.plain_edges:
        draft.note(
            "sif_direction",
            "SIF does not say which interactions have a direction. "
            "Each was read as an arrow from the first name on its line.",
        )


def read_model_string(text: str, draft: Draft) -> None:
    """`[A][B|A][C|A:B]` gives each variable's parents."""
    for family in re.findall(r"\[([^\[\]]+)\]", text.strip().removeprefix("[1] ")):
        child, _, parents = family.partition("|")
        sources = [name.strip() for name in parents.split(":") if name.strip()]
        draft.edges(sources, [child.strip()])
