"""How the canvas draws a result, and the legend that explains it."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from dash import html
from dash.development.base_component import Component

from nedag import look
from nedag.look.palette import AMBER, HIDDEN
from nedag_ui import theme
from nedag_ui.canvas import BASE_STYLESHEET

# What a comparison draws for each kind of edge: its mark, its name and its colour.
CHANGES = {
    "same": ("", "In both", theme.STRONG_LINE),
    "added": ("+", "Added", "#1d7a46"),
    "lost": ("−", "Lost", theme.DANGER),
    "reversed": ("⇄", "Reversed", "#b06a00"),
}

_RULES: dict[str, dict[str, Any]] = {
    "node.free": {"border-style": "dashed"},
    "node.doubtful": {"border-color": AMBER, "background-color": theme.WARNING_SOFT},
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
        "line-opacity": "data(opacity)",
        "target-arrow-color": "data(colour)",
        "source-arrow-color": "data(colour)",
        "label": "data(mark)",
        "color": theme.INK,
        "font-family": theme.CANVAS_FONT,
        "font-size": 13,
        "min-zoomed-font-size": 6,
        "font-weight": "bold",
        "text-background-color": theme.SURFACE,
        "text-background-opacity": 0.9,
        "text-background-padding": 1,
        "text-background-shape": "round-rectangle",
        "text-events": "yes",
    },
    "edge.knowledge, edge.leaning, edge.undetermined": {
        "target-arrow-fill": "hollow",
        "target-arrow-width": 1.8,
    },
    "edge.lost": {"line-style": "dashed"},
    **{
        f"edge.{standing}": {"line-style": "dashed", "line-dash-pattern": dashes}
        for standing, dashes in look.DASHES.items()
    },
    "edge.required, edge.initial": {"source-arrow-shape": "square", "source-distance-from-node": 4},
    "edge.initial": {
        "source-arrow-fill": "hollow",
        "source-arrow-width": 1.8,
    },
    "edge.hidden": {
        "line-style": "dashed",
        "line-dash-pattern": (3, 4),
        "source-arrow-shape": "triangle",
        "events": "no",
    },
    "edge.candidate": {
        "line-style": "dotted",
        "line-opacity": 0.8,
        "target-arrow-shape": "none",
        "color": theme.MUTED,
        "font-size": 11,
        "font-weight": "normal",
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

_LINE = '<path d="M1 7H19" stroke="{colour}" stroke-width="2.5" stroke-dasharray="{dashes}"/>'
_HEAD = '<path d="M19 2.5L27 7L19 11.5Z" fill="{fill}" stroke="{colour}" stroke-width="1.3"/>'
_TAIL = (
    '<rect x="1" y="3" width="8" height="8" fill="{fill}" stroke="{colour}" stroke-width="1.3"/>'
)


def result_legend(edges: list[dict[str, Any]], classes: set[str]) -> list[Component]:
    """`classes` are those of the nodes and hidden causes; a rare mark is listed only if drawn."""
    unused = {"categorical", "leaning"} - {
        value
        for edge in edges
        for value in (edge["shape"], look.standing(edge["direction"], edge.get("leaning")))
    }
    shapes = [
        (f"{word} {look.SIGNS[shape]}", _arrow(look.COLOURS[shape]))
        for shape, word in look.SHAPES.items()
        if shape not in unused
    ]
    directions = [
        (word, _arrow(hollow=standing != "data", dashes=look.DASHES.get(standing, ())))
        for standing, word in look.DIRECTIONS.items()
        if standing not in unused
    ]
    tails = {"required": theme.MUTED, "initial": theme.SURFACE}
    marks = [(look.ORIGINS[origin], _arrow(tail=fill)) for origin, fill in tails.items()]
    if "hidden" in classes:
        head = f'<path d="M9 2.5L1 7L9 11.5Z" fill="{HIDDEN}"/>'
        marks.append(("Hidden common cause", _arrow(HIDDEN, dashes=(3, 3)) + head))
    cap = look.WidthScale(edge["strength"] for edge in edges).cap
    faint = any(look.opacity(edge.get("link_chance")) < 1 for edge in edges)
    remarks = [remark for remark in (faint and look.edges.FAINT, cap) if remark]
    boxes = []
    if "doubtful" in classes:
        boxes.append(("Fails a check", _box(f'fill="{theme.WARNING_SOFT}" stroke="{AMBER}"')))
    if "free" in classes:
        outline = f'fill="#fff" stroke="{theme.MUTED}" stroke-dasharray="3 2"'
        boxes.append(("In no tier", _box(outline)))
    return [
        _group("Effect", shapes),
        _group("Edge", marks),
        _group("Direction", directions),
        *([_group("Variable", boxes)] if boxes else []),
        *(html.Span(remark, className="muted") for remark in remarks),
    ]


def comparison_legend(reference: str) -> list[Component]:
    """The key to a comparison with the graph called `reference`."""
    entries = [
        (f"{mark} {word}", _arrow(colour, dashes=(6, 3) if kind == "lost" else ()))
        for kind, (mark, word, colour) in CHANGES.items()
    ]
    return [_group(f"Against {reference}", entries)]


def _group(name: str, entries: list[tuple[str, str]]) -> Component:
    items = [html.Span([_picture(drawing), label]) for label, drawing in entries]
    return html.Div([html.Strong(name), *items], className="result-legend-group")


def _picture(drawing: str) -> Component:
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="28" height="14">{drawing}</svg>'
    return html.Img(src="data:image/svg+xml," + quote(svg), alt="", width=28, height=14)


def _arrow(
    colour: str = theme.MUTED, *, hollow: bool = False, dashes: Sequence[int] = (), tail: str = ""
) -> str:
    line = _LINE.format(colour=colour, dashes=" ".join(str(0.6 * each) for each in dashes))
    head = _HEAD.format(colour=colour, fill=theme.SURFACE if hollow else colour)
    return line + head + (_TAIL.format(colour=colour, fill=tail) if tail else "")


def _box(paint: str) -> str:
    return f'<rect x="4" y="1" width="22" height="12" rx="3" stroke-width="1.3" {paint}/>'
