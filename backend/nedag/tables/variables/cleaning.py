"""Cells that stand for something else: replacements, missing codes and the usual marks."""

from collections import Counter
from dataclasses import replace

from nedag.notices import Notice, listed
from nedag.tables.cells.column import Column, Columns
from nedag.tables.reading import Reading
from nedag.tables.remarks import info
from nedag.tables.shapes import is_missing


def cleaned(source: Columns, reading: Reading) -> Columns:
    """The columns after the user's replacements, with marks and codes made missing."""
    columns, notices = [], list(source.notices)
    marks: Counter[str] = Counter()
    coded: Counter[str] = Counter()
    marked = []
    for column in source.columns:
        column = _replaced(column, reading.replace.get(column.name, {}), notices)
        if codes := [*reading.missing, *reading.missing_in.get(column.name, [])]:
            rows = column.equals(codes)
            coded[column.name] = int(rows.sum())
            column = column.with_cell(rows, None)
        if found := _marks(column, reading.not_missing):
            shown = {word: column.text_counts[word] for word in found if word}
            marks.update(shown)
            marked += [column.name] if shown else []
            column = column.with_cell(column.has_word(found), None)
        columns.append(column)
    if marks:
        counted = [f'"{word}" ({count:,})' for word, count in marks.most_common()]
        notices.append(info("missing_marks", f"Read as missing: {listed(counted)}.", marked))
    if reading.missing or reading.missing_in:
        where = listed([f"{name} ({count:,})" for name, count in (+coded).items()])
        message = f"Your missing codes mark cells of {where}."
        none = "No cell holds one of your missing codes."
        notices.append(info("missing_codes", message if where else none, +coded))
    return replace(source, columns=columns, notices=notices)


def _marks(column: Column, not_missing: list[str]) -> list[str]:
    words = column.text_counts
    if not words:
        return []
    among_numbers = 2 * column.is_number.sum() > len(column.numbers) - words.get("", 0)
    levels = set(not_missing) - {""}
    if "+" in words or "++" in words:
        levels |= {"-", "--", "–", "—"}
    return [word for word in words if is_missing(word, among_numbers) and word not in levels]


def _replaced(column: Column, changes: dict[str, str], notices: list[Notice]) -> Column:
    """All cells are matched first, so that two levels can swap names."""
    matches = [(column.equals([old]), old, new) for old, new in changes.items()]
    for rows, _, new in matches:
        column = column.with_cell(rows, new)
    if matches:
        done = [f'"{old}" by "{new}" ({rows.sum():,})' for rows, old, new in matches]
        message, undo = f"Replaced in {column.name}: {listed(done)}.", {column.name: None}
        notices.append(info("replaced", message, [column.name], {"Undo": {"replace": undo}}))
    return column
