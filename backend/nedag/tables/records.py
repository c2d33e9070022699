"""From text to rows of cells: finding the separator, and splitting by it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from nedag.errors import NedagError
from nedag.tables import limits
from nedag.tables.cells import Shape, shape

Record = tuple[int, list[str]]

BLANKS, WIDE_BLANKS = " ", "  "
_LONGEST_LINE = 32 * 2**20
_QUOTED = re.compile(r'"[^"]*"')
_WRAPPED = re.compile(r'"(?:[^"]++|"")*+"\s*')
_WIDE_GAP = re.compile(r"\s{2,}|\t")
_SIGN_OF_ANOTHER_SEPARATOR = re.compile(r"[\t;|,]|^[-+.\d]+\s+[-+.\d]")
_DECLARED = re.compile(r'(?i)"?sep=(.)"?[,;\t]*$')
# A tie goes to the sign that is rarer inside cells.
_PREFERENCE = {"\t": 0.06, ";": 0.05, "|": 0.04, ",": 0.03, BLANKS: 0.001, WIDE_BLANKS: 0.0}


def lines(text: bytes) -> Iterator[str]:
    stream = io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", errors="replace")
    while line := stream.readline(_LONGEST_LINE):
        if len(line) == _LONGEST_LINE:
            raise limits.too_many_columns()
        yield line


def find_separator(text: bytes) -> str:
    """The sign that cuts most lines into equally many cells, each free of the other signs."""
    head, size = [], 0
    for line in islice(filter(str.strip, lines(text)), 2000):
        head.append(line.rstrip("\n"))
        size += len(line)
        if size > 2**20 and len(head) > 5:
            break
    if head and (declared := _DECLARED.match(head[0])) and declared[1] in ",;\t|: ":
        return declared[1]
    head = [line for line in head if not line.startswith("#")] or head
    sample = [_QUOTED.sub("0", line) for line in head[:: 1 + len(head) // 60]]
    fits = {separator: _fit(sample, separator) for separator in _PREFERENCE}
    for blanks in (BLANKS, WIDE_BLANKS):
        # Blanks would close up the empty cells of a file with tabs.
        if fits["\t"][0] and (fits[blanks][0] < 0.9 or min(fits["\t"]) > 0.6):
            del fits[blanks]
    best = max(fits, key=lambda separator: sum(fits[separator]) + _PREFERENCE[separator])
    return best if fits[best][0] else ","


def _fit(sample: list[str], separator: str) -> tuple[float, float]:
    """The share of lines with the commonest width, and the share of their cells that are clean."""
    if separator in (BLANKS, WIDE_BLANKS):
        gap = _WIDE_GAP if separator == WIDE_BLANKS else re.compile(r"[ \t]+")
        sample, separator = [gap.sub("\0", line.strip()) for line in sample], "\0"
    widths = Counter(count for line in sample if (count := line.count(separator)))
    if not widths:
        return 0.0, 0.0
    width = max(widths, key=lambda count: (widths[count] * min(count, 4), count))
    rows = [line.split(separator, 20)[:20] for line in sample if line.count(separator) == width]
    cells = [cell.strip()[:200] for row in rows for cell in row]
    mixed = sum(
        bool(_SIGN_OF_ANOTHER_SEPARATOR.search(cell))
        and ("\t" in cell or shape(cell) is Shape.TEXT)
        for cell in cells
    )
    # A few stray signs in a title or a comment make no table.
    return len(rows) / len(sample), (1 - mixed / len(cells)) * min(1, 2 * len(rows) / len(sample))


def records(text: bytes, separator: str) -> Iterator[Record]:
    """Every row that is not blank, with its number."""
    source = lines(text)
    if b'"' in text and b"# " in text:  # A quote in a comment opens no cell.
        source = (line.replace('"', "") if line.startswith("# ") else line for line in source)
    if separator == BLANKS:
        source = (line.replace("\t", " ").strip() + "\n" for line in source)
    elif separator == WIDE_BLANKS:
        source, separator = (_WIDE_GAP.sub("\t", line.strip()) + "\n" for line in source), "\t"
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    number = line = 0
    try:
        for number, cells in enumerate(reader, 1):
            if reader.line_num > line + 1:
                _check_quotes(number, cells, separator)
            line = reader.line_num
            if cells and (cells[0].strip() or "".join(cells).strip()):
                yield number, cells
    except csv.Error:
        raise NedagError(
            "unreadable_file",
            f"Row {number + 1} has a cell of more than {csv.field_size_limit():,} characters. "
            'Look there for a quotation mark (") that is not closed, or set the separator.',
        ) from None


def prose_rows(text: bytes) -> set[int]:
    """The first lines that put a space after their commas, where most lines do not."""
    top = list(islice(lines(text), 40))
    spaced = {number for number, line in enumerate(top, 1) if ", " in line and '"' not in line}
    return spaced if len(spaced) < len(top) / 2 else set()


def unwrapped(text: bytes) -> bytes:
    """Undo the quotes round each line of a CSV that a spreadsheet took for a single column."""
    top = list(islice(filter(str.strip, lines(text)), 5))
    if len(top) < 2 or not all(_WRAPPED.fullmatch(line) and "," in line for line in top):
        return text
    inner = (
        line.rstrip()[1:-1].replace('""', '"') + "\n" if line[0] == '"' else line
        for line in lines(text)
    )
    return "".join(inner).encode()


def _check_quotes(number: int, cells: list[str], separator: str) -> None:
    """A cell may span lines, but one that holds whole rows has swallowed them."""
    for cell in cells:
        for line in cell.split("\n")[1:20]:
            parts = line.split(separator, 50)
            numbers = sum(shape(part) is Shape.NUMBER for part in parts)
            if len(parts) >= max(2, min(len(cells), 50)) and numbers >= len(parts) / 3:
                raise NedagError(
                    "unclosed_quote",
                    f'Row {number} opens a quotation mark (") that it does not close, so the rows '
                    "after it run together. Remove or close that mark.",
                    {"rows": [number]},
                )
