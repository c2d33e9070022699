"""Where the table starts in a file: the header, and the rows round it that are not data."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from nedag.tables.cells.header import choose_header, is_header_itself
from nedag.tables.cells.rows import TYPED, Row
from nedag.tables.shapes import Shape


@dataclass(frozen=True)
class Layout:
    """`shapes` is what each column mostly holds, and `length` how many cells most rows have.

    `labels` are the forms that recur in the first column, such as "S#" for S1, S2 and S3.
    """

    header: Row | None
    first_row: int
    shapes: list[Shape]
    length: int
    width: int
    labels: frozenset[str]

    @cached_property
    def typed(self) -> list[int]:
        """The columns that hold numbers or dates."""
        return [place for place, shape in enumerate(self.shapes) if shape in TYPED]

    def starts_as_data(self, row: Row) -> bool:
        """Whether its first cell has a form that recurs among the data."""
        return row.label_form in self.labels

    def is_labelled_with_a_sign(self, row: Row) -> bool:
        """Whether a row that starts as a comment does is data, as that of mouse "#12" is."""
        labelled = 0 not in self.typed and not row.cells[0].startswith(("# ", "//"))
        whole = len(row.cells) == self.length and (row.match(self.shapes)[0] or not self.typed)
        return labelled and bool(whole)


def find_layout(head: list[Row], header_row: int | None) -> Layout:
    """Read the start of a file. If `header_row` is above 0, `head` starts with that row."""
    body = head[1:] if header_row else head
    plain = [row for row in body if not row.marked]
    # Where every row of numbers starts with "#", that sign belongs to their labels.
    body = plain if any(Shape.NUMBER in row.shapes for row in plain) else body or head
    counted = [row for row in body if Shape.NUMBER in row.shapes] or body
    typical = _typical(counted, lambda row: row.filled)
    full = [row for row in counted if row.filled > typical / 2]
    length = _typical(full, lambda row: len(row.cells))
    shapes = _column_shapes([row for row in full if len(row.cells) == length])
    start = _start_of_data(body, shapes, typical) or full[min(1, len(full) - 1)]

    header: Row | None = head[0] if header_row else None
    if header_row is None:
        above = [row for row in head if row.number < start.number]
        header = choose_header(above, shapes, length, typical)
        if header is None and is_header_itself(start, [r for r in full if r.number > start.number]):
            header = start
    if header is None:
        first_row = _start_without_header(head, start, shapes, length)
    else:
        first_row = _start_below(header, head, shapes)
    width = max(row.extent for row in full if len(row.cells) == length)
    forms = Counter(row.label_form for row in full if row.number >= first_row)
    labels = [form for form, n in forms.items() if form and n > 1 and shapes[0] is Shape.TEXT]
    return Layout(header, first_row, shapes, length, width, frozenset(labels))


def _typical(rows: list[Row], size_of: Callable[[Row], int]) -> int:
    """A median in which rows with many numbers weigh most, so that a long preamble does not."""
    numbers = [max(1, row.shapes.count(Shape.NUMBER)) for row in rows]
    cap = sorted(numbers)[-2:][0]  # One overlong row must not outweigh a small table.
    weights = Counter[int]()
    for row, count in zip(rows, numbers, strict=True):
        weights[size_of(row)] += min(count, cap) ** 2 * min(row.filled, 4) ** 2
    seen = 0
    for size in sorted(weights):
        seen += weights[size]
        if 2 * seen >= weights.total():
            break
    return size


def _column_shapes(rows: list[Row]) -> list[Shape]:
    shapes = []
    for column in zip_longest(*(row.shapes for row in rows), fillvalue=Shape.EMPTY):
        best = max((*TYPED, Shape.TEXT), key=column.count)
        shapes.append(next((each for each in (best, Shape.MARK) if each in column), Shape.EMPTY))
    return shapes


def _start_of_data(rows: list[Row], shapes: list[Shape], typical: int) -> Row | None:
    """The first row of the first long run of rows with numbers where the columns have them."""
    runs: list[list[Row]] = [[]]
    for row in rows:
        fits, misfits = row.match(shapes)
        if misfits > fits and row.filled > 1:
            runs.append([])
        elif fits and fits >= misfits and row.filled >= 0.75 * typical:
            runs[-1].append(row)
    needed = max(1, min(3, max(map(len, runs))))
    return next((run[0] for run in runs if len(run) >= needed), None)


def _start_without_header(head: list[Row], start: Row, shapes: list[Shape], length: int) -> int:
    """Rows with gaps that lie just above the first full one are data too."""
    first = start
    for row in reversed([row for row in head if row.number < start.number]):
        text_only = set(row.shapes) <= {Shape.TEXT, Shape.EMPTY} and row.filled < length
        if first.after_gap or len(row.cells) != length or row.match(shapes)[1] or text_only:
            break
        first = row
    return first.number


def _start_below(header: Row, head: list[Row], shapes: list[Shape]) -> int:
    """Skip the rows of units, descriptions and dashes that stand under a header."""
    below = [row for row in head if row.number > header.number]
    for place, row in enumerate(below[:20]):
        fits, misfits = row.match(shapes)
        if row.is_rule or row.is_units:
            continue
        described = misfits > (fits if "1" in row.words else 3 * fits)
        if not described or row.shares_a_level(below[place + 1 :], shapes):
            return row.number
    return header.number + 1
