"""Delimited text as a grid."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from nedag.errors import NedagError
from nedag.tables import limits
from nedag.tables.files.dialect import BLANKS, WIDE_BLANKS, find_separator
from nedag.tables.files.grid import Grid, Record
from nedag.tables.reading import Reading
from nedag.tables.remarks import info
from nedag.tables.shapes import Shape, shape
from nedag.tables.summary import Guesses

_LONGEST_LINE = 32 * 2**20
_WRAPPED = re.compile(r'"(?:[^"]++|"")*+"\s*')
_WIDE_GAP = re.compile(r"\s{2,}|\t")


def text_grid(text: bytes, encoding: str, reading: Reading) -> Grid:
    """The grid of UTF-8 text that was read in `encoding`."""
    text = _unwrapped(text)
    separator = reading.separator or find_separator(lines(text))
    if reading.separator is None and separator == BLANKS and _has_spaces_in_cells(text):
        separator = WIDE_BLANKS
    message = (
        f"The file is not UTF-8, so it was read as {encoding}"
        f"{', which is Western European text' * (encoding == 'cp1252')}. "
        "If letters look wrong, set the encoding."
    )
    guessed = reading.encoding is None and not encoding.startswith("utf")
    return Grid(
        records(text, separator),
        Guesses(format="text", encoding=encoding, separator=separator),
        [line[:200].rstrip("\n") for line in islice(lines(text), 30)],
        text,
        notices=[info("encoding", message, public=True)] if guessed else [],
    )


def lines(text: bytes) -> Iterator[str]:
    """The lines of UTF-8 text, whatever their ends."""
    stream = io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", errors="replace")
    while line := stream.readline(_LONGEST_LINE):
        if len(line) == _LONGEST_LINE:
            raise limits.too_many_columns()
        yield line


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


def _has_spaces_in_cells(text: bytes) -> bool:
    """Whether more lines agree on their length when only wide gaps part the cells."""
    top = [line.strip() for line in islice(filter(str.strip, lines(text)), 200)]
    wide = Counter(len(_WIDE_GAP.split(line)) for line in top).most_common(1)[0]
    narrow = Counter(len(line.split()) for line in top).most_common(1)[0]
    return wide[0] > 1 and wide[1] > narrow[1]


def _unwrapped(text: bytes) -> bytes:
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
