"""Files that hold a variable in each row and a sample in each column."""

import re
from collections.abc import Iterator
from itertools import chain

from nedag.notices import listed
from nedag.tables import limits
from nedag.tables.cells.body import Block
from nedag.tables.cells.layout import Layout
from nedag.tables.cells.parsing import JOIN
from nedag.tables.cells.rows import TYPED, Row
from nedag.tables.cells.skipped import odd_row_notices
from nedag.tables.files import Record
from nedag.tables.remarks import info
from nedag.tables.shapes import Shape, clean

NAME_OF_VARIABLES = re.compile(
    r"(?i)gene|protein|feature|metabolite|probe|analyte|variable|symbol|transcript|taxon|otu"
)


def read_transposed(rows: Iterator[Record], layout: Layout) -> Block:
    """Cut out the variables, given the rows from the first of the data."""
    header, shapes = layout.header, layout.shapes[: layout.width]
    used = [place for place, shape in enumerate(shapes) if shape is not Shape.EMPTY]
    named = bool(used) and (header is not None or shapes[used[0]] not in TYPED)
    samples = used[named:]
    notes = [place for place in samples if shapes[place] is Shape.TEXT]
    if len(notes) >= len(samples) / 2:
        notes = []
    samples = sorted(set(samples) - set(notes))

    block = Block([], [], [], [place + 1 for place in samples], [])
    names, texts = block.names, block.texts
    odd: dict[str, list[int]] = {}
    if header:
        corner = [""] * (len(header.cells) == layout.width - 1)
        rows = chain([(header.number, corner + header.cells)], rows)
    for number, cells in rows:
        row = Row(number, cells)
        if texts and (row.marked or row.extent < min(2, layout.width)):
            odd.setdefault("comment" if row.marked else "note", []).append(number)
            continue
        if row.extent > layout.width and len(cells) != layout.length:
            odd.setdefault("misaligned", []).append(number)
            continue
        if len(cells) < layout.width:
            odd.setdefault("short", []).append(number)
            cells = cells + [""] * (layout.width - len(cells))
        names.append(clean(cells[used[0]]) if named else "")
        texts.append(JOIN.join([cells[place] for place in samples]))
        block.places.append(number - 1)
        if len(texts) > limits.MAX_COLUMNS + bool(header):
            raise limits.too_many_columns(transposed=True)
    if header and names and NAME_OF_VARIABLES.match(names[0]) and len(set(header.words)) > 3:
        names[0] = "" if "sample" in names else "sample"
    message = "Each row of the file is a variable, so a row number here is a column of the file."
    if notes:
        message += f" Columns of text were skipped: {listed([place + 1 for place in notes])}."
    block.notices.extend([info("transposed", message), *odd_row_notices(odd, layout.width)])
    return block
