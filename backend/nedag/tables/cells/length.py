"""Refuse a file with too many rows from a count of its lines, before reading them."""

from nedag.tables import limits
from nedag.tables.cells.footer import footer_length
from nedag.tables.cells.layout import Layout
from nedag.tables.cells.rows import Row
from nedag.tables.files.delimited import records

_PROBES = 200
_PROBE_BYTES = 4096
_LONGEST_FOOTER = 2000


def refuse_long_file(text: bytes, separator: str, layout: Layout) -> None:
    """Where lines may not be rows, as with blank lines, the reader's exact count decides."""
    lines = max(text.count(b"\n"), text.count(b"\r")) + (not text.endswith((b"\n", b"\r")))
    excess = lines - (layout.first_row - 1) - limits.MAX_ROWS
    if excess <= 0 or not _lines_are_rows(text):
        return
    excess -= sum(text.count(start) for start in (b"\n\n", b"\n\r\n", b"\n#"))
    if excess > _LONGEST_FOOTER or (excess > 0 and _ends_with_data(text, separator, layout)):
        raise limits.too_many_rows()


def _lines_are_rows(text: bytes) -> bool:
    starts = [*range(0, len(text), len(text) // _PROBES + 1), max(0, len(text) - _PROBE_BYTES)]
    probes = (text[start : start + _PROBE_BYTES].splitlines()[1:-1] for start in starts)
    return all(
        line.strip(b",;\t| ") and line.count(b'"') % 2 == 0 for probe in probes for line in probe
    )


def _ends_with_data(text: bytes, separator: str, layout: Layout) -> bool:
    tail = list(records(b"\n".join(text[-_PROBE_BYTES:].splitlines()[1:]), separator))
    fits = [Row(*record).match(layout.shapes)[0] for record in tail]
    return bool(fits) and all(fits) and not footer_length(tail, layout)
