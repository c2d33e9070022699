"""How an edge is drawn: its width, colour, dashes and the note on it. Sizes are in pixels."""

import math
from collections.abc import Iterable

# Rising and falling differ in lightness as well as in hue, and SIGNS say the same without colour.
COLOURS = {
    "rising": "#dd6b1b",
    "falling": "#12508f",
    "non-monotone": "#b0569b",
    "categorical": "#3d7a5c",
}
SIGNS = {"rising": "+", "falling": "−", "non-monotone": "±", "categorical": ""}
DASHES = {"leaning": (16, 4), "undetermined": (5, 5)}

THICKEST = 10.0
THINNEST = 0.8
STABLE = 0.9
FAINT = "Fainter links are less sure"
_MOST_SIGNED = 150


class WidthScale:
    """Widths in proportion to the strength, up to `full`.

    That is the strongest edge's, but at least 1, so that a weak graph looks weak, and at most
    four times the upper quartile, so that one outlier does not flatten the rest.
    """

    def __init__(self, strengths: Iterable[float]) -> None:
        ranked = sorted(strengths) or [0.0]
        limit = max(1.0, float(f"{4 * ranked[3 * (len(ranked) - 1) // 4]:.2g}"))
        self.full = min(max(ranked[-1], 1.0), limit)
        self.cap = f"Width is capped at {limit:g}" if ranked[-1] > limit else None

    def width(self, strength: float) -> float:
        """Never below the thinnest line that can be seen."""
        return max(THINNEST, THICKEST * min(strength / self.full, 1))

    def samples(self) -> list[float]:
        """For a legend: the three largest of 1, 2, 5, 10... within the scale."""
        decade = 10.0 ** math.floor(math.log10(self.full))
        return [s * decade for s in (0.2, 0.5, 1, 2, 5) if s * decade <= self.full][-3:]


def opacity(link_chance: float | None) -> float:
    """A doubtful link looks fainter, but stays in sight."""
    return 1.0 if link_chance is None else min(1.0, max(0.3, 1.5 * link_chance - 0.4))


def standing(direction: str, leaning: bool | None) -> str:
    """An edge's key in DIRECTIONS and DASHES."""
    return "leaning" if leaning and direction == "undetermined" else direction


def edge_note(shape: str, standing: str, stability: float | None, draws: int, edges: int) -> str:
    """What is written on one of `edges` edges: its sign, `?`, and its count if it is unstable."""
    notes = [SIGNS[shape], "?" * (standing == "undetermined")] if edges <= _MOST_SIGNED else []
    if draws and stability is not None and stability < STABLE:
        notes.append(f"{round(stability * draws)}/{draws}")
    return " ".join(filter(None, notes))
