"""Plain words and readable numbers for what a result holds."""

import math
from typing import Any

from nedag_ui.components import counted
from nedag_ui.running import METHODS

Json = dict[str, Any]

SHAPES = {
    "rising": "Rising",
    "falling": "Falling",
    "non-monotone": "Non-monotone",
    "categorical": "By category",
}
DIRECTIONS = {
    "data": "Fixed by data",
    "knowledge": "Fixed by knowledge",
    "undetermined": "Undetermined",
}
ORIGINS = {"learned": "Discovered", "initial": "Your guess", "required": "Required"}

_EVIDENCE = [(50, "Very strong"), (15, "Strong"), (5, "Moderate"), (1.5, "Weak")]


def number(value: float, digits: int = 3) -> str:
    """`digits` significant digits, or all the whole ones, with a real minus sign."""
    if value == 0 or not 1e-4 <= abs(value) < 1e9:
        text = f"{value + 0.0:.{digits}g}"
    else:
        text = f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"
    return text.replace("-", "−")


def signed(value: float) -> str:
    return ("+" if value > 0 else "") + number(value)


def percent(share: float) -> str:
    return f"{max(share, 0):.0%}"


def arrow(source: str, target: str) -> str:
    return f"{source} → {target}"


def nats(evidence: float) -> str:
    return f"{evidence:,.1f} nats".replace("-", "−")


def evidence(amount: float) -> str:
    word = next((word for least, word in _EVIDENCE if amount >= least), "None to speak of")
    return f"{word} ({nats(amount)})"


def stability(edge: Json, draws: int) -> str:
    found, this_way = (round(edge[share] * draws) for share in ("presence", "stability"))
    trivial = " (it is required)" if edge.get("origin") == "required" else ""
    return f"Found in {found} of {draws}, this way in {this_way}{trivial}"


def method(settings: Json) -> str:
    kept = settings.get("edges")
    return METHODS[settings["method"]] + ("" if kept is None else f", {counted(kept, 'edge')}")


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 90 else f"{seconds / 60:.0f} min"
