"""Long tables, which give each measurement a row of its own."""

import re
from dataclasses import replace

import numpy as np

from nedag.arrays import Ints
from nedag.notices import listed
from nedag.tables import limits
from nedag.tables.cells import Column, Columns
from nedag.tables.cells.header import distinct_names
from nedag.tables.reading import BEFORE_PIVOT, Pivot, Reading
from nedag.tables.remarks import info, refusal
from nedag.tables.shapes import is_missing
from nedag.tables.variables.cleaning import replaced
from nedag.tables.variables.filters import filter_rows
from nedag.tables.variables.subjects import split

_UNDO = {"Read it as it stands": {"pivot": None}}
_MOST_KEYS = 30


def sample_keys(names: Column, others: list[Column]) -> tuple[list[Column], float]:
    """The columns that together name a sample, and how well, from 0 to 1.

    At best each sample has each name once. Columns are added while they bring that nearer.
    """
    width, count = len(names.levels()[1]), len(names.numbers)

    def fit(groups: Ints) -> float:
        cells = split(groups, names).max() + 1
        return float(cells / count * (cells / (groups.max() + 1) / width) ** 2)

    others = [column for column in others if column.present.any()][:_MOST_KEYS]
    keys, groups, best = [], np.zeros(count, dtype=np.int64), 0.0
    while others:
        fits = [fit(split(groups, column)) for column in others]
        if max(fits) <= best:
            break
        best, key = max(fits), others.pop(int(np.argmax(fits)))
        keys.append(key)
        groups = split(groups, key)
    return keys, best


def split_reading(source: Columns, reading: Reading) -> tuple[Reading, Reading]:
    """The choices that apply before a pivot, and the rest."""
    long = {column.name for column in source.columns} if reading.pivot else set()
    early, late = {}, {}
    for key in BEFORE_PIVOT:
        choices = getattr(reading, key)
        early[key] = {name: choice for name, choice in choices.items() if name in long}
        late[key] = {name: choice for name, choice in choices.items() if name not in long}
    return reading.model_copy(update=early), reading.model_copy(update=late)


def _mended(source: Columns, reading: Reading) -> Columns:
    """The long table after its replacements, missing codes and filters."""
    columns, notices = [], list(source.notices)
    for column in source.columns:
        column = replaced(column, reading.replace.get(column.name, {}), notices)
        if codes := reading.missing_in.get(column.name):
            rows = column.equals(codes)
            message = f"Your missing codes mark {rows.sum():,} cells of {column.name}."
            notices.append(info("missing_codes", message, [column.name], public=True))
            column = column.with_cell(rows, None)
        if column.name in reading.filters:
            marks = [
                w for w in column.text_counts if is_missing(w) and w not in reading.not_missing
            ]
            column = column.with_cell(column.has_word(marks) | column.equals(reading.missing), None)
        columns.append(column)
    rows, said = filter_rows(columns, reading)
    return replace(
        source,
        columns=columns if rows.all() else [column.take(rows) for column in columns],
        row_numbers=source.row_numbers[rows],
        notices=notices + said,
    )


def pivoted(source: Columns, reading: Reading) -> Columns:
    """A row for each sample and a column for each name. No value is merged."""
    if (pivot := reading.pivot) is None:
        return source
    source = _mended(source, reading)
    named = _checked(source, pivot)
    rows = ~named[pivot.names].has_word([""]) & named[pivot.names].present
    columns = {name: column.take(rows) for name, column in named.items()}
    names, values = columns.pop(pivot.names), columns.pop(pivot.values)
    places, first_of_name = names.levels()
    keys = [columns[key] for key in pivot.keys or []]
    keys = keys or sample_keys(names, list(columns.values()))[0]
    groups = np.zeros(len(places), dtype=np.int64)
    for key in keys:
        groups = split(groups, key)
    repeat = _repeat_numbers(split(groups, names))
    samples, first_rows = Column("", groups * (repeat.max() + 1.0) + repeat).levels()
    if (
        len(first_of_name) > limits.MAX_COLUMNS
        or len(first_of_name) * len(first_rows) > limits.MAX_CELLS
    ):
        message = f"{names.name} has {len(first_of_name):,} names, too many to make columns of."
        raise refusal("too_many_columns", f"{message} Save only the rows that you need.", _UNDO)

    kept = [c for c in columns.values() if split(samples, c).max() == samples.max()]
    units = [c for c in columns.values() if re.fullmatch(r"(?i)(?:.*[ _])?units?", c.name)]
    wide, numbers = [column.take(first_rows) for column in kept], source.row_numbers[rows]
    for place, first in enumerate(first_of_name.tolist()):
        own, cells = places == place, np.full(len(first_rows), -1)
        cells[samples[own]] = np.flatnonzero(own)
        column = values.take(cells).with_cell(cells < 0, None)
        unit = _unit(units[0].take(own), names.label(first)) if units else ""
        column = replace(column, file_rows=numbers[np.where(cells < 0, first_rows, cells)])
        wide.append(replace(column, name=names.label(first) or "", stated_unit=unit, title=""))
    titles, renamed = distinct_names([column.name for column in wide], list(range(len(wide))))

    message = (
        f"Each {names.name} became a column of its {values.name}. The {len(rows):,} rows give "
        f"{len(first_rows):,}, one for each {listed([key.name for key in keys]) or 'repeat'}."
    )
    if lost := [name for name in columns if name not in {c.name for c in (*kept, *units)}]:
        message += f" Left out, as they vary within such a row: {listed(lost)}."
    if unnamed := int((~rows).sum()):
        message += f" Rows with no {names.name} were left out ({unnamed:,})."
    if repeats := int((repeat > 0).sum()):
        message += (
            f" {repeats:,} values repeat a {names.name} of their sample. They start further rows, "
            "paired in the file's order; check that this is right."
        )
    notice = info("pivoted", message, fixes=_UNDO, warns=bool(repeats or unnamed), public=True)
    return replace(
        source,
        columns=[replace(c, name=title) for c, title in zip(wide, titles, strict=True)],
        row_numbers=numbers[first_rows],
        notices=[*source.notices, notice, *renamed],
    )


def _checked(source: Columns, pivot: Pivot) -> dict[str, Column]:
    named = {column.name: column for column in source.columns}
    wanted = [pivot.names, pivot.values, *(pivot.keys or [])]
    if unknown := [f'"{name}"' for name in wanted if name not in named]:
        message = f"The table has no column {listed(unknown)}. It has {listed(list(named))}."
        raise refusal("unknown_column", message, _UNDO)
    names = named[pivot.names]
    if len(set(wanted)) < len(wanted) or not (names.present & ~names.has_word([""])).any():
        message = "A long table needs a column of names, and another of values. Choose them."
        raise refusal("invalid_reading", message, _UNDO)
    return named


def _repeat_numbers(cells: Ints) -> Ints:
    """How many earlier rows have the same number."""
    order = np.argsort(cells, kind="stable")
    repeat = np.empty_like(cells)
    repeat[order] = np.arange(len(cells)) - np.searchsorted(cells[order], cells[order])
    return repeat


def _unit(units: Column, name: str | None) -> str:
    found = [word for word in units.text_counts if not is_missing(word)]
    if len({word.casefold() for word in found}) > 1:
        message = f"{name} is given in {listed(found)}. Convert its values to one unit."
        raise refusal("mixed_units", message, _UNDO)
    return found[0][:200] if found else ""
