"""Cells that stand for something else: replacements, missing codes and the usual marks."""

from collections import Counter

from nedag.notices import Fix, Notice, listed
from nedag.tables.cells import is_missing
from nedag.tables.column import Column
from nedag.tables.reading import Reading


def clean_columns(columns: list[Column], reading: Reading) -> tuple[list[Column], list[Notice]]:
    cleaned = []
    notices: list[Notice] = []
    marks: Counter[str] = Counter()
    coded: Counter[str] = Counter()
    marked = []
    for column in columns:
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
        cleaned.append(column)
    if marks:
        shown_marks = [f'"{word}" ({count:,})' for word, count in marks.most_common()]
        message = f"Read as missing: {listed(shown_marks)}."
        notices.append(Notice(code="missing_marks", message=message, columns=marked))
    if reading.missing or reading.missing_in:
        notices.append(_codes_notice(+coded))
    return cleaned, notices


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
        notices.append(
            Notice(
                code="replaced",
                message=f"Replaced in {column.name}: {listed(done)}.",
                columns=[column.name],
                fixes=[Fix(label="Undo", reading={"replace": {column.name: None}})],
            )
        )
    return column


def _codes_notice(counts: Counter[str]) -> Notice:
    where = listed([f"{name} ({count:,})" for name, count in counts.items()])
    return Notice(
        code="missing_codes",
        message=f"Your missing codes mark cells of {where}."
        if counts
        else "No cell holds one of your missing codes.",
        columns=list(counts),
    )
