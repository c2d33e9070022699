"""Cells that look like codes for a missing value."""

import re

import numpy as np

from nedag.arrays import Floats
from nedag.look import counted
from nedag.notices import listed
from nedag.tables.doubts.doubt import Doubt
from nedag.tables.numbers import number_text
from nedag.tables.reading import Reading
from nedag.tables.remarks import rows_text, warning
from nedag.tables.variables import Study
from nedag.tables.variables.field import Field

_NINES = [99.0, 999.0, 9999.0, 99999.0, 999999.0, 99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99]
_CODES = np.array(
    [
        *_NINES,
        *(-code for code in _NINES),
        *(888, 8888, -1, -9, -77, -88, -666, -777, -888, -8888, -6999, -7999, -999.25, -32768),
        # Surveys tell "refused" from "does not know" by a second and a third code.
        *(77, 88, 96, 97, 98, 666, 777, 996, 997, 998, 7777, 9997, 9998),
        *(-7, -8, -97, -98, -997, -998),
    ]
)
_WORDS = re.compile(
    r"(?i)missing|unknown|refused|declined|no answer|do(?:n['’]t| not) know"
    r"|not (?:known|stated|recorded|available|given|done|measured)"
)


def missing_codes(study: Study) -> Doubt | None:
    """Read as data, a code distorts every edge of its column. A lost value does little harm."""
    reading = study.reading
    fields = [f for f in study.fields if f.used or f.role in ("event", "weights")]
    found = [(f, codes) for f in fields if (codes := _likely_codes(f, reading))]
    if not found:
        return None
    names = [field.name for field, _ in found]
    codes = list(dict.fromkeys(code for _, own in found for code in own))
    cells = [f.column.rows_in_file(study.row_numbers)[f.column.equals(own)] for f, own in found]
    rows, count = np.unique(np.concatenate(cells)), counted(sum(map(len, cells)), "cell")
    message = (
        f"{listed(codes)} in {listed(names)} ({rows_text(rows.tolist())}) "
        f"{'looks like a code' if len(codes) == 1 else 'look like codes'} for a missing value, and "
        f"{'counts' if len(codes) == 1 else 'count'} as missing: {count}."
    )
    fixes = {
        f"{code} is a value": {"not_missing": [*reading.not_missing, code]} for code in codes[:4]
    }
    public = f"Codes for a missing value were read as missing in {listed(names)}: {count}."
    patch = {f.name: [*reading.missing_in.get(f.name, []), *own] for f, own in found}
    step = "" if reading.missing or reading.missing_in else "missing_codes"
    notice = warning("likely_missing_code", message, names, fixes, rows, public)
    return Doubt(notice, {"missing_in": patch}, step)


def _likely_codes(field: Field, reading: Reading) -> list[str]:
    """The field's likely codes for a missing value, but for those that the user calls values."""
    if field.measured:
        found = [*map(number_text, sorted(_apart(field.values) or _beyond_a_scale(field)))]
    else:
        numbers, column = field.column.numbers[field.present], field.column
        among_words = column.distinct_numbers <= 3 and len(column.text_counts) > 1
        codes = np.intersect1d(numbers, _CODES).tolist() if among_words else _apart(numbers)
        found = [*map(number_text, codes), *filter(_WORDS.fullmatch, field.levels)]
    return [code for code in found if code not in reading.not_missing]


def _beyond_a_scale(field: Field) -> list[float]:
    """7, 8 or 9 after a gap, where the answers run from 0 or 1 and end with a well-used one."""
    if field.distinct > 10:
        return []
    values, counts = np.unique(field.values[field.present], return_counts=True)
    steps = int(np.argmin(np.append(np.diff(values) == 1, False))) + 1
    codes, gap = values[steps:].tolist(), np.diff(values[steps - 1 : steps + 1]).sum()
    on_a_scale = values[0] in (0, 1) and steps > 1 and counts[steps - 1] >= (2 if gap > 3 else 5)
    # Counts fade out, and then jump.
    on_a_scale &= counts[steps - 1] >= 0.01 * counts.sum() and (values[0] == 1 or counts[-1] > 1)
    return codes if on_a_scale and {*codes} <= {7, 8, 9} and (9 in codes or gap > 3) else []


def _apart(values: Floats) -> list[float]:
    """The customary codes that lie well outside the column's other values."""
    if np.isnan(values).all():
        return []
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
    likely, beyond = [], (ordered > high).sum()
    for code, count in zip(_CODES[counts > 0].tolist(), counts[counts > 0].tolist(), strict=True):
        gap = max(low - code, code - high)
        if code <= -99:
            piled = count >= 3 and count > 0.01 * len(ordered) and code <= -999
            odd = piled or (gap > 0 and (low >= 0 or gap > spread / 2 or count >= 3))
        elif code < 0:
            odd = (
                spread > 0 and low >= 0 and (gap > spread or (count >= 2 and (gap > 2 or low >= 1)))
            )
        else:
            apart = gap > spread * (1 if len(rest) >= 20 else 3) > 0
            piled = count >= (3 if code >= 999 else max(5, len(ordered) / 50))
            odd = (apart and (count > 1 or code in _NINES or beyond > 1)) or (
                gap > max(spread / 10, 2) and piled
            )
        if odd:
            likely.append(code)
    return likely
