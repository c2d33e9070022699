"""How the knowledge canvas draws. Kinds of edge differ by line and head as well as by colour."""

from typing import Any

from nedag_ui import theme
from nedag_ui.canvas import BASE_STYLESHEET

_GUESS = "#5a6fa8"
_HIDDEN = "#8a4fa8"
_ALARM = "#ff7a2f"
_DOUBT = "#b45309"


def _line(colour: str, **style: Any) -> dict[str, Any]:
    named = {name.replace("_", "-"): value for name, value in style.items()}
    return {"line-color": colour, "target-arrow-color": colour, "color": colour, **named}


_CROSSED = _line(
    theme.DANGER,
    line_style="dashed",
    line_dash_pattern=[2, 4],
    label="×",
    font_size=22,
    font_weight="bold",
    text_outline_color=theme.SURFACE,
    text_outline_width=2,
)

_STYLES = {
    "edge": {"z-index": 1},
    'node[kind = "categorical"]': {"shape": "cut-rectangle", "background-color": "#eef1f4"},
    "node:selected": {"background-color": theme.ACCENT_SOFT},
    "node.selecting": {"border-style": "double", "border-width": 5, "border-color": _HIDDEN},
    "edge.required": _line(theme.ACCENT, width=3, arrow_scale=1.1),
    "edge.initial": _line(
        _GUESS,
        line_style="dashed",
        line_dash_pattern=[9, 5],
        target_arrow_fill="hollow",
        arrow_scale=1.3,
    ),
    "edge.undirected": _line(
        _GUESS, line_style="dashed", line_dash_pattern=[9, 5], target_arrow_shape="none"
    ),
    "edge[confidence]": {"width": "mapData(confidence, 0.2, 1, 1, 2.6)"},
    "edge.hidden": _line(
        _HIDDEN,
        line_style="dotted",
        width=2.5,
        source_arrow_shape="triangle",
        source_arrow_color=_HIDDEN,
    ),
    "edge.suggested": _line("#b9c2cc", width=1.5, z_index=0, arrow_scale=1.1),
    "edge.doubted": _line(
        _DOUBT,
        line_style="dashed",
        line_dash_pattern=[3, 3],
        width=3,
        target_arrow_shape="none",
        label="data(label)",
        font_size=13,
        text_margin_y=-12,
        text_outline_color=theme.SURFACE,
        text_outline_width=3,
    ),
    "edge.forbidden": {**_CROSSED, "target-arrow-shape": "vee", "arrow-scale": 1.3},
    "edge.none": {**_CROSSED, "target-arrow-shape": "none"},
    ".conflict": {"underlay-color": _ALARM, "underlay-opacity": 0.45, "underlay-padding": 6},
    "node.conflict": {"border-color": theme.DANGER, "underlay-padding": 5},
    "edge.conflict:selected": {"underlay-padding": 11},
    "node.target": {"border-color": theme.ACCENT, "border-width": 3},
    "edge.aside": {"opacity": 0.12},
    ".faded": {"opacity": 0.18},
}

STYLESHEET = BASE_STYLESHEET + [
    {"selector": selector, "style": style} for selector, style in _STYLES.items()
]
