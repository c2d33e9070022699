"""A category that was spread over columns of 0 and 1, one for each level."""

import re
from dataclasses import replace
from itertools import takewhile

import numpy as np

from nedag.notices import listed
from nedag.tables.cells import Column, Columns
from nedag.tables.reading import Reading
from nedag.tables.remarks import info, refusal
from nedag.tables.variables.encode import encode

_REFERENCE = "none of these"


def shared_start(names: list[str]) -> str:
    """What the names start with, up to a sign between words: "soil_" for soil_clay, soil_sand."""
    same = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    return re.sub(r"[^\W_]*$", "", "".join(letters[0] for letters in same)[:200])


def with_categories(source: Columns, reading: Reading) -> Columns:
    """Add a column for each entry of `one_hot`, after the last of its members."""
    columns, notices = list(source.columns), list(source.notices)
    for name, members in reading.one_hot.items():
        undo = {"Keep the columns apart": {"one_hot": {name: None}}}
        places = [place for place, column in enumerate(columns) if column.name in members]
        if len(places) < 2 or any(column.name == name for column in columns):
            message = f'The category "{name}" needs a name of its own, and two columns or more.'
            raise refusal("invalid_reading", message, undo)
        names = [columns[place].name for place in places]
        marks = np.column_stack([encode(columns[place], Reading()).values for place in places])
        odd = (np.nan_to_num(marks) % 1 != 0).any(axis=1) | (marks < 0).any(axis=1)
        if (odd := odd | (np.nansum(marks, axis=1) > 1)).any():
            message = (
                f"{listed(names)} are no levels of one category: a row has at most one 1 among "
                f"zeros, and row {source.row_numbers[odd][0]} has not. Choose other columns."
            )
            raise refusal("invalid_reading", message, undo)
        codes = np.where(np.isnan(marks).any(axis=1), -1, len(names))
        codes = np.where((marks == 1).any(axis=1), (marks == 1).argmax(axis=1), codes)
        start = shared_start(names)
        words = (*(member.removeprefix(start) or member for member in names), _REFERENCE)
        numbers = np.full(len(codes), np.nan)
        column = Column(name, numbers, codes.astype(np.int32), words, factor=True)
        columns.insert(places[-1] + 1, replace(column, title=reading.labels.get(name, "")))
        message = f"{listed(names)} are the levels of one category, {name}."
        notices.append(info("one_hot_merged", message, [name], undo, public=True))
    return replace(source, columns=columns, notices=notices)
