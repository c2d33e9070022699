"""From the text of a column's cells to its numbers and words."""

import math
import re
from collections import Counter

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.tables.cells.column import Column
from nedag.tables.numbers import DecimalMark, spelled_number
from nedag.tables.shapes import clean

JOIN = "\x1f"
_CODE_LIKE = re.compile(rf"(?:^|{JOIN})(?:0[0-9]+|[0-9]{{16,}}){JOIN}")


def _plain_floats(cells: list[str]) -> Floats:
    """Python's own parser takes most cells, at full speed. The rest become NaN."""
    values: list[float] = []
    remaining = iter(cells)
    while len(values) < len(cells):
        try:
            values.extend(map(float, remaining))
        except ValueError:
            values.append(math.nan)
    numbers = np.array(values, dtype=float)
    numbers[np.isinf(numbers)] = np.nan
    return numbers


def parse_column(name: str, text: str, mark: DecimalMark, forced: bool, beside: int) -> Column:
    """Read cells that are joined by JOIN. If `forced`, the other decimal mark is stray text.

    `beside` counts the column's other cells, which the file typed as numbers.
    """
    cells = text.split(JOIN)
    plain = text.replace("_", "?")
    if mark == ",":
        plain = plain.replace(".", "?").replace(",", ".")
    numbers = _plain_floats(cells if plain == text else plain.split(JOIN))
    code_like = bool(_CODE_LIKE.search(text[:4096]))
    rows = np.arange(len(cells)) if code_like else np.flatnonzero(np.isnan(numbers))
    if not len(rows):
        return Column(name, numbers)

    rest = [cells[row] for row in rows.tolist()]
    cleaned = {cell: clean(cell) for cell in dict.fromkeys(rest)}
    index = {word: code for code, word in enumerate(dict.fromkeys(cleaned.values()))}
    code_of = {cell: index[word] for cell, word in cleaned.items()}
    found = np.fromiter(map(code_of.__getitem__, rest), np.int32, len(rest))
    words = tuple(index)
    plain_count = beside + len(cells) - len(rows)
    values, unit, other_mark = _spelled(words, np.bincount(found), plain_count, mark, forced)
    numbers[rows] = values[found]

    keep = np.isnan(values) | code_like
    codes = np.full(len(cells), -1, dtype=np.int32)
    codes[rows] = np.where(keep, np.cumsum(keep) - 1, -1)[found]
    words = tuple(word for word, kept in zip(words, keep.tolist(), strict=True) if kept)
    return Column(name, numbers, codes if words else None, words, unit, other_mark)


def _spelled(
    words: tuple[str, ...], counts: Ints, plain_count: int, mark: DecimalMark, forced: bool
) -> tuple[Floats, str, str]:
    """The words' values, their unit, and an example of the other decimal mark."""
    spelled = {code: n for code, word in enumerate(words) if (n := spelled_number(word))}
    units: Counter[str] = Counter()
    for code, number in spelled.items():
        units[number.unit] += int(counts[code])
    bare = plain_count + units.pop("", 0)
    # With two units in a column, or a unit on only a few cells, the scales may differ.
    unit = next(iter(units)) if len(units) == 1 and units.total() > bare else ""
    values = np.full(len(words), np.nan)
    other_mark = ""
    for code, number in spelled.items():
        if number.unit in ("", unit):
            values[code] = number.value(mark, forced)
            if mark not in number.values and not forced:
                other_mark = other_mark or words[code]
    return values, unit, other_mark
