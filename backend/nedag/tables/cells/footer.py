"""Notes and totals at the end of a table."""

import re
from itertools import pairwise

from nedag.tables.cells.layout import Layout
from nedag.tables.cells.rows import Row
from nedag.tables.files import Record
from nedag.tables.shapes import Shape

LONGEST_FOOTER = 30
SUMMARY = re.compile(
    r"(?i)(?:grand |sub-?|column |overall )?(?:totals?|sum|summe|gesamt|means?|average|avg|median"
    r"|mittelwert|moyenne|st(?:andard|d)?\.? ?dev(?:iation)?|standard error)\b[ .:]*"
    r"(?:\(.*\)|(?:of|for|all|across) .*)?"
)
# These are also names and levels, so they count only beside other signs of a footer.
_MAYBE_SUMMARY = re.compile(
    r"(?i)(?:n|count|min(?:imum)?|max(?:imum)?|s\.?d|std|s\.?e\.?m?|%? ?cv ?%?|var(?:iance)?"
    r"|range|\d\d%)[ .:]*"
)
# What an assay's software adds under the samples, perhaps once for each plate.
_ABOUT_ASSAYS = re.compile(
    r"(?i)(?:(?:max|plate) ?)?[lu]?lo[dq]\b.*|limit of .*|missing ?(?:data)? ?freq.*"
    r"|normali[sz]ation|assay warning|lowest quantifiable level"
)


def footer_length(tail: list[Record], layout: Layout) -> int:
    """How many of these last rows are a footer. The first of them never is."""
    rows = [
        Row(number, cells, number > before + 1) for (before, _), (number, cells) in pairwise(tail)
    ]
    start = doubtful = len(rows)
    for place in reversed(range(len(rows))):
        sure = _is_footer(rows[place], tail[: place + 1], layout)
        if sure is None:
            break
        doubtful = place
        if sure or rows[place].after_gap:
            start = place
    if start < len(rows) and all(_summary_label(row) for row in rows[doubtful:start]):
        start = doubtful
    # Under a gap and a sure summary, rows of unknown meaning are no samples either.
    for place in reversed(range(start)):
        if _ABOUT_ASSAYS.fullmatch(rows[place].words[0]):
            start = place if rows[place].after_gap else start
        elif layout.starts_as_data(rows[place]) or not layout.labels:
            break
    return len(rows) - start


def _summary_label(row: Row) -> tuple[int, str] | None:
    for place, word in enumerate(row.words[:5]):
        if SUMMARY.fullmatch(word) or _MAYBE_SUMMARY.fullmatch(word):
            return place, word
        if row.shapes[place] is not Shape.EMPTY:
            break
    return None


def _is_footer(row: Row, before: list[Record], layout: Layout) -> bool | None:
    """True if it surely is, False if it may be, and None if it is data."""
    if _ABOUT_ASSAYS.fullmatch(row.words[0]) and not _ABOUT_ASSAYS.fullmatch(before[0][1][0]):
        return True
    if layout.starts_as_data(row):
        return None
    if label := _summary_label(row):
        place, word = label
        if any(cells[place : place + 1] == [word] for _, cells in before):
            return None
        return bool(SUMMARY.fullmatch(word)) or place in layout.typed
    fits, misfits = row.match(layout.shapes)
    words = [row.words[place] for place in layout.typed if place < len(row.cells)]
    repeated = misfits > 1 and len(set(words) - {""}) == 1  # As in "failed,failed".
    if misfits and not fits and not repeated and row.shapes[0] is Shape.TEXT:
        return True
    if fits > 1 or row.filled > max(2, layout.width / 2) or row.shapes[0] is not Shape.TEXT:
        return None
    prose = len(row.words[0].split()) > 2 or row.words[0].endswith(":") or "=" in row.words[0]
    if row.filled >= layout.width:
        return True if prose and 0 in layout.typed else None
    return 0 in layout.typed or (prose and len(row.cells) < layout.width)
