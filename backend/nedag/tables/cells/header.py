"""Which row names the columns, and making those names usable."""

import re
from collections import Counter
from itertools import pairwise

from nedag.notices import Notice, listed
from nedag.tables.cells.rows import TYPED, Row
from nedag.tables.remarks import info, warning
from nedag.tables.shapes import Shape

_NAME_OF_LABELS = re.compile(
    r"(?i)(?:(?:sample|subject|patient|gene|protein|feature)[ _.]?)?(?:id|name|s)?|time|wavelength"
)
_TITLE = re.compile(
    r"(?i)(?:the|my|our|results|exported|generated|created|printed|source:)(?: |$)"
    r"|(?:experiment|study|table|run|plate|assay|report|dataset) (?:\S*\d|of |from |results)"
)
# Olink stacks these rows round that of the names.
_ABOUT_COLUMNS = re.compile(r"(?i)panel|uniprot(?: ?id)?|olink ?id|unit")
_UNNAMED = re.compile(r"|Unnamed: ?0(?:\.\d+)?|\.\.\.1")


def choose_header(above: list[Row], shapes: list[Shape], length: int, typical: int) -> Row | None:
    """Of the rows above the data, the one that names most columns. Ties go to the last block."""
    best, best_rank, block = None, (0.0, 0, 0), 0
    typed = any(shape in TYPED for shape in shapes)
    for row in above:
        block += row.after_gap
        fits, misfits = row.match(shapes)
        if row.is_rule or (typed and not misfits):
            continue
        marked, row = row.marked, row.uncommented(length)
        if marked and length not in (len(row.cells), row.extent):
            continue
        lacks_corner = not row.words[0] or len(row.cells) == length - 1
        named = min(row.filled + lacks_corner, length) - fits / 4 - (row.extent > length)
        named -= row.shapes.count(Shape.MARK) / 4
        named -= 0.1 * lacks_corner + 0.2 * marked + 0.15 * _reads_as_a_title(row)
        named -= 0.5 * bool(_ABOUT_COLUMNS.fullmatch(row.words[0]))
        score = named / 2 if row.is_units and best else named
        just_above = row.number == above[-1].number and misfits and row.filled > 1
        rank = (score, len(set(row.words)), row.number if marked else block)
        if (named > typical / 2 or just_above) and rank > best_rank:
            best, best_rank = row, rank
    return best


def _reads_as_a_title(row: Row) -> bool:
    return row.prose or bool(_TITLE.match(" ".join(row.words[:2])))


def is_header_itself(first: Row, below: list[Row]) -> bool:
    """Whether a row of mostly numbers names the columns: days, doses or wavelengths."""
    if not below:
        return Shape.NUMBER not in first.shapes
    for place, found in enumerate(first.shapes):
        column = {row.shapes[place] for row in below if place < len(row.cells)}
        if found in (Shape.TEXT, Shape.QUANTITY) and found not in column and column & set(TYPED):
            return True
        if place == 0 and found is Shape.EMPTY and column == {Shape.TEXT}:
            return True
    if first.shapes[0] is Shape.TEXT and _NAME_OF_LABELS.fullmatch(first.words[0]):
        return True
    steps = _steps(first)
    even = len(steps) >= 2 and len(set(steps)) == 1 and steps[0] > 0
    if set(steps) == {1} and first.words[0] in ("0", "1") and all(map(_has_fraction, below[:5])):
        return all(word.isdecimal() for word in first.words if word)
    if even and (first.words[0] in ("", "0") or len(steps) >= 3 or first.shapes[0] is Shape.TEXT):
        return not any(len(set(_steps(row))) == 1 for row in below[:3])
    rising = [all(step > 0 for step in _steps(row)) for row in (first, *below[:3])]
    return len(steps) >= 7 and rising[0] and not any(rising[1:])


def _has_fraction(row: Row) -> bool:
    return any(re.search(r"[.,]0*[1-9]", word) for word in row.words)


def _steps(row: Row) -> list[float]:
    numbers = [float(word) for word in row.words if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", word)]
    return [round(b - a, 9) for a, b in pairwise(numbers)]


def is_unnamed(name: str) -> bool:
    """Whether R or pandas would give the column of row names this name."""
    return bool(_UNNAMED.fullmatch(name))


def distinct_names(given: list[str], places: list[int]) -> tuple[list[str], list[Notice]]:
    """Name the blank columns after their places, and number the repeated ones."""
    taken, seen = set(given), Counter[str]()
    names, blank, repeated = [], [], []
    for word, place in zip(given, places, strict=True):
        name = base = word or f"Column {place + 1}"
        seen[base] += 1
        if seen[base] > 1 or (not word and base in taken):
            while name in taken:
                name = f"{base} ({max(2, seen[base])})"
                seen[base] += name in taken
        taken.add(name)
        names.append(name)
        if not word and place:
            blank.append(name)
        elif word and name != word:
            repeated.append(name)
    notices = []
    if blank and any(given):
        message = f"Columns without a name are called {listed(blank)}."
        notices.append(info("blank_names", message, blank, public=True))
    if repeated:
        message = f"Some columns have the same name. The repeats are called {listed(repeated)}."
        notices.append(warning("repeated_names", message, repeated, public=True))
    return names, notices
