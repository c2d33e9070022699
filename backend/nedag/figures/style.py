"""How an edge's properties are drawn."""

from nedag.result import Direction, Origin, Shape

INK = "#1b2733"
MUTED = "#566573"
RULE = "#c5ced6"
BAND = "#f3f5f7"
WHITE = "#ffffff"
WARNING = "#8a5300"
FONTS = ("Arial", "Liberation Sans")

# The same as on the page's canvas.
COLOURS: dict[Shape, str] = {
    "rising": "#c8501e",
    "falling": "#1769aa",
    "non-monotone": "#8a4fb0",
    "categorical": "#3d7a5c",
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
