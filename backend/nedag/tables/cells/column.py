"""One column's cells, held compactly: numbers as floats, and each distinct word once."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nedag.arrays import Bools, Floats, Ints
from nedag.notices import Notice
from nedag.tables.numbers import number_text, spelled_number
from nedag.tables.shapes import clean
from nedag.tables.summary import Guesses


@dataclass(frozen=True)
class Column:
    """A cell has a number, a word (`words[codes[i]]`), both, or neither if it is missing.

    A number keeps its word only where the spelling may matter, as in "007". `unit` was dropped
    from the cells, while the file gives `title`, `stated_unit` and the `order` of levels apart.
    Where `limits` is not NaN, the number stands in for a cell such as "<1.7". The `order` of a
    `nominal` column only lists its levels. `file_rows` is set where a pivot gathered the cells.
    """

    name: str
    numbers: Floats
    codes: NDArray[np.int32] | None = None
    words: tuple[str, ...] = ()
    unit: str = ""
    other_mark: str = ""
    row_names: bool = False
    factor: bool = False
    title: str = ""
    stated_unit: str = ""
    order: tuple[str, ...] = ()
    limits: Floats | None = None
    nominal: bool = False
    file_rows: Ints | None = None

    @cached_property
    def is_number(self) -> Bools:
        """The rows that hold a number."""
        return ~np.isnan(self.numbers)

    @property
    def present(self) -> Bools:
        """The rows that are not missing."""
        return self.is_number if self.codes is None else self.is_number | (self.codes >= 0)

    @cached_property
    def distinct_numbers(self) -> int:
        """How many different numbers it holds."""
        return count_distinct(self.numbers)

    @cached_property
    def text_counts(self) -> dict[str, int]:
        """How often each word that is not a number occurs."""
        if self.codes is None:
            return {}
        counts = np.bincount(self.codes[~self.is_number] + 1)[1:]
        return {word: n for word, n in zip(self.words, counts.tolist(), strict=False) if n}

    def label(self, row: int) -> str | None:
        """The cell as text, or None if it is missing."""
        if self.codes is not None and self.codes[row] >= 0:
            return self.words[self.codes[row]]
        return number_text(self.numbers[row]) if self.is_number[row] else None

    def levels(self) -> tuple[Ints, Ints]:
        """Each row's level (-1 if missing), by first appearance, and each level's first row."""
        keys = np.full(len(self.numbers), -1)
        keys[self.is_number] = np.unique(self.numbers[self.is_number], return_inverse=True)[1]
        if self.codes is not None:
            keys = np.where(self.codes >= 0, self.codes + len(keys), keys)
        rows = np.flatnonzero(keys >= 0)
        _, first, inverse = np.unique(keys[rows], return_index=True, return_inverse=True)
        keys[rows] = np.argsort(np.argsort(first))[inverse]
        return keys, rows[np.sort(first)]

    def has_word(self, words: Iterable[str]) -> Bools:
        """The rows that hold one of these words."""
        if self.codes is None:
            return np.zeros(len(self.numbers), dtype=bool)
        wanted = set(words)
        return np.array([*(word in wanted for word in self.words), False])[self.codes]

    def equals(self, cells: Iterable[str]) -> Bools:
        """The rows that hold one of these, as a word or as a number: -999 matches -999.0."""
        words = [clean(cell) for cell in cells]
        numbers = [value for value in map(_typed_number, words) if not math.isnan(value)]
        by_word, by_number = self.has_word(words), np.isin(self.numbers, numbers)
        if self.codes is not None and by_word[self.is_number].any():
            by_number &= self.codes < 0  # Here "07" and "007" are two codes.
        return by_word | by_number

    def take(self, rows: Bools | Ints) -> "Column":
        """Some of its rows."""
        codes = None if self.codes is None else self.codes[rows]
        limits = None if self.limits is None else self.limits[rows]
        found = None if self.file_rows is None else self.file_rows[rows]
        return replace(
            self, numbers=self.numbers[rows], codes=codes, limits=limits, file_rows=found
        )

    def rows_in_file(self, row_numbers: Ints) -> Ints:
        """Where the user finds each of its cells, given the numbers of the table's rows."""
        return row_numbers if self.file_rows is None else self.file_rows

    def with_cell(self, rows: Bools, cell: str | None) -> "Column":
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


@dataclass(frozen=True)
class Columns:
    """A table's columns, what a notice calls each row, and how they were found in the file."""

    columns: list[Column]
    row_numbers: Ints
    guesses: Guesses
    notices: list[Notice] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    top_lines: list[str] = field(default_factory=list)


def count_distinct(values: Floats) -> int:
    """How many different values there are, NaN aside."""
    ordered = np.sort(values[~np.isnan(values)])
    return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + bool(len(ordered))


def _typed_number(word: str) -> float:
    number = spelled_number(word)
    return number.value(".", forced=False) if number else math.nan
