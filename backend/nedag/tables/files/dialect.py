"""Which sign separates the cells of a text file."""

import re
from collections.abc import Iterable
from itertools import islice

from clevercsv import Sniffer

BLANKS, WIDE_BLANKS = " ", "  "
_DECLARED = re.compile(r'(?i)"?sep=([,;\t|: ])"?[,;\t]*$')


def find_separator(lines: Iterable[str], default: str = ",") -> str:
    """Judged on lines from all over the file's start, so that a long preamble does not decide."""
    head = [line[:1000].strip(" \n") for line in islice(filter(str.strip, lines), 2000)]
    if head and (declared := _DECLARED.match(head[0])):
        return declared[1]
    head = [line for line in head if not line.startswith("#")] or head
    sample = re.sub(" +", " ", "\n".join(head[:: 1 + len(head) // 60]))
    dialect = Sniffer().sniff(sample, delimiters=list("\t;|, "))
    return (dialect and dialect.delimiter) or default
