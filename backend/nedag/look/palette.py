"""The colours of everything but edges. The page's base.css holds the same as CSS variables."""

INK = "#1b2733"
MUTED = "#566573"
STRONG_LINE = "#9aa8b5"
SURFACE = "#ffffff"
BACKGROUND = "#f5f7f9"
AMBER = "#d98e04"
WARNING_SOFT = "#fff6e3"
