"""The edges as a heat map, with causes in rows and effects in columns."""

import textwrap
from collections import Counter
from graphlib import TopologicalSorter
from html import unescape

from dash import dcc, html
from dash.development.base_component import Component

from nedag_ui import theme
from nedag_ui.client import Json
from nedag_ui.results import plots
from nedag_ui.results.widgets import hint, titles_of

MATRIX = "result-matrix"

_LARGEST_WITH_NUMBERS = 16
# Zero alone is grey, so that the weakest edge still differs from no edge.
_SHADES = [[0, theme.BACKGROUND], [1e-9, "#cfeaeb"], [0.5, "#4aa6ac"], [1, "#06454a"]]


def edge_matrix(result: Json, edges: list[Json]) -> Component:
    figure = matrix_figure(result, edges)
    graph = dcc.Graph(id=MATRIX, figure=figure, config=plots.CONFIG, className="grow")
    advice = (
        "Causes are in rows and effects in columns. Click a cell for its edge, or why it has none. "
        "Drag to zoom; double-click to go back."
    )
    return html.Div([graph, hint(advice)], className="result-matrix")


def matrix_figure(result: Json, edges: list[Json]) -> Json:
    """Causes come before their effects, so every edge lies above the diagonal."""
    order: TopologicalSorter[str] = TopologicalSorter({node["id"]: () for node in result["nodes"]})
    for edge in result["edges"]:
        order.add(edge["target"], edge["source"])
    names = list(order.static_order())
    strengths = {(edge["source"], edge["target"]): edge["strength"] for edge in edges}
    cells = [[None if a == b else strengths.get((a, b), 0) for b in names] for a in names]
    labels = [plots.plain(name) for name in names]
    titles = titles_of(result)
    gap = 2 if len(names) <= 40 else 0
    heat = {
        "type": "heatmap",
        "x": labels,
        "y": labels,
        "z": cells,
        "zmin": 0,
        "zmax": max((edge["strength"] for edge in result["edges"]), default=1),
        "xgap": gap,
        "ygap": gap,
        "colorscale": _SHADES,
        "colorbar": {"title": {"text": "Strength"}, "thickness": 12, "len": 0.6, "outlinewidth": 0},
        "hoverongaps": False,
        "hovertemplate": "%{y} → %{x}: %{z:.2~f}<extra></extra>",
    }
    if len(names) <= _LARGEST_WITH_NUMBERS:
        text = [[f"{cell:.2f}" if cell else "" for cell in row] for row in cells]
        heat |= {"text": text, "texttemplate": "%{text}", "textfont": {"size": 12}}
    axis = {
        "type": "category",
        "labelalias": dict(zip(labels, _short_labels([titles[n] for n in names]), strict=True)),
        "automargin": True,
        "showgrid": False,
        "ticks": "",
        "tickfont": {"size": 12 if len(names) <= 30 else 10, "color": theme.INK},
    }
    xaxis = axis | {"side": "top"}
    yaxis = axis | {"autorange": "reversed"}
    return {"data": [heat], "layout": plots.layout(xaxis=xaxis, yaxis=yaxis)}


def _short_labels(names: list[str]) -> list[str]:
    """Long names are cut, unless two of them would then look alike."""
    cut = [plots.plain(name, 24) for name in names]
    uses = Counter(cut)
    return [
        label if uses[label] == 1 else "<br>".join(map(plots.plain, textwrap.wrap(name, 26)))
        for name, label in zip(names, cut, strict=True)
    ]


def clicked_pair(click: Json) -> Json:
    point = click["points"][0]
    return {"source": unescape(str(point["y"])), "target": unescape(str(point["x"]))}
