"""Numbers as people read them."""

import math
import re

from nedag.look.labels import cut_to

_PRINTED = re.compile(r"[+-]?(([1-9]\d{0,2}(,\d{3})+|\d+)(\.\d*)?|\.\d+)([eE][+-]?\d+)?")


def number(value: float | None, digits: int = 3) -> str:
    """`digits` significant digits, or all the whole ones, with a real minus sign."""
    if value is None:
        return "–"
    if not 1e-4 <= abs(value) < 1e9:
        text = f"{value + 0.0:.{digits}g}"
    else:
        text = f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"
    return text.replace("-", "−")


def read_number(text: object) -> float | None:
    """Read what `number` prints, and nothing that could mean something else. Blank is None."""
    typed = "" if text is None else str(text).strip().replace("−", "-")
    if not typed:
        return None
    if _PRINTED.fullmatch(typed) and math.isfinite(value := float(typed.replace(",", ""))):
        return value
    raise ValueError(f"“{cut_to(typed, 40)}” is not a number. Write it like 0.5, 8,000 or 5e-9.")


def signed(value: float) -> str:
    """A change, with its sign either way."""
    return ("+" if value > 0 else "") + number(value)


def percent(share: float) -> str:
    """A share in whole percents. One below zero, as a held-out R² can be, is none."""
    return f"{max(share, 0):.0%}"


def nats(evidence: float) -> str:
    """Evidence with its unit."""
    return f"{evidence:,.1f} nats".replace("-", "−")


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 edge" and "1,200 edges"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def interval(
    estimate: float, low: float, high: float, unit: str = "", lead: str = "95% CI "
) -> str:
    """An estimate and its interval, all to the place of the interval's second digit."""
    places = 1 - math.floor(math.log10(high - low)) if 0 < high - low < math.inf else 99
    shown = [
        f"{round(value, places) + 0.0:,.{max(places, 0)}f}".replace("-", "−")
        if -7 < places < 7
        else number(value)
        for value in (estimate, low, high)
    ]
    gap = " " * (unit not in ("", "%"))
    return f"{shown[0]}{gap}{unit} ({lead}{shown[1]} to {shown[2]})"
