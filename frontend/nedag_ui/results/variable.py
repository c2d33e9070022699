"""What the side panel says about one variable."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from nedag.look import SHAPES, Titles, number, percent, with_unit
from nedag_ui.client import Json
from nedag_ui.components import notice
from nedag_ui.results.plots import residual_plot
from nedag_ui.results.widgets import (
    edge_link,
    facts,
    hint,
    listing,
    small_button,
    spread,
    title,
    titles_of,
)

_SCALES = {"log": "Logarithm", "log1p": "Logarithm of 1 + value"}


def variable_details(node: Json, result: Json, residuals: Json | None) -> list[Any]:
    """`residuals` is None for a variable without causes."""
    name, edges, titles = node["id"], result["edges"], titles_of(result)
    shifts = [s["message"] for s in result["graph"].get("shifts", []) if s["variable"] == name]
    explained = f"{percent(node['r2'])} of its variance"
    return [
        title(with_unit(titles[name], node.get("unit"))),
        *(notice(warning, "warning") for warning in node.get("warnings", [])),
        facts(
            [
                ("Explained", explained if residuals else "Nothing, as it has no causes here"),
                ("On unseen rows", percent(node["r2_held_out"]) if residuals else None),
                ("Scale", _SCALES.get(node.get("transform", ""))),
            ]
        ),
        _neighbours(
            "Causes (parents)", [e for e in edges if e["target"] == name], "source", titles
        ),
        hint("They act together: the effect of one depends on the others.")
        if node["parents_interact"]
        else None,
        _neighbours(
            "Effects (children)", [e for e in edges if e["source"] == name], "target", titles
        ),
        html.Div([html.H4("Shifts"), listing(shifts, str)]) if shifts else None,
        html.Div(small_button("Show only its neighbours", "result-focus", "focus", variable=name)),
        _residuals(residuals) if residuals else None,
    ]


def _neighbours(heading: str, edges: list[Json], end: str, titles: Titles) -> Component:
    def row(edge: Json) -> Component:
        link = edge_link(edge["source"], edge["target"], titles, titles[edge[end]])
        return spread(link, f"{SHAPES[edge['shape']]}, {number(edge['strength'], 2)}")

    strongest_first = sorted(edges, key=lambda edge: -edge["strength"])
    return html.Div([html.H4(heading), listing(strongest_first, row) if edges else hint("None")])


def _residuals(residuals: Json) -> Component:
    advice = "A good fit leaves an even cloud around the dotted line, with no bend or funnel."
    return html.Div([html.H4("What is left unexplained"), residual_plot(residuals), hint(advice)])
