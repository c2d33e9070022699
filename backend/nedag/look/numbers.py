"""Numbers as people read them."""

import math


def number(value: float | None, digits: int = 3) -> str:
    """`digits` significant digits, or all the whole ones, with a real minus sign."""
    if value is None:
        return "–"
    if not 1e-4 <= abs(value) < 1e9:
        text = f"{value + 0.0:.{digits}g}"
    else:
        text = f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"
    return text.replace("-", "−")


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
