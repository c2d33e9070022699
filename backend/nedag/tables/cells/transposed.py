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
    r"|asv|id_ref|ensembl|entrez|uniprot|peptide|compound|lipid|majority protein"
)
# Columns of numbers that describe each gene or protein, and are no samples.
_ABOUT_VARIABLES = re.compile(
    r"(?i)(?:entrez|gene|protein|probe)[ _.]?(?:gene)?[ _.]?ids?|id|chr\w*|start|end|strand|score"
    r"|(?:\w+ )?length|.*\b(?:peptides|coverage|count|mol\. weight|[pq][-._ ]?val(?:ue)?)\b.*"
    r"|log2?_?(?:fc|foldchange)|basemean|padj|fdr|m/z|retention time|number of proteins"
)


def read_transposed(rows: Iterator[Record], layout: Layout) -> Block:
    """Cut out the variables, given the rows from the first of the data."""
    header, shapes = layout.header, layout.shapes[: layout.width]
    used = [place for place, shape in enumerate(shapes) if shape is not Shape.EMPTY]
    named = bool(used) and (header is not None or shapes[used[0]] not in TYPED)
    samples = used[named:]
    notes = [place for place in samples if shapes[place] is Shape.TEXT]
    if len(samples) - len(notes) < min(3, len(notes) + 1):
        notes = []
    titles = [""] * (len(header.cells) == layout.width - 1) + header.words if header else []
    titled = {place: titles[place] for place in samples if place < len(titles)}
    about = {place for place, title in titled.items() if _ABOUT_VARIABLES.fullmatch(title)}
    # MaxQuant gives each sample raw and normalised.
    if any(title.startswith("LFQ intensity ") for title in titled.values()):
        about = {place for place, title in titled.items() if not title.startswith("LFQ intensity ")}
    notes = sorted({*notes, *about}) if len(samples) - len(about) > 2 else notes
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
        skipped = listed([place + 1 for place in notes])
        message += f" Columns that describe the variables were skipped: {skipped}."
    block.notices.extend(
        [info("transposed", message, public=True), *odd_row_notices(odd, layout.width)]
    )
    return block
