"""The colours of everything but edges. The page's base.css holds the same as CSS variables."""

INK = "#1b2733"
MUTED = "#566573"
STRONG_LINE = "#9aa8b5"
SURFACE = "#ffffff"
BACKGROUND = "#f5f7f9"
AMBER = "#d98e04"
HIDDEN = "#8a4fa8"
WARNING_SOFT = "#fff6e3"

# Okabe and Ito's colours, which differ for every kind of colour vision, and then some others.
_SERIES = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#1b2733", "#a89f00"]
_SERIES += ["#882255", "#332288", "#7f5539", "#999999"]


def series(index: int) -> str:
    """The colour of one of several conditions or levels in a plot."""
    return _SERIES[index % len(_SERIES)]
