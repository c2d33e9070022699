"""Numbers that look like codes for a missing value."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from nedag.arrays import Floats
from nedag.notices import Notice, listed
from nedag.tables.numbers import number_text
from nedag.tables.remarks import Fixes, rows_text, warning
from nedag.tables.variables import Study
from nedag.tables.variables.field import Field

_NINES = [99.0, 999.0, 9999.0, 99999.0, 999999.0, 99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99]
_CODES = np.array(
    [
        *_NINES,
        *(-code for code in _NINES),
        *(888, 8888, -1, -9, -77, -88, -666, -777, -888, -8888, -6999, -7999, -999.25, -32768),
    ]
)


def missing_codes(study: Study) -> Iterator[Notice]:
    """Codes are pointed out, never removed unasked: -999 can be a real value."""
    reading = study.reading
    holders: dict[float, list[Field]] = defaultdict(list)
    for field in study.used:
        for code in _likely_codes(field.values) if field.measured else []:
            if number_text(code) not in reading.not_missing:
                holders[code].append(field)
    for code, group in sorted(holders.items()):
        text, names = number_text(code), [field.name for field in group]
        rows = study.row_numbers[np.any([field.values == code for field in group], axis=0)]
        patch = {name: [*reading.missing_in.get(name, []), text] for name in names}
        fixes: Fixes = {
            f"{text} means missing": {"missing_in": patch},
            "It is a value": {"not_missing": [*reading.not_missing, text]},
        }
        message = (
            f"{text} in {listed(names)} ({rows_text(rows.tolist())}) looks like a code for a "
            "missing value. It counts as a number until you say so."
        )
        yield warning("likely_missing_code", message, names, fixes, rows)


def _likely_codes(values: Floats) -> list[float]:
    """The customary codes that lie well outside the column's other values."""
    least = np.nanmin(values)
    if least > -999 and least not in _CODES and np.nanmax(values) not in _CODES:
        return []
    ordered = np.sort(values[~np.isnan(values)])
    counts = np.searchsorted(ordered, _CODES, "right") - np.searchsorted(ordered, _CODES, "left")
    if not counts.any():
        return []
    rest = ordered[~np.isin(ordered, _CODES[counts > 0])]
    if not len(rest):
        return []
    low, high = rest[0], rest[-1]
    spread = rest[-1 - len(rest) // 100] - rest[len(rest) // 100]
    likely = []
    for code, count in zip(_CODES[counts > 0].tolist(), counts[counts > 0].tolist(), strict=True):
        gap = max(low - code, code - high)
        if code <= -99:
            piled = count >= 3 and count > 0.01 * len(ordered) and code <= -999
            odd = piled or (gap > 0 and (low >= 0 or gap > spread / 2 or count >= 3))
        elif code < 0:
            odd = spread > 0 and low >= 0 and (gap > spread or (count >= 2 and gap > 2))
        else:
            apart = gap > spread * (1 if len(rest) >= 20 else 3) > 0
            odd = apart or (gap > spread / 10 and count >= 3 and code >= 999)
        if odd:
            likely.append(code)
    return likely
