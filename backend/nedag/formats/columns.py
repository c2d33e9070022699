"""What the other columns of a list of edges, or an edge's attributes, say of each edge."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from nedag.formats.column_roles import (
    Column,
    Said,
    answer,
    meanings,
    number,
    role_of,
    tell_confidences,
)
from nedag.formats.draft import Draft
from nedag.formats.relations import DENIED, Relation, connector, kind_of, meaning_of, relation_of
from nedag.formats.rows import heading_word

_RELATION = r"(shared|edge)?(interaction|relation(ship)?|effect|direction|mode|op|type)(type)?|verb"
_PHRASED = r"[ _-](with|by|from|of|to|on|after)$|^[a-z]+[^s]s$"


def relations(
    columns: Mapping[str, Column], lines: Sequence[int | None], default: Relation, draft: Draft
) -> tuple[list[Relation], list[str]]:
    """Each edge's relation, `default` unless a column says more, and the headings not read."""
    found = [default] * len(lines)
    words = {heading: heading_word(heading) for heading in columns}
    if "sloperms" in words.values():  # our own results describe edges, and give no instructions
        return found, []
    unread = {
        h: cells for h, cells in columns.items() if role_of(words[h]) != "idle" and any(cells)
    }
    described = any(role_of(words[heading]) in ("directed", "raises") for heading in unread)
    if (worded := _relation_column(unread)) is not None:
        cells = unread.pop(worded)
        meant = {cell: _worded(cell, default) for cell in set(cells)}
        found = [meant[cell] for cell in cells]
        described = True
    elif {"strength", "direction"} <= unread.keys() and _shares(unread["direction"]):
        found = list(_bootstrapped(unread.pop("strength"), unread.pop("direction")))

    said: list[list[Said | None]] = []
    for heading, cells in list(unread.items()):
        if meaning := meanings(words[heading], cells, lines, described):
            said.append([meaning.get(cell) for cell in unread.pop(heading)])
        if role_of(words[heading]) == "confidence":
            tell_confidences(heading.strip(), cells, meaning, draft)
    amended = [_amended(*row) for row in zip(found, *said, strict=True)]
    return amended, [h for h in unread if h.strip() and unread[h] != columns.get(worded or "")]


def _worded(cell: str, default: Relation) -> Relation:
    if relation_of(cell) is None and (yes := answer(cell)) is not None:
        return default if yes else DENIED
    return meaning_of(cell, default)


def is_read(heading: str) -> bool:
    """Whether a database's column with this heading can say something of an edge."""
    word = heading_word(heading)
    return role_of(word) not in ("", "idle") or bool(re.fullmatch(_RELATION, word))


def _relation_column(columns: Mapping[str, Column]) -> str | None:
    """The column of connectors or of words such as `inhibits`. One so headed comes first."""
    merits = {}
    for heading, cells in columns.items():
        said = set(cells[:500]) - {"", "-", "NA"}
        words = [c for c in said if len(c.split()) < 6 and not kind_of(c) and answer(c) is None]
        meant = list(filter(relation_of, words))
        headed = bool(re.fullmatch(_RELATION, heading_word(heading)))
        # Phrases under a heading that announces them may well turn an edge round.
        phrased = headed and any(re.search(_PHRASED, cell, re.IGNORECASE) for cell in words)
        if phrased or (meant and (headed or 2 * len(meant) >= len(said))):
            merits[heading] = any(map(connector, meant)), headed
    return max(merits, key=merits.__getitem__, default=None)


def _shares(cells: Column) -> bool:
    return all((value := number(cell)) is not None and 0 <= value <= 1 for cell in cells)


def _bootstrapped(strengths: Column, directions: Column) -> Iterator[Relation]:
    """bnlearn lists every pair both ways, with the share of draws that had it, and this way."""
    for cells in zip(strengths, directions, strict=True):
        strength, direction = (number(cell) or 0 for cell in cells)
        if strength < 0.5 or direction < 0.5:
            yield DENIED
        else:
            yield Relation("arrow" if direction > 0.5 else "undirected", None, 0, min(strength, 1))


@lru_cache(maxsize=4096)
def _amended(relation: Relation, *said: Said | None) -> Relation:
    stated: dict[str, Any] = dict(filter(None, said))
    signs = {relation.sign, *(value for key, value in filter(None, said) if key == "sign")} - {0}
    kind = stated.get("kind", relation.kind)
    form = relation.form
    if form == "unread":
        return relation
    if form == "denied" or "denied" in stated or ("silent" in stated and kind is None):
        return DENIED
    if "directed" in stated and form in ("arrow", "undirected"):
        form = "arrow" if stated["directed"] else "undirected"
    sign = signs.pop() if len(signs) == 1 else 0
    confidence = stated.get("confidence", relation.confidence)
    return relation._replace(form=form, kind=kind, sign=sign, confidence=confidence)
