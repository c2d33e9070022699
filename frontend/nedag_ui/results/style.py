"""How the canvas draws a result, and the legend that explains it."""

from typing import Any
from urllib.parse import quote

from dash import html
from dash.development.base_component import Component

from nedag_ui import theme
from nedag_ui.canvas import BASE_STYLESHEET
from nedag_ui.results.words import DIRECTIONS, SHAPES

# The first four are those of the exported figures.
COLOURS = {
    "rising": "#c8501e",
    "falling": "#1769aa",
    "non-monotone": "#8a4fb0",
    "categorical": "#3d7a5c",
    "same": theme.STRONG_LINE,
    "added": "#1d7a46",
    "lost": theme.DANGER,
    "reversed": "#b06a00",
}
CHANGES = {"same": "", "added": "+", "lost": "−", "reversed": "⇄"}

_AMBER = "#d98e04"

_RULES: dict[str, dict[str, Any]] = {
    "node.free": {"border-style": "dashed"},
    "node.doubtful": {"border-color": _AMBER, "background-color": theme.WARNING_SOFT},
    "node.tier": {
        "background-color": theme.BACKGROUND,
        "border-width": 0,
        "color": theme.MUTED,
        "font-size": 13,
        "text-halign": "left",
        "text-justification": "right",
        "text-margin-x": -10,
        "text-max-width": 90,
        "text-overflow-wrap": "whitespace",
        "events": "no",
        "z-compound-depth": "bottom",
    },
    "edge": {
        "width": "data(width)",
        "arrow-scale": "data(head)",
        "line-color": "data(colour)",
        "target-arrow-color": "data(colour)",
        "source-arrow-color": "data(colour)",
        "label": "data(mark)",
        "color": theme.INK,
        "font-family": theme.CANVAS_FONT,
        "font-size": 12,
        "font-weight": "bold",
        "text-background-color": theme.SURFACE,
        "text-background-opacity": 0.9,
        "text-background-padding": 2,
        "text-background-shape": "round-rectangle",
        "text-events": "yes",
    },
    "edge.knowledge, edge.undetermined": {"target-arrow-fill": "hollow", "target-arrow-width": 1.8},
    "edge.undetermined, edge.lost": {"line-style": "dashed", "line-dash-pattern": [9, 5]},
    "edge.required, edge.initial": {"source-arrow-shape": "square", "source-distance-from-node": 4},
    "edge.initial": {
        "source-arrow-fill": "hollow",
        "source-arrow-width": 1.8,
    },
    "node.chosen": {"border-color": theme.ACCENT, "border-width": 3},
    "edge.chosen": {
        "underlay-color": theme.ACCENT,
        "underlay-opacity": 0.22,
        "underlay-padding": 12,
    },
    ".faded": {"opacity": 0.2},
    "node.faded": {"opacity": 0.45},
    ".filtered": {"display": "none"},
}

STYLESHEET = [*BASE_STYLESHEET, *({"selector": s, "style": rule} for s, rule in _RULES.items())]

_LINE = '<path d="M1 7H19" stroke="{colour}" stroke-width="2.5" {dashes}/>'
_HEAD = '<path d="M19 2.5L27 7L19 11.5Z" fill="{fill}" stroke="{colour}" stroke-width="1.3"/>'
_TAIL = (
    '<rect x="1" y="3" width="8" height="8" fill="{fill}" stroke="{colour}" stroke-width="1.3"/>'
)


def result_legend(edges: list[dict[str, Any]], classes: set[str]) -> list[Component]:
    """`classes` are those of the nodes; marks that are rare get an entry only when drawn."""
    shapes = [s for s in SHAPES if s != "categorical" or any(e["shape"] == s for e in edges)]
    samples = [_arrow(), _arrow(hollow=True), _arrow(hollow=True, dashed=True)]
    marks = [("Required", _arrow(tail=theme.MUTED)), ("Your guess", _arrow(tail=theme.SURFACE))]
    boxes = []
    if "doubtful" in classes:
        boxes.append(("Fails a check", _box(f'fill="{theme.WARNING_SOFT}" stroke="{_AMBER}"')))
    if "free" in classes:
        outline = f'fill="#fff" stroke="{theme.MUTED}" stroke-dasharray="3 2"'
        boxes.append(("In no tier", _box(outline)))
    return [
        _group("Effect", [(SHAPES[shape], _arrow(COLOURS[shape])) for shape in shapes]),
        _group("Edge", marks),
        _group("Direction", list(zip(DIRECTIONS.values(), samples, strict=True))),
        *([_group("Variable", boxes)] if boxes else []),
    ]


def comparison_legend(reference: str) -> list[Component]:
    labels = {"same": "In both", "added": "+ Added", "lost": "− Lost", "reversed": "⇄ Reversed"}
    entries = [(labels[kind], _arrow(COLOURS[kind], dashed=kind == "lost")) for kind in CHANGES]
    return [_group(f"Against {reference}", entries)]


def _group(name: str, entries: list[tuple[str, str]]) -> Component:
    items = [html.Span([_picture(drawing), label]) for label, drawing in entries]
    return html.Div([html.Strong(name), *items], className="result-legend-group")


def _picture(drawing: str) -> Component:
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="28" height="14">{drawing}</svg>'
    return html.Img(src="data:image/svg+xml," + quote(svg), alt="", width=28, height=14)


def _arrow(
    colour: str = theme.MUTED, *, hollow: bool = False, dashed: bool = False, tail: str = ""
) -> str:
    dashes = 'stroke-dasharray="4 3"' if dashed else ""
    line = _LINE.format(colour=colour, dashes=dashes)
    head = _HEAD.format(colour=colour, fill=theme.SURFACE if hollow else colour)
    return line + head + (_TAIL.format(colour=colour, fill=tail) if tail else "")


def _box(paint: str) -> str:
    return f'<rect x="4" y="1" width="22" height="12" rx="3" stroke-width="1.3" {paint}/>'
