"""What the knowledge and result canvases share. assets/canvas/ has their common scripts."""

import hashlib
from collections import Counter
from typing import Any

import dash_cytoscape as cyto
from dash import html
from dash.development.base_component import Component

from nedag import look
from nedag_ui import theme
from nedag_ui.components import action, attributes, icon_button

_TAIL_LENGTH = 16
_MOST_LINES = 3

BASE_STYLESHEET: list[dict[str, Any]] = [
    {
        "selector": "core",
        "style": {
            "active-bg-opacity": 0,
            "selection-box-color": theme.ACCENT,
            "selection-box-border-color": theme.ACCENT,
            "selection-box-opacity": 0.15,
        },
    },
    {
        "selector": "node",
        "style": {
            "shape": "round-rectangle",
            "width": "data(w)",
            "height": "data(h)",
            "label": "data(label)",
            "text-wrap": "wrap",
            "text-valign": "center",
            "line-height": 1.15,
            "font-family": theme.CANVAS_FONT,
            "font-size": look.FONT_SIZE,
            "color": theme.INK,
            "background-color": theme.SURFACE,
            "border-color": theme.STRONG_LINE,
            "border-width": 1.5,
            "overlay-opacity": 0,
        },
    },
    {
        "selector": "edge",
        "style": {
            "curve-style": "bezier",
            "width": 2,
            "line-color": theme.MUTED,
            "target-arrow-color": theme.MUTED,
            "target-arrow-shape": "triangle",
            "target-distance-from-node": 2,
            "overlay-opacity": 0,
        },
    },
    {
        "selector": "node:selected",
        "style": {
            "border-color": theme.ACCENT,
            "border-width": 2.5,
            "background-color": theme.ACCENT_SOFT,
        },
    },
    {
        "selector": "edge:selected",
        "style": {"underlay-color": theme.ACCENT, "underlay-opacity": 0.25, "underlay-padding": 8},
    },
]


def node_id(name: str) -> str:
    """An id that is safe in a selector, whatever the name holds."""
    return "n" + hashlib.sha256(name.encode(errors="replace")).hexdigest()[:12]


def edge_id(source: str, target: str) -> str:
    return f"{node_id(source)}-{node_id(target)}"


def nodes_data(names: list[str], titles: dict[str, str] | None = None) -> list[dict[str, Any]]:
    """Long labels are cut, unless two of them would then look alike."""
    nodes = [node_data(name, (titles or {}).get(name, "")) for name in names]
    uses = Counter(node["label"] for node in nodes)
    return [
        node if uses[node["label"]] == 1 else node_data(node["name"], cut=False) for node in nodes
    ]


def node_data(name: str, title: str = "", cut: bool = True) -> dict[str, Any]:
    """A node's id, its label, and a size that holds the label."""
    lines = look.wrapped(title := title or name)
    if cut and len(lines) > _MOST_LINES:
        # Long names often differ only at their end, so keep that.
        lines[_MOST_LINES - 1 :] = ["…" + " ".join(title.split())[-_TAIL_LENGTH:].lstrip()]
    width, height = look.box_size(lines)
    return {"id": node_id(name), "name": name, "label": "\n".join(lines), "w": width, "h": height}


def canvas(
    id: str,
    elements: list[dict[str, Any]],
    stylesheet: list[dict[str, Any]],
    label: str,
    *overlays: Any,
    **props: Any,
) -> Component:
    """A graph at preset positions, with zoom buttons. `label` is what a screen reader says."""
    graph = cyto.Cytoscape(
        id=id,
        className="canvas-graph",
        elements=elements,
        stylesheet=stylesheet,
        style={"position": "absolute", "inset": 0, "width": "100%", "height": "100%"},
        **{
            "layout": {"name": "preset", "fit": False},
            "autoRefreshLayout": False,
            "minZoom": 0.1,
            "maxZoom": 3,
            **props,
        },
    )
    zoom = html.Div(
        [
            icon_button("minus", "Zoom out", **action("zoom-out")),
            icon_button("plus", "Zoom in", **action("zoom-in")),
            icon_button("maximize", "Fit to the window", **action("zoom-fit")),
        ],
        className="canvas-zoom",
    )
    return html.Div(
        [graph, *overlays, zoom], className="canvas", role="group", **attributes(aria_label=label)
    )
