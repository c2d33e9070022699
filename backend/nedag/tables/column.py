"""One column's cells, held compactly: numbers as floats, and each distinct word once."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nedag.tables.cells import clean
from nedag.tables.numbers import Mark, number_text, spelled_number

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Integers = NDArray[np.int64]

JOIN = "\x1f"
_CODE_LIKE = re.compile(rf"(?:^|{JOIN})(?:0[0-9]+|[0-9]{{16,}}){JOIN}")


@dataclass(frozen=True)
class Column:
    """A cell has a number, a word (`words[codes[i]]`), both, or neither if it is missing.

    A number keeps its word only where the spelling may matter, as in "007".
    """

    name: str
    numbers: Floats
    codes: NDArray[np.int32] | None = None
    words: tuple[str, ...] = ()
    unit: str = ""
    other_mark: str = ""
    row_names: bool = False
    factor: bool = False

    @cached_property
    def is_number(self) -> Mask:
        return ~np.isnan(self.numbers)

    @property
    def present(self) -> Mask:
        return self.is_number if self.codes is None else self.is_number | (self.codes >= 0)

    @cached_property
    def distinct_numbers(self) -> int:
        return count_distinct(self.numbers)

    @cached_property
    def text_counts(self) -> dict[str, int]:
        """How often each word that is not a number occurs."""
        if self.codes is None:
            return {}
        counts = np.bincount(self.codes[~self.is_number] + 1)[1:]
        return {word: n for word, n in zip(self.words, counts.tolist(), strict=False) if n}

    def label(self, row: int) -> str | None:
        if self.codes is not None and self.codes[row] >= 0:
            return self.words[self.codes[row]]
        return number_text(self.numbers[row]) if self.is_number[row] else None

    def levels(self) -> tuple[Integers, Integers]:
        """Each row's level (-1 if missing), by first appearance, and each level's first row."""
        keys = np.full(len(self.numbers), -1)
        keys[self.is_number] = np.unique(self.numbers[self.is_number], return_inverse=True)[1]
        if self.codes is not None:
            keys = np.where(self.codes >= 0, self.codes + len(keys), keys)
        rows = np.flatnonzero(keys >= 0)
        _, first, inverse = np.unique(keys[rows], return_index=True, return_inverse=True)
        keys[rows] = np.argsort(np.argsort(first))[inverse]
        return keys, rows[np.sort(first)]

    def has_word(self, words: Iterable[str]) -> Mask:
        if self.codes is None:
            return np.zeros(len(self.numbers), dtype=bool)
        wanted = set(words)
        return np.array([*(word in wanted for word in self.words), False])[self.codes]

    def equals(self, cells: Iterable[str]) -> Mask:
        """The rows that hold one of these, as a word or as a number: -999 matches -999.0."""
        words = [clean(cell) for cell in cells]
        numbers = [value for value in map(_typed_number, words) if not math.isnan(value)]
        by_word, by_number = self.has_word(words), np.isin(self.numbers, numbers)
        if self.codes is not None and by_word[self.is_number].any():
            by_number &= self.codes < 0  # Here "07" and "007" are two codes.
        return by_word | by_number

    def take(self, rows: Mask | Integers) -> "Column":
        codes = None if self.codes is None else self.codes[rows]
        return replace(self, numbers=self.numbers[rows], codes=codes)

    def with_cell(self, rows: Mask, cell: str | None) -> "Column":
        """A copy in which these rows hold `cell`; None makes them missing."""
        if not rows.any():
            return self
        word = clean(cell or "")
        value, words, code = _typed_number(word), self.words, -1
        if word in words or (word and math.isnan(value)):
            words = words if word in words else (*words, word)
            code = words.index(word) if word else -1
        codes = np.where(rows, code, -1 if self.codes is None else self.codes).astype(np.int32)
        same_numbers = math.isnan(value) and not self.is_number[rows].any()
        return replace(
            self,
            numbers=self.numbers if same_numbers else np.where(rows, value, self.numbers),
            codes=codes if (codes >= 0).any() else None,
            words=words,
        )


def count_distinct(values: Floats) -> int:
    ordered = np.sort(values[~np.isnan(values)])
    return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + bool(len(ordered))


def _typed_number(word: str) -> float:
    number = spelled_number(word)
    return number.value(".", forced=False) if number else math.nan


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


def parse_column(name: str, text: str, mark: Mark = ".", forced: bool = False) -> Column:
    """Read cells that are joined by JOIN. If `forced`, the other decimal mark is stray text."""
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
    plain_count = len(cells) - len(rows)
    values, unit, other_mark = _spelled(words, np.bincount(found), plain_count, mark, forced)
    numbers[rows] = values[found]

    keep = np.isnan(values) | code_like
    codes = np.full(len(cells), -1, dtype=np.int32)
    codes[rows] = np.where(keep, np.cumsum(keep) - 1, -1)[found]
    words = tuple(word for word, kept in zip(words, keep.tolist(), strict=True) if kept)
    return Column(name, numbers, codes if words else None, words, unit, other_mark)


def _spelled(
    words: tuple[str, ...], counts: Integers, plain_count: int, mark: Mark, forced: bool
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
