"""The rows under the header: which are data, and why the others are not."""

import re
from collections import defaultdict
from collections.abc import Iterable

from nedag.tables import limits
from nedag.tables.cells import Shape
from nedag.tables.column import JOIN
from nedag.tables.layout import Layout
from nedag.tables.records import Record
from nedag.tables.rows import COMMENT_SIGNS, TYPED, Row

_CHUNK_CELLS = 200_000
_LONGEST_FOOTER = 30
SUMMARY = re.compile(
    r"(?i)(?:grand |sub-?|column |overall )?(?:totals?|sum|summe|gesamt|means?|average|avg|median"
    r"|mittelwert|moyenne|st(?:andard|d)?\.? ?dev(?:iation)?|standard error)\b[ .:]*(?:\(.*\))?"
)
# These are also names and levels, so they count only beside other signs of a footer.
_MAYBE_SUMMARY = re.compile(
    r"(?i)(?:n|count|min(?:imum)?|max(?:imum)?|s\.?d|std|s\.?e\.?m?|%? ?cv ?%?|var(?:iance)?"
    r"|range|\d\d%)[ .:]*"
)


class Body:
    """Gathers each column as one string, which takes no more memory than the file."""

    def __init__(self, layout: Layout, width: int, aligned: bool) -> None:
        self.layout, self.width, self.aligned = layout, width, aligned
        self.row_numbers: list[int] = []
        self.odd: dict[str, list[int]] = defaultdict(list)
        self._pieces: list[list[str]] = [[] for _ in range(width)]
        self._pending: list[Record] = []
        self._typed = [place for place, shape in enumerate(layout.shapes) if shape in TYPED]

    def read(self, records: Iterable[Record], find_footer: bool) -> list[str]:
        length, width, pending = self.layout.length, self.width, self._pending
        probe = self._typed[0] if self._typed else 0
        header = self.layout.header.cells if self.layout.header else None
        chunk = _LONGEST_FOOTER + max(100, _CHUNK_CELLS // length)
        last = self.layout.first_row - 1
        records = iter(records)
        for number, cells in records:
            after_gap, last = number > last + 1, number
            if (
                after_gap
                or len(cells) != length
                or not cells[probe][-1:].isdigit()
                or cells[0].startswith(COMMENT_SIGNS)
                or (length > width and any(cells[width:]))
                or cells == header
            ):
                role = self._role(Row(number, cells, after_gap))
                if role == "second_table" and find_footer and (pending or self.row_numbers):
                    self.odd[role] = [number, *(later for later, _ in records)]
                    break
                if role:
                    self.odd["note" if role == "second_table" else role].append(number)
                    continue
            pending.append((number, cells))
            if len(pending) >= chunk:
                self._flush(len(pending) - _LONGEST_FOOTER)
        if find_footer:
            self._trim_footer()
        self._flush(len(pending))
        return [JOIN.join(self._pieces.pop(0)) for _ in range(width)]

    def _role(self, row: Row) -> str | None:
        """Why a row that is not plainly data is left out, or None if it stays."""
        layout, header = self.layout, self.layout.header
        regular = len(row.cells) == layout.length
        if header and row.cells[: row.extent] == header.cells[: header.extent]:
            return "repeated_header"
        if row.marked:
            labelled = layout.shapes[0] not in TYPED and not row.cells[0].startswith(("# ", "//"))
            if not (regular and labelled and (row.match(layout.shapes)[0] or not self._typed)):
                return "comment"
        if (
            regular
            and any(row.cells[p][-1:].isdigit() for p in self._typed[:20])
            and not row.after_gap
        ):
            return None
        fits, misfits = row.match(layout.shapes)
        if row.is_rule and len("".join(row.cells)) > 3 * row.filled:
            return "note"
        if misfits > fits and row.after_gap and len(set(row.words) - {""}) > 1:
            if misfits > len(self._typed) / 2 or not (fits or regular):
                return "second_table"
        lone_text = row.filled == 1 and Shape.TEXT in row.shapes and self.width > 1
        if lone_text and self._typed and (misfits or not regular):
            return "note"
        if not regular and (
            row.extent > max(self.width, 1) or (self.aligned and row.extent < self.width)
        ):
            return "note" if not fits and self._typed else "misaligned"
        return None

    def _flush(self, count: int) -> None:
        width, rows = self.width, []
        whole = min(width, self.layout.length)
        for number, cells in self._pending[:count]:
            if len(cells) < whole:
                self.odd["short"].append(number)
            elif len(cells) > width and "".join(cells[width:]).strip():
                self.odd["beyond"].append(number)
            rows.append(cells if len(cells) >= width else cells + [""] * (width - len(cells)))
            self.row_numbers.append(number)
        if len(self.row_numbers) > limits.MAX_ROWS:
            raise limits.too_many_rows()
        for pieces, column in zip(self._pieces, zip(*rows, strict=False), strict=False):
            pieces.append(JOIN.join(column))
        del self._pending[:count]

    def _trim_footer(self) -> None:
        """Take notes and rows of totals off the end."""
        tail = self._pending[-_LONGEST_FOOTER - 1 :]
        rows = [
            Row(number, cells, after_gap=number > before + 1)
            for (before, _), (number, cells) in zip(tail, tail[1:], strict=False)
        ]
        start = doubtful = len(rows)
        for place in reversed(range(len(rows))):
            sure = self._is_footer(rows[place], tail[: place + 1])
            if sure is None:
                break
            doubtful = place
            if sure or rows[place].after_gap:
                start = place
        if start < len(rows) and all(self._label(row) for row in rows[doubtful:start]):
            start = doubtful
        if start < len(rows):
            self.odd["footer"] = [row.number for row in rows[start:]]
            del self._pending[start - len(rows) :]

    @staticmethod
    def _label(row: Row) -> tuple[int, str] | None:
        for place, word in enumerate(row.words[:5]):
            if SUMMARY.fullmatch(word) or _MAYBE_SUMMARY.fullmatch(word):
                return place, word
            if row.shapes[place] is not Shape.EMPTY:
                break
        return None

    def _is_footer(self, row: Row, before: list[Record]) -> bool | None:
        """True if it surely is, False if it may be, and None if it is data."""
        shapes = self.layout.shapes
        if label := self._label(row):
            place, word = label
            if any(cells[place : place + 1] == [word] for _, cells in before):
                return None
            return bool(SUMMARY.fullmatch(word)) or place in self._typed
        fits, misfits = row.match(shapes)
        if (
            row.filled > max(2, self.width / 2)
            or fits > 1
            or row.filled >= self.width > misfits + 1
        ):
            return None
        first = next((word for word in row.words if word), "")
        prose = len(first.split()) > 2 or first.endswith(":") or first.startswith(("*", "©"))
        if row.shapes[0] is Shape.TEXT and 0 in self._typed and row.filled < self.width:
            return True
        if row.filled < self.width and Shape.TEXT in row.shapes:
            return prose and (row.filled == 1 or len(row.cells) < self.width)
        return None
