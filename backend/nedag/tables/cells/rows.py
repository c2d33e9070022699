"""One row of a file, as the search for the table sees it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from nedag.tables.files import Record
from nedag.tables.numbers import is_unit
from nedag.tables.shapes import Shape, clean, shape

TYPED = (Shape.NUMBER, Shape.QUANTITY, Shape.DATE)
COMMENT_SIGNS = ("#", "//", "%", "!")

_HEAD_ROWS = 2000
_HEAD_CELLS = 30_000
_PLAIN_NUMBERS = re.compile(r"(?:-?[0-9]++(?:\.[0-9]++)?\x1f)++")
_RULE = re.compile(r"[ :+|]{0,3}[-=_*~]{3}[-=_:+|~* ]*")


@dataclass
class Row:
    """`after_gap` says that it follows a blank row, and `prose` that it reads as a sentence."""

    number: int
    cells: list[str]
    after_gap: bool = False
    prose: bool = False

    @cached_property
    def shapes(self) -> list[Shape]:
        """What each cell looks like."""
        if _PLAIN_NUMBERS.fullmatch("\x1f".join(self.cells) + "\x1f"):
            return [Shape.NUMBER] * len(self.cells)
        return [shape(cell) for cell in self.cells]

    @cached_property
    def words(self) -> list[str]:
        """Each cell without what the eye cannot see."""
        return [clean(cell) for cell in self.cells]

    @cached_property
    def filled(self) -> int:
        """How many cells are not empty."""
        return len(self.cells) - self.shapes.count(Shape.EMPTY)

    @cached_property
    def extent(self) -> int:
        """How many cells it has, up to the last that is not empty."""
        count = len(self.cells)
        while count and not self.cells[count - 1].strip():
            count -= 1
        return count

    @property
    def marked(self) -> bool:
        """Whether it starts as a comment does. "#N/A" is a cell."""
        return self.cells[0].startswith(COMMENT_SIGNS) and shape(self.cells[0]) is Shape.TEXT

    @property
    def label_form(self) -> str:
        """Its first cell with the digits masked: "S#" for S12."""
        return re.sub(r"\d+", "#", clean(self.cells[0]))

    @property
    def is_rule(self) -> bool:
        """Whether it is a line of dashes."""
        return all(_RULE.fullmatch(cell) for cell in self.cells[:20] if cell) and any(
            self.cells[:20]
        )

    @property
    def is_units(self) -> bool:
        """Whether most of it is units, or the dash that stands for no unit."""
        words = [word for word in self.words if word]
        units = [w for w in words if w == "-" or w[0] + w[-1] in ("()", "[]") or is_unit(w)]
        no_numbers = all(word == "1" or shape(word) is not Shape.NUMBER for word in words)
        labelled = self.words[0][-1:].isdigit() and self.shapes[0] is Shape.TEXT
        return len(units) > len(words) / 2 and no_numbers and not labelled

    def match(self, columns: list[Shape]) -> tuple[int, int]:
        """How many of its cells fit, and do not fit, the columns that hold numbers or dates."""
        if self.shapes == columns:
            return sum(map(columns.count, TYPED)), 0
        fits = misfits = 0
        for found, expected in zip(self.shapes, columns, strict=False):
            if expected in TYPED and found not in (Shape.EMPTY, Shape.MARK):
                fits += found is expected
                misfits += found is not expected and found is not Shape.NUMBER
        return fits, misfits

    def shares_a_level(self, others: list["Row"], columns: list[Shape]) -> bool:
        """Whether a word of it comes again in its column, as a group's name does."""
        return any(
            expected is Shape.TEXT
            and word
            and any(
                row.cells[place : place + 1] == [word] and row.match(columns)[0] for row in others
            )
            for place, (word, expected) in enumerate(zip(self.words, columns, strict=False))
        )

    def uncommented(self, length: int) -> "Row":
        """The row without the comment sign that NumPy puts before a header of `length` names."""
        first = self.cells[0].lstrip("#/ ")
        if not self.cells[0].startswith(("#", "//")) or (not first and len(self.cells) <= length):
            return self
        cells = [first, *self.cells[1:]] if first else self.cells[1:]
        return Row(self.number, cells, self.after_gap)


def read_head(records: Iterator[Record], prose: set[int]) -> list[Row]:
    """Take enough rows to see past any preamble. `prose` numbers those punctuated as a sentence."""
    head: list[Row] = []
    size = last = 0
    for number, cells in records:
        row = Row(number, cells, after_gap=number > last + 1, prose=number in prose)
        if not any(map(clean, cells)):
            continue
        head.append(row)
        last, size = number, size + (1 if row.marked else len(cells))
        enough = size > _HEAD_CELLS and (len(head) >= 40 or size > 20 * _HEAD_CELLS)
        if enough or len(head) >= _HEAD_ROWS:
            break
    return head
