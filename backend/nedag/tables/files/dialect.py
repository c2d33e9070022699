"""Which sign separates the cells of a text file."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from clevercsv.consistency import ConsistencyDetector
from clevercsv.cparser_util import parse_string
from clevercsv.dialect import SimpleDialect

from nedag.tables.shapes import Shape, shape

BLANKS, WIDE_BLANKS = " ", "  "
# Each separator and how it is written. A tie goes to the first, which is rarer inside cells.
_SEPARATORS = {"\t": "\t", ";": ";", "|": r"\|", ",": ",", BLANKS: " +", WIDE_BLANKS: "  +"}
_DIALECT = SimpleDialect("\x1f", '"', "")
_DECLARED = re.compile(r'(?i)"?sep=([,;\t|: ])"?[,;\t]*$')
_TWO_CELLS = re.compile(r"[\t;|,]|^[-+.\d]+\s+[-+.\d]")


class _Detector(ConsistencyDetector):
    """CleverCSV's score, with every spelling of a number that NEDAG reads as a known type."""

    def compute_type_score(self, data: str, dialect: SimpleDialect, eps: float = 1e-10) -> float:
        cells = [cell for row in parse_string(data, dialect, return_quoted=True) for cell in row]
        known = [q or not _TWO_CELLS.search(c) or shape(c) is not Shape.TEXT for c, q in cells]
        return max(eps, sum(known) / max(len(known), 1))


def find_separator(lines: Iterable[str]) -> str:
    """Lines are judged six at a time, so that titles and footers spoil only their own six."""
    head = [line[:1000].strip(" \n") for line in islice(filter(str.strip, lines), 2000)]
    if head and (declared := _DECLARED.match(head[0])):
        return declared[1]
    head = [line for line in head if not line.startswith("#")] or head
    head = head[:: 1 + len(head) // 60]
    scores = Counter[str]()
    for separator, pattern in _SEPARATORS.items():
        for start in range(0, len(head), 6):
            sample, found = re.subn(pattern, "\x1f", "\n".join(head[start : start + 6]))
            if found:
                score = _Detector().compute_consistency_scores(sample, [_DIALECT])[_DIALECT]
                scores[separator] += round(1000 * (score.Q or 0))
    separator, total = (scores.most_common(1) or [(",", 0)])[0]
    # A single column, with a few spaces or signs in it, scores less than a line of two cells each.
    return separator if total > 100 * len(head) else ","
