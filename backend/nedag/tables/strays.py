"""Cells of a numeric column that are not measurements: text, infinities and missing codes."""

import re
from collections import defaultdict

import numpy as np

from nedag.notices import Fix, Notice, listed
from nedag.tables.column import Floats, Integers, Mask
from nedag.tables.field import Field, numbered
from nedag.tables.numbers import number_text, spelled_number
from nedag.tables.reading import Reading
from nedag.tables.skipped import rows_text

_INFINITY = re.compile(r"(?i)[-+−]?(?:inf|infinity|∞|1\.#inf0*)")
_NINES = [99.0, 999.0, 9999.0, 99999.0, 999999.0, 99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99]
_CODES = np.array(
    [
        *_NINES,
        *(-code for code in _NINES),
        *(888, 8888, -1, -9, -77, -88, -666, -777, -888, -8888, -6999, -7999, -999.25, -32768),
    ]
)
_MOST_NOTICES = 10


def _where(row_numbers: Integers, rows: Mask) -> str:
    return rows_text(row_numbers[rows].tolist())


def stray_notices(fields: list[Field], row_numbers: Integers) -> list[Notice]:
    """One notice for each column, until there are so many that the rest share one."""
    notices: list[Notice] = []
    others = []
    for field in fields:
        if field.ordered:
            lost = field.column.present & ~field.present
            notices += [_unlisted(field, lost, row_numbers)] if lost.any() else []
        elif field.measured and field.column.text_counts:
            if len(notices) < _MOST_NOTICES:
                notices += _text_notices(field, row_numbers)
            else:
                others.append(field.name)
    if others:
        message = f"Text among the numbers of {listed(others)} was read as missing too."
        notices.append(Notice(code="stray_text", level="warning", message=message, columns=others))
    return notices


def _unlisted(field: Field, rows: Mask, row_numbers: Integers) -> Notice:
    words = dict.fromkeys(f'"{field.column.label(row)}"' for row in np.flatnonzero(rows)[:1000])
    return Notice(
        code="unlisted_levels",
        level="warning",
        message=f"The ordered levels of {field.name} lack {listed(list(words))} "
        f"({_where(row_numbers, rows)}). Those cells count as missing.",
        columns=[field.name],
        rows=numbered(row_numbers, rows),
    )


def _text_notices(field: Field, row_numbers: Integers) -> list[Notice]:
    infinite = [word for word in field.column.text_counts if _INFINITY.fullmatch(word)]
    text = [word for word in field.column.text_counts if word not in infinite]
    notices = []
    for code, words, what in (("infinite", infinite, "infinite"), ("stray_text", text, "text")):
        if not words:
            continue
        rows = field.column.has_word(words)
        examples = listed([f'"{word[:40]}"' for word in words], 4)
        fixes = _limit_fixes(field.name, words)
        bias = " Leaving out values beyond a limit can weaken edges." if fixes else ""
        notices.append(
            Notice(
                code=code,
                level="warning",
                message=f"{field.name} holds numbers, but is {what} in "
                f"{_where(row_numbers, rows)}: {examples}. Those cells count as missing.{bias}",
                columns=[field.name],
                rows=numbered(row_numbers, rows),
                fixes=fixes,
            )
        )
    return notices


def _limit_fixes(name: str, words: list[str]) -> list[Fix]:
    """Offer the two usual stand-ins for a reading such as "<0.01"."""
    at_limit, halved = {}, {}
    for word in words[:200]:
        if word[0] in "<>≤≥" and (number := spelled_number(word.lstrip("<>≤≥= "))):
            if number.ambiguous or number.unit:
                continue
            limit = number.value(".", forced=False)
            at_limit[word] = number_text(limit)
            halved[word] = number_text(limit / 2 if word[0] in "<≤" and limit > 0 else limit)
    choices = {"Use the limit": at_limit} if at_limit else {}
    if halved != at_limit:
        choices["Use half the lower limit"] = halved
    return [
        Fix(label=label, reading={"replace": {name: changes}}) for label, changes in choices.items()
    ]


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


def code_notices(fields: list[Field], row_numbers: Integers, reading: Reading) -> list[Notice]:
    """Codes are pointed out, never removed unasked: -999 can be a real value."""
    holders: dict[float, list[Field]] = defaultdict(list)
    for field in fields:
        for code in _likely_codes(field.values) if field.measured else []:
            if number_text(code) not in reading.not_missing:
                holders[code].append(field)
    notices = []
    for code, group in sorted(holders.items()):
        text, names = number_text(code), [field.name for field in group]
        rows = np.zeros(len(row_numbers), dtype=bool)
        for field in group:
            rows |= field.values == code
        patch = {name: [*reading.missing_in.get(name, []), text] for name in names}
        notices.append(
            Notice(
                code="likely_missing_code",
                level="warning",
                message=f"{text} in {listed(names)} ({_where(row_numbers, rows)}) looks like a "
                "code for a missing value. It counts as a number until you say so.",
                columns=names,
                rows=numbered(row_numbers, rows),
                fixes=[
                    Fix(label=f"{text} means missing", reading={"missing_in": patch}),
                    Fix(
                        label="It is a value", reading={"not_missing": [*reading.not_missing, text]}
                    ),
                ],
            )
        )
    return notices
