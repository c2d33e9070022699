"""Notices about what the columns were taken to be, and what else they might be."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from nedag.notices import Notice, listed
from nedag.tables.remarks import info, warning
from nedag.tables.variables import Study, naming
from nedag.tables.variables.encode import level_order
from nedag.tables.variables.field import Field, is_whole

_LEFT_OUT = {
    "constant": "they never change",
    "empty": "they have no values",
    "identifier": "they are identifiers",
    "date": "they hold dates or times",
    "text": "they hold text",
}
_MOST_OF_A_KIND = 10


def left_out(study: Study) -> Iterator[Notice]:
    """Columns whose guessed kind keeps them out."""
    guessed = [f for f in study.fields if not f.role and f.name not in study.reading.kinds]
    for kind, why in _LEFT_OUT.items():
        if not (group := [field for field in guessed if field.kind == kind]):
            continue
        names = [field.name for field in group]
        numeric = [f.name for f in group if f.distinct > 2 and f.column.is_number.mean() > 0.2]
        message = f"{listed(names)} are left out, as {why}."
        if len(group) == 1:
            message = f"{names[0]} is left out. {group[0].reason}"
        fixes = {f"Use {name} as numbers": {"kinds": {name: "numeric"}} for name in numeric[:3]}
        yield info(f"{kind}_columns", message, names, fixes, warns=bool(numeric) and kind == "text")


def levels(study: Study) -> Iterator[Notice]:
    """How levels were taken, and numbers that may be levels."""
    fields = study.used
    if categories := [field.name for field in fields if field.kind == "categorical"]:
        message = f"Categorical: {listed(categories)}. Their levels count as groups, in no order."
        yield info("categorical", message, categories)
    if coded := [field for field in fields if field.kind == "binary" and field.levels]:
        shown = listed([f"{f.name} ({f.levels[0]} to {f.levels[-1]})" for f in coded], 6)
        message = f"Two-level columns count from their first level to their second: {shown}."
        yield info("binary", message, [f.name for f in coded])
    guessed = [field for field in fields if field.name not in study.reading.kinds]
    for find, group in ((_integer_codes, guessed), (_orderable, guessed), (_look_alikes, fields)):
        yield from [notice for field in group if (notice := find(field))][:_MOST_OF_A_KIND]


def _integer_codes(field: Field) -> Notice | None:
    """A few small whole numbers in a row, or a few of any size under a name such as "batch"."""
    if field.kind != "numeric" or field.levels or field.transform:
        return None
    named = naming.names_codes(field.name)
    if field.distinct > (20 if named else 6) or not is_whole(field.values):
        return None
    levels = np.unique(field.values[field.present])
    in_a_row = levels[0] in (0, 1) and levels[-1] - levels[0] == len(levels) - 1
    if not (named or in_a_row) or field.present.sum() < 2 * len(levels):
        return None
    fixes = {
        "They are codes": {"kinds": {field.name: "categorical"}},
        "They are numbers": {"kinds": {field.name: "numeric"}},
    }
    message = (
        f"{field.name} holds only {listed([f'{level:g}' for level in levels], 6)}. "
        "They count as numbers. If they are codes for groups, make it categorical."
    )
    return info("integer_codes", message, [field.name], fixes, warns=named)


def _orderable(field: Field) -> Notice | None:
    order = level_order(field) if field.kind == "categorical" else None
    if not order:
        return None
    return info(
        "ordered_levels",
        f"The levels of {field.name} may be ordered ({' < '.join(order[:8])}). "
        "In that order, its effects can be called rising or falling.",
        [field.name],
        {"Use this order": {"levels": {field.name: order}}},
    )


def _look_alikes(field: Field) -> Notice | None:
    """They are not merged unasked, as Aa and aa are two genotypes."""
    if not field.levels or field.ordered:
        return None
    groups = defaultdict(list)
    for level in sorted(field.levels, key=lambda level: -field.column.text_counts.get(level, 0)):
        groups[
            " ".join(unicodedata.normalize("NFKC", level).casefold().split()).rstrip(".")
        ].append(level)
    merges = {level: group[0] for group in groups.values() for level in group[1:]}
    if not merges:
        return None
    pairs = listed([f'"{new}" and "{old}"' for old, new in merges.items()], 3)
    return warning(
        "similar_levels",
        f"{field.name} has levels that differ only in how they are typed: {pairs}. "
        "They count as different levels.",
        [field.name],
        {"Merge them": {"replace": {field.name: merges}}},
    )
