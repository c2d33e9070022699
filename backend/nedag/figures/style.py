"""How an edge's properties are drawn."""

from nedag.result import Direction, Origin, Shape

INK = "#1b2733"
MUTED = "#566573"
RULE = "#c5ced6"
BAND = "#f3f5f7"
WHITE = "#ffffff"
WARNING = "#8a5300"
FONTS = ("Arial", "Liberation Sans")

# From Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
COLOURS: dict[Shape, str] = {
    "rising": "#0072b2",
    "falling": "#d55e00",
    "non-monotone": "#009e73",
    "categorical": "#6b7785",
}

SHAPES: dict[Shape, str] = {
    "rising": "Rising",
    "falling": "Falling",
    "non-monotone": "Non-monotone",
    "categorical": "By category",
}
DIRECTIONS: dict[Direction, str] = {
    "data": "Fixed by the data",
    "knowledge": "Fixed by knowledge",
    "undetermined": "Undetermined",
}
ORIGINS: dict[Origin, str] = {"learned": "Discovered", "initial": "Guessed", "required": "Required"}

THICKEST = 8.0
THINNEST = 0.5


def line_width(strength: float, strongest: float) -> float:
    """In proportion to the strength, down to the thinnest line that can be seen."""
    return max(THINNEST, THICKEST * strength / strongest) if strongest > 0 else THINNEST
