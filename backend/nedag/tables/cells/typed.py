"""Columns whose cells come with their types, from a workbook or a frame."""

from dataclasses import replace
from typing import Any

import numpy as np

from nedag.notices import Notice
from nedag.tables.cells.column import Column
from nedag.tables.cells.decimals import parse_columns
from nedag.tables.cells.parsing import JOIN
from nedag.tables.files.workbook import cell_text
from nedag.tables.numbers import DecimalMark


def typed_columns(
    names: list[str], cells: list[list[Any]], chosen: DecimalMark | None
) -> tuple[list[Column], DecimalMark, list[Notice]]:
    """As `parse_columns`, but numbers are taken as they are and only the other cells are parsed."""
    numbers = [np.array([c if _is_number(c) else np.nan for c in own], float) for own in cells]
    others = [np.flatnonzero(~np.isfinite(values)).tolist() for values in numbers]
    texts = [
        JOIN.join(cell_text(own[r]) for r in rows) for own, rows in zip(cells, others, strict=True)
    ]
    beside = [int(np.isfinite(values).sum()) for values in numbers]
    parsed, mark, notices = parse_columns(names, texts, None, chosen, beside)
    columns = []
    for values, rows, text in zip(numbers, others, parsed, strict=True):
        codes = np.full(len(values), -1, dtype=np.int32)
        values[rows], codes[rows] = text.numbers, -1 if text.codes is None else text.codes
        columns.append(replace(text, numbers=values, codes=codes if codes.max() >= 0 else None))
    return columns, mark, notices


def _is_number(cell: object) -> bool:
    exact = type(cell) is int and abs(cell) < 10**15
    return exact or isinstance(cell, float)
