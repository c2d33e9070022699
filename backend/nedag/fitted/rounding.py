"""Numbers in sentences, rounded so that what differs looks different."""

import math

_MOST_DIGITS = 12


def short(value: float, digits: int = 3) -> str:
    """To `digits` significant digits, and without dropping a whole one."""
    if not 1e-4 <= abs(value) < 1e9:
        return f"{value + 0.0:.{digits}g}".replace("-", "−")
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(value))))
    return f"{round(value, decimals):,.12g}".replace("-", "−")


def apart(one: float, other: float) -> tuple[str, str]:
    """Both to three digits, or to as many as show two digits of their difference."""
    larger, gap = max(abs(one), abs(other)), abs(one - other)
    if not 0 < gap < math.inf:
        return short(one), short(other)
    top = math.floor(math.log10(larger))
    digits = min(max(3, top - math.floor(math.log10(gap)) + 2), _MOST_DIGITS)
    # What standardising left of a zero is a zero.
    first, second = (short(x if abs(x) > 1e-6 * larger else 0.0, digits) for x in (one, other))
    return first, second


def percents(one: float, other: float) -> tuple[str, str]:
    """Two probabilities, to as many decimals as tell them apart."""
    gap = 100 * abs(one - other)
    decimals = min(max(0, 1 - math.floor(math.log10(gap))), 4) if gap else 0
    return f"{one:.{decimals}%}", f"{other:.{decimals}%}"


def fold(ratio: float) -> str:
    """Such as "2.4-fold", with enough digits to tell it from 1."""
    return f"{apart(ratio, 1.0)[0]}-fold"
