"""Notices about what the columns were taken to be, and what else they might be."""

import unicodedata
from collections import defaultdict

import numpy as np

from nedag.notices import Fix, Notice, listed
from nedag.tables import naming
from nedag.tables.field import USABLE, Field, is_whole
from nedag.tables.levels import natural_order
from nedag.tables.reading import Reading

_LEFT_OUT = {
    "constant": "they never change",
    "empty": "they have no values",
    "identifier": "they are identifiers",
    "date": "they hold dates or times",
    "text": "they hold text",
}
_MOST_OF_A_KIND = 10


def _as_kind(label: str, names: list[str], kind: str) -> Fix:
    return Fix(label=label, reading={"kinds": dict.fromkeys(names, kind)})


def left_out_notices(fields: list[Field], reading: Reading) -> list[Notice]:
    notices = []
    guessed = [f for f in fields if not f.role and f.name not in reading.kinds]
    for kind, why in _LEFT_OUT.items():
        if not (group := [field for field in guessed if field.kind == kind]):
            continue
        names = [field.name for field in group]
        numeric = [f.name for f in group if f.distinct > 2 and f.column.is_number.mean() > 0.2]
        message = f"{listed(names)} are left out, as {why}."
        if len(group) == 1:
            message = f"{names[0]} is left out. {group[0].reason}"
        notices.append(
            Notice(
                code=f"{kind}_columns",
                level="warning" if numeric and kind == "text" else "info",
                message=message,
                columns=names,
                fixes=[
                    _as_kind(f"Use {name} as numbers", [name], "numeric") for name in numeric[:3]
                ],
            )
        )
    return notices


def spelling_notices(fields: list[Field]) -> list[Notice]:
    notices = []
    measured = [field.column for field in fields if field.measured]
    if units := {column.name: column.unit for column in measured if column.unit}:
        shown = listed([f"{name} ({unit})" for name, unit in units.items()])
        message = f"The numbers were read without their unit in {shown}."
        notices.append(Notice(code="units_in_cells", message=message, columns=list(units)))
    if mixed := {column.name: column.other_mark for column in measured if column.other_mark}:
        shown = listed([f'{name} (as in "{cell}")' for name, cell in mixed.items()], 4)
        notices.append(
            Notice(
                code="mixed_decimal_marks",
                level="warning",
                message=f"Both points and commas serve as the decimal mark in {shown}. "
                "Both were read as such. Check those cells.",
                columns=list(mixed),
            )
        )
    return notices


def level_notices(fields: list[Field], reading: Reading) -> list[Notice]:
    notices = []
    if categories := [field.name for field in fields if field.kind == "categorical"]:
        message = (
            f"Categorical: {listed(categories)}. A category can be a cause, but has no parents "
            "of its own: no edge points into it."
        )
        notices.append(Notice(code="categorical", message=message, columns=categories))
    if coded := [field for field in fields if field.kind == "binary" and field.levels]:
        shown = listed([f"{f.name} ({f.levels[0]} to {f.levels[-1]})" for f in coded], 6)
        message = f"Two-level columns count from their first level to their second: {shown}."
        notices.append(Notice(code="binary", message=message, columns=[f.name for f in coded]))
    guessed = [field for field in fields if field.name not in reading.kinds]
    for check, group in ((_integer_codes, guessed), (_orderable, guessed), (_look_alikes, fields)):
        notices += [notice for field in group if (notice := check(field))][:_MOST_OF_A_KIND]
    return notices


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
    return Notice(
        code="integer_codes",
        level="warning" if named else "info",
        message=f"{field.name} holds only {listed([f'{level:g}' for level in levels], 6)}. "
        "They count as numbers. If they are codes for groups, make it categorical.",
        columns=[field.name],
        fixes=[
            _as_kind("They are codes", [field.name], "categorical"),
            _as_kind("They are numbers", [field.name], "numeric"),
        ],
    )


def _orderable(field: Field) -> Notice | None:
    order = natural_order(field.levels) if field.kind == "categorical" else None
    if not order:
        return None
    return Notice(
        code="ordered_levels",
        message=f"The levels of {field.name} look ordered ({' < '.join(order[:8])}). "
        "As numbers, it could also have parents.",
        columns=[field.name],
        fixes=[Fix(label="Use this order", reading={"levels": {field.name: order}})],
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
    return Notice(
        code="similar_levels",
        level="warning",
        message=f"{field.name} has levels that differ only in how they are typed: {pairs}. "
        "They count as different levels.",
        columns=[field.name],
        fixes=[Fix(label="Merge them", reading={"replace": {field.name: merges}})],
    )


def role_notices(fields: list[Field], reading: Reading) -> list[Notice]:
    """Columns whose names say that they could be the subject or the condition."""
    notices = []
    for field in fields:
        if field.role or field.kind not in (*USABLE, "identifier"):
            continue
        name, repeats = field.name, field.distinct < field.present.sum()
        if reading.subject is None and repeats and naming.names_a_subject(name):
            role = "subject"
            message = (
                f"{name} repeats its values. If it names the donor or animal of each row, "
                "the rows are not independent: mark it as the subject."
            )
        elif reading.condition is None and field.levels and naming.names_a_condition(name):
            role = "condition"
            message = (
                f"If {name} names experiments that set some of the variables, mark it as the "
                "condition and say what each one set."
            )
        else:
            continue
        fixes = [Fix(label=f"It is the {role}", reading={role: name})]
        notices.append(Notice(code=f"likely_{role}", message=message, columns=[name], fixes=fixes))
    return notices
