"""The colours and type that Python needs. assets/base.css holds the same as CSS variables."""

from typing import Any

from nedag.look import palette

FONT = (
    'Inter, -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Helvetica Neue", '
    '"Liberation Sans", Arial, sans-serif'
)
CANVAS_FONT = "Inter, Segoe UI, Helvetica Neue, Liberation Sans, Arial, sans-serif"

INK = palette.INK
MUTED = palette.MUTED
STRONG_LINE = palette.STRONG_LINE
SURFACE = palette.SURFACE
BACKGROUND = palette.BACKGROUND
ACCENT = "#0b6e75"
ACCENT_SOFT = "#e3f3f3"
DANGER = "#b42323"
WARNING = "#8a5300"
WARNING_SOFT = palette.WARNING_SOFT

_TEALS = [
    *("#eef8f8", ACCENT_SOFT, "#bfe3e4", "#93cfd2", "#62b5ba"),
    *("#2f969d", ACCENT, "#095c62", "#074b50", "#053a3e"),
]

MANTINE: dict[str, Any] = {
    "fontFamily": FONT,
    "headings": {"fontFamily": FONT, "fontWeight": "600"},
    "colors": {"accent": _TEALS},
    "primaryColor": "accent",
    "black": INK,
    "defaultRadius": "md",
    "cursorType": "pointer",
    "respectReducedMotion": True,
    "components": {
        "Checkbox": {"defaultProps": {"radius": "sm"}},
        "Modal": {
            "defaultProps": {
                "centered": True,
                "closeButtonProps": {"aria-label": "Close"},
                "overlayProps": {"color": INK, "backgroundOpacity": 0.45},
            }
        },
    },
}
