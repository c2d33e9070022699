"""Cells that stand for something else: replacements, missing codes and the usual marks."""

import re
from collections import Counter
from dataclasses import replace
from itertools import islice

import numpy as np

from nedag.notices import Notice, listed
from nedag.tables.cells.column import Column, Columns
from nedag.tables.numbers import number_text, spelled_number
from nedag.tables.reading import Reading
from nedag.tables.remarks import info
from nedag.tables.shapes import is_missing, is_no_reading
from nedag.tables.variables.kinds import holds_numbers
from nedag.tobit import beyond_limits

_AT_LIMIT = {None: "values beyond the limit", "limit": "the limit", "half": "half a lower limit"}
_BELOW = re.compile(
    r"(?i)<? ?(?:bdl|bql|blq|bld|l?lo[dq])|< ?[mld]{1,2}[dl]|undetect\w+|not detected"
)
_ABOVE = re.compile(r"(?i)>? ?ulo[dq]|> ?lo[dq]|ovrflw|overflow")


def cleaned(source: Columns, reading: Reading) -> Columns:
    """The columns after the user's replacements, with marks and codes made missing."""
    columns, notices = [], list(source.notices)
    marks: Counter[str] = Counter()
    coded: Counter[str] = Counter()
    marked, limited = [], {}
    rule = reading.at_limit or (None if reading.doubts("at_limit") else "missing")
    for column in source.columns:
        column = replaced(column, reading.replace.get(column.name, {}), notices)
        if codes := [*reading.missing, *reading.missing_in.get(column.name, [])]:
            rows = column.equals(codes)
            coded[column.name] = int(rows.sum())
            column = column.with_cell(rows, None)
        if found := _marks(column, reading.not_missing):
            shown = {word: column.text_counts[word] for word in found if word}
            marks.update(shown)
            marked += [column.name] if shown else []
            column = column.with_cell(column.has_word(found), None)
        if rule != "missing" and (changed := _within_limits(column, rule)) is not column:
            limited[column.name] = int(changed.is_number.sum() - column.is_number.sum())
            column = changed
        title = reading.labels.get(column.name, column.title)
        unit = reading.units.get(column.name, column.unit or column.stated_unit)
        same = (title, unit) == (column.title, column.stated_unit)
        columns.append(column if same else replace(column, title=title, stated_unit=unit))
    if limited:
        where = listed([f"{name} ({count:,})" for name, count in limited.items()])
        message = f"Cells that name a limit count as {_AT_LIMIT[rule]} in {where}."
        fixes = {f"Use {how}": {"at_limit": key} for key, how in _AT_LIMIT.items() if key != rule}
        notices.append(info("at_limit", message, limited, fixes, public=True))
    if marks:
        counted = [f'"{word}" ({count:,})' for word, count in marks.most_common()]
        notices.append(info("missing_marks", f"Read as missing: {listed(counted)}.", marked))
    if reading.missing or reading.missing_in:
        where = listed([f"{name} ({count:,})" for name, count in (+coded).items()])
        message = f"Your missing codes mark cells of {where}."
        none = "No cell holds one of your missing codes."
        notices.append(info("missing_codes", message if where else none, +coded))
    return replace(source, columns=columns, notices=notices)


def _limit_values(column: Column, rule: str) -> dict[str, str]:
    """The "limit" of each word such as "<0.01", or "half" of a lower one.

    A word that names no number, as "bdl", has the column's outermost value as its limit.
    """
    values = {}
    for word in islice((w for w in column.text_counts if w[0] in "<>≤≥" or is_no_reading(w)), 200):
        number = spelled_number(word.lstrip("<>≤≥= "))
        if number and not (number.unit not in ("", column.unit) or number.ambiguous):
            limit = number.value(".", forced=False)
        elif _BELOW.fullmatch(word) or _ABOVE.fullmatch(word):
            limit = (np.nanmin if _is_below(word) else np.nanmax)(column.numbers)
        else:
            continue
        halved = rule == "half" and _is_below(word) and limit > 0
        values[word] = number_text(limit / 2 if halved else limit)
    return values


def _is_below(word: str) -> bool:
    return word[0] in "<≤" or bool(_BELOW.fullmatch(word))


def _within_limits(column: Column, rule: str | None) -> Column:
    """Cells such as "<1.7" as numbers: by the rule, or else the mean of what lies beyond."""
    if not column.text_counts or column.distinct_numbers <= 2:
        return column
    if not (cells := _limit_values(column, rule or "limit")):
        return column
    changed = _with_cells(column, cells)
    if not holds_numbers(changed):
        return column
    if rule:
        return changed
    limits = np.where(column.has_word(cells), changed.numbers, np.nan)
    below = column.has_word(word for word in cells if _is_below(word))
    numbers, seen = column.numbers.copy(), changed.is_number
    sides = np.where(np.isnan(limits), numbers, np.where(below, -np.inf, np.inf))
    numbers[seen] = beyond_limits(sides[seen], limits[seen])
    # Amounts stay above 0, so that they have a logarithm.
    if (changed.numbers[seen] > 0).all():
        numbers = np.where(numbers <= 0, limits / 2, numbers)
    return replace(changed, numbers=numbers, limits=limits)


def _with_cells(column: Column, cells: dict[str, str]) -> Column:
    for word, cell in cells.items():
        column = column.with_cell(column.has_word([word]), cell)
    return column


def _marks(column: Column, not_missing: list[str]) -> list[str]:
    words = column.text_counts
    if not words:
        return []
    among_numbers = 2 * column.is_number.sum() > len(column.numbers) - words.get("", 0)
    levels = {*not_missing, *column.order} - {""}
    if "+" in words or "++" in words:
        levels |= {"-", "--", "–", "—"}
    return [word for word in words if is_missing(word, among_numbers) and word not in levels]


def replaced(column: Column, changes: dict[str, str], notices: list[Notice]) -> Column:
    """All cells are matched first, so that two levels can swap names."""
    matches = [(column.equals([old]), old, new) for old, new in changes.items()]
    for rows, _, new in matches:
        column = column.with_cell(rows, new)
    if matches:
        done = [f'"{old}" by "{new}" ({rows.sum():,})' for rows, old, new in matches]
        message, undo = f"Replaced in {column.name}: {listed(done)}.", {column.name: None}
        notices.append(info("replaced", message, [column.name], {"Undo": {"replace": undo}}))
    return column
