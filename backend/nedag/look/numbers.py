"""Numbers as people read them."""

import math
import re

from nedag.look.labels import cut_to

_MOST_DIGITS = 12
_PRINTED = re.compile(r"[+-]?(([1-9]\d{0,2}(,\d{3})+|\d+)(\.\d*)?|\.\d+)([eE][+-]?\d+)?")


def number(value: float | None, digits: int = 3) -> str:
    """`digits` significant digits, or all the whole ones, with a real minus sign."""
    if value is None:
        return "–"
    rounded = _significant(value, digits)
    if not 1e-4 <= abs(rounded) < 1e9:
        text = f"{value + 0.0:.{digits}g}"
    else:
        text = f"{value:,.{max(0, digits - 1 - _decade(rounded))}f}"
    return text.replace("-", "−")


def interval(
    estimate: float, low: float, high: float, unit: str = "", lead: str = "95% CI "
) -> str:
    """An estimate and its interval, each to three significant digits.

    They get more only where the interval is so narrow that its ends would look alike.
    """

    def shown(value: float) -> str:
        digits = _digits(value, high - low, 1)
        return number(_significant(value, digits), digits)

    gap = "-" if unit.startswith("fold") else " " * (unit not in ("", "%"))
    return f"{shown(estimate)}{gap}{unit} ({lead}{shown(low)} to {shown(high)})"


def apart(one: float, other: float) -> tuple[str, str]:
    """Two values of a variable, with no trailing zeros, and two digits of their difference."""
    larger = max(abs(one), abs(other))
    digits = _digits(larger, abs(one - other), 2)

    def shown(value: float) -> str:
        # What standardising left of a zero is a zero.
        return _bare(number(value if abs(value) > 1e-6 * larger else 0.0, digits))

    return shown(one), shown(other)


def percents(one: float, other: float) -> tuple[str, str]:
    """Two probabilities, to as many decimals as tell them apart."""
    gap = 100 * abs(one - other)
    decimals = min(max(0, 1 - _decade(gap)), 4) if gap else 0
    return f"{one:.{decimals}%}", f"{other:.{decimals}%}"


def fold(ratio: float) -> str:
    """Such as "2.4-fold", with enough digits to tell it from 1."""
    return f"{apart(ratio, 1.0)[0]}-fold"


def log_ticks(low: float, high: float) -> dict[float, str]:
    """Round values, at most six, to label a logarithmic axis between two positive numbers."""
    decades = range(_decade(low), _decade(high) + 1)
    step = 10.0 ** _decade(high - low or high)
    ticks = [k * step / 2 for k in range(math.ceil(2 * low / step), int(2 * high / step) + 1)]
    if high > 5 * low:
        for multiples in ((1, 2, 5), (1, 3), (1,)):
            ticks = [m * 10.0**d for d in decades for m in multiples if low <= m * 10.0**d <= high]
            if len(ticks) <= 6:
                break
    return {tick: _bare(number(tick, 6)) for tick in ticks[:: (len(ticks) - 1) // 6 + 1 or 1]}


def read_number(text: object) -> float | None:
    """Read what `number` prints, and nothing that could mean something else. Blank is None."""
    typed = "" if text is None else str(text).strip().replace("−", "-")
    if not typed:
        return None
    if _PRINTED.fullmatch(typed) and math.isfinite(value := float(typed.replace(",", ""))):
        return value
    raise ValueError(f"“{cut_to(typed, 40)}” is not a number. Write it like 0.5, 8,000 or 5e-9.")


def percent(share: float) -> str:
    """A share in whole percents. One below zero, as a held-out R² can be, is none."""
    return f"{max(share, 0):.0%}"


def nats(evidence: float) -> str:
    """Evidence with its unit."""
    return f"{evidence:,.1f} nats".replace("-", "−")


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 edge" and "1,200 edges"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def _bare(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def _decade(value: float) -> int:
    return math.floor(math.log10(abs(value)))


def _significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def _digits(value: float, gap: float, of_gap: int) -> int:
    """Three, or as many as `value` needs to show the first `of_gap` digits of `gap`."""
    if not (0 < gap < math.inf and 0 < abs(value) < math.inf):
        return 3
    return min(max(3, _decade(value) - _decade(gap) + of_gap), _MOST_DIGITS)
