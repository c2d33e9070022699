"""Files that hold a variable in each row and a sample in each column."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from nedag.notices import Fix, Notice, listed
from nedag.tables import limits
from nedag.tables.cells import Shape, clean
from nedag.tables.column import JOIN, Column
from nedag.tables.layout import Layout
from nedag.tables.records import Record
from nedag.tables.rows import TYPED, Row
from nedag.tables.skipped import odd_row_notices

_SAMPLE = re.compile(
    r"(?i)(?:sample|patient|subject|donor|mouse|animal|cell|rep|case|obs|gsm|srr|s|p)[ _.-]?\d+.*"
)
_NAME_OF_SAMPLES = re.compile(r"(?i)sample|patient|subject|donor|mouse|animal|participant")
_NAME_OF_VARIABLES = re.compile(
    r"(?i)gene|protein|feature|metabolite|probe|analyte|variable|symbol|transcript|taxon|otu"
)


def read_transposed(
    head: list[Row], rest: Iterator[Record], layout: Layout
) -> tuple[Layout, list[str], list[str], list[int], list[Notice]]:
    """The layout, each variable's name and cells, the samples' column numbers, and notices."""
    header, shapes = layout.header, layout.shapes[: layout.width]
    if header:
        # A row of words under the samples' names is a variable too, such as the group.
        layout = replace(layout, first_row=header.number + 1)
    used = [place for place, shape in enumerate(shapes) if shape is not Shape.EMPTY]
    named = bool(used) and (header is not None or shapes[used[0]] not in TYPED)
    samples = used[named:]
    notes = [place for place in samples if shapes[place] is Shape.TEXT]
    if len(notes) >= len(samples) / 2:
        notes = []
    samples = sorted(set(samples) - set(notes))

    names: list[str] = []
    texts: list[str] = []
    odd: dict[str, list[int]] = {}
    rows: Iterator[Record] = chain(((row.number, row.cells) for row in head), rest)
    rows = (record for record in rows if record[0] >= layout.first_row)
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
        if len(texts) > limits.MAX_COLUMNS + bool(header):
            raise limits.too_many_columns(transposed=True)
    if header and names and _NAME_OF_VARIABLES.match(names[0]) and len(set(header.words)) > 3:
        names[0] = "" if "sample" in names else "sample"
    message = "Each row of the file is a variable, so a row number here is a column of the file."
    if notes:
        message += f" Columns of text were skipped: {listed([place + 1 for place in notes])}."
    notices = [Notice(code="transposed", message=message), *odd_row_notices(odd, layout.width)]
    return layout, names, texts, [place + 1 for place in samples], notices


def suggest_transposing(columns: list[Column]) -> list[Notice]:
    """Suggest the switch for a block of numbers whose rows are named as variables are."""
    first, rest = columns[0], columns[1:]
    rows = len(first.numbers)
    if len(rest) < 3 or not 2 <= rows <= limits.MAX_COLUMNS or len(first.text_counts) < 0.9 * rows:
        return []
    numeric = sum(column.is_number.mean() >= 0.5 for column in rest)
    samples_down = _share_of_samples(list(first.words)) > 0.5 or _NAME_OF_SAMPLES.match(first.name)
    samples_across = _share_of_samples([column.name for column in rest]) > 0.5
    if numeric < max(3, len(rest) - 3) or (samples_down and not samples_across):
        return []
    named_so = samples_across and not samples_down and first.name.lower() != "id"
    if not (len(rest) > rows or named_so or _NAME_OF_VARIABLES.match(first.name)):
        return []
    return [
        Notice(
            code="variables_in_rows",
            level="warning",
            message=f"The rows ({listed(first.words[:rows], 3)}) look like variables and the "
            f"columns ({listed([column.name for column in rest], 3)}) like samples. "
            "If so, transpose the table.",
            fixes=[Fix(label="Variables are in rows", reading={"transpose": True})],
        )
    ]


def _share_of_samples(names: list[str]) -> float:
    return sum(bool(_SAMPLE.fullmatch(name)) for name in names) / len(names)
