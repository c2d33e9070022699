"""Tiers as a table: a variable a row, a tier a column, or a tier a line."""

import re

from nedag.formats.draft import Draft, unreadable
from nedag.formats.rows import NUMBER, Row, split_rows
from nedag.knowledge.names import quoted

_NUMBERED = re.compile(rf"(?:(?:tier|layer|level|t)[ _-]?)?({NUMBER.pattern})", re.IGNORECASE)
_NO_TIER = ("", "na", "nan", "n/a", "#n/a", "none", "null", "-")


def wide_tiers(rows: list[Row], draft: Draft) -> list[Row]:
    """Columns headed `Tier 1`, `Tier 2`... as rows of variable and tier, or nothing."""
    header, *body = rows
    if any(
        not _NUMBERED.fullmatch(c) or NUMBER.fullmatch(c) or draft.knows(c) for c in header.cells
    ):
        return []
    for number, names in body:
        if len(names) > len(header.cells):
            raise unreadable("It has more cells than there are tiers in the header.", number)
    return [
        Row(number, [name, tier])
        for number, names in body
        for name, tier in zip(names, header.cells, strict=False)
        if name
    ]


def typed_tiers(text: str, draft: Draft) -> list[Row]:
    """Lines such as `Tier 1: age, sex` as rows of variable and tier, or nothing."""
    rows = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        tier, colon, names = line.partition(":")
        if colon and _NUMBERED.fullmatch(tier.strip()):
            cells = (cell for row in split_rows(names, ",", draft) for cell in row.cells)
            rows += [Row(number, [name, tier.strip()]) for name in cells if name]
        elif line:
            return []
    return rows


def tier_name(number: float | str, first: float | str) -> str:
    """Numbers that start late are kept, since they mean the tiers that are drawn already."""
    return f"Tier {number:g}" if float(first) > 1 else ""


def read_tiers(rows: list[Row], variable: int, tier: int, draft: Draft) -> None:
    members: dict[str | float, list[str]] = {}
    free = []
    for row in rows:
        name, label = row.cell(variable), row.cell(tier)
        if not name:
            raise unreadable("It lacks a variable's name. Add one, or remove the line.", row.number)
        if label.lower() in _NO_TIER:
            draft.mention([name])
            free += draft.matcher.match(name)
        else:
            numbered = _NUMBERED.fullmatch(label)
            key = float(numbered[1].replace(",", ".")) if numbered else label
            members.setdefault(key, []).append(name)
    if free:
        draft.note("no_tier", f"The file gives no tier for {quoted(free)}.")

    labels = [key for key in members if isinstance(key, str)]
    if not labels:
        for number in sorted(members):
            draft.tier(members[number], tier_name(number, min(members)))
    elif len(labels) < len(members):
        raise unreadable(f"Give every tier a number, or every tier a name: {quoted(labels)}.")
    else:
        for label in labels:
            draft.tier(members[label], label)
        draft.note("tier_order", f"The tiers keep the order of the file: {quoted(labels)}.")
