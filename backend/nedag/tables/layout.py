"""Where the table starts in a file: the header, and the rows round it that are not data."""

from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest

from nedag.tables.cells import Shape
from nedag.tables.header import choose_header, is_header_itself
from nedag.tables.rows import TYPED, Row


@dataclass(frozen=True)
class Layout:
    """`shapes` is what each column mostly holds, and `length` how many cells most rows have."""

    header: Row | None
    first_row: int
    shapes: list[Shape]
    length: int
    width: int


def find_layout(head: list[Row], header_row: int | None) -> Layout:
    """Read the start of a file. If `header_row` is above 0, `head` starts with that row."""
    body = head[1:] if header_row else head
    body = [row for row in body if not row.marked] or body or head
    counted = [row for row in body if Shape.NUMBER in row.shapes] or body
    typical = _weighted_median([row.filled for row in counted])
    full = [row for row in counted if row.filled > typical / 2]
    length = _weighted_median([len(row.cells) for row in full])
    shapes = _column_shapes([row for row in full if len(row.cells) == length])
    start = _start_of_data(full, shapes, typical)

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
    return Layout(header, first_row, shapes, length, width)


def _weighted_median(sizes: list[int]) -> int:
    """The size of the rows that hold most of the file, which a long preamble does not."""
    weights = Counter[int]()
    cap = sorted(sizes)[-2:][0]  # One overlong row must not outweigh a small table.
    for size in sizes:
        weights[size] += min(size, cap) ** 2
    seen = 0
    for size in sorted(weights):
        seen += weights[size]
        if 2 * seen >= weights.total():
            break
    return size


def _column_shapes(rows: list[Row]) -> list[Shape]:
    shapes = []
    for column in zip_longest(*(row.shapes for row in rows), fillvalue=Shape.EMPTY):
        counts = Counter(column)
        best = max((*TYPED, Shape.TEXT), key=counts.__getitem__)
        shapes.append(best if counts[best] else Shape.MARK if counts[Shape.MARK] else Shape.EMPTY)
    return shapes


def _start_of_data(full: list[Row], shapes: list[Shape], typical: int) -> Row:
    """The first row of the first long run of rows with numbers where the columns have them."""
    runs: list[list[Row]] = [[]]
    for row in full:
        fits, misfits = row.match(shapes)
        broken = runs[-1] and row.after_gap and runs[-1][-1].filled < 0.75 * typical
        if broken or misfits > fits:
            runs.append([])
        if fits and fits >= misfits:
            runs[-1].append(row)
    sizes = [sum(row.filled >= 0.75 * typical for row in run) for run in runs]
    needed = max(1, min(3, max(sizes)))
    for run, size in zip(runs, sizes, strict=True):
        if size >= needed:
            return next(row for row in run if row.filled >= 0.75 * typical)
    return full[min(1, len(full) - 1)]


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
        if not (row.is_rule or row.is_units or misfits > fits):
            return row.number
        if not (row.is_rule or row.is_units) and row.shares_a_level(below[place + 1 :], shapes):
            return row.number
    return header.number + 1
