"""The Knowledge step's layout."""

from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from nedag_ui.canvas import canvas, nodes_data
from nedag_ui.client import api
from nedag_ui.components import attributes, empty_state, step_url
from nedag_ui.knowledge.style import STYLESHEET
from nedag_ui.knowledge.toolbar import toolbar

_MOST_VARIABLES = 500


def layout(project: dict[str, Any]) -> Component:
    dataset = project["dataset"]
    variables = api().get(f"/datasets/{dataset['id']}/variables") if dataset else []
    if not 0 < len(variables) <= _MOST_VARIABLES:
        return _data_first(project["id"], len(variables))
    titles = {variable["name"]: variable.get("label", "") for variable in variables}
    nodes = [
        {"data": {**data, "kind": variable["kind"], "title": titles[variable["name"]]}}
        for variable, data in zip(variables, nodes_data(list(titles), titles), strict=True)
    ]
    graph = canvas(
        "knowledge-canvas",
        nodes,
        STYLESHEET,
        "Your knowledge as a graph. The Table view edits the same by keyboard.",
        html.P("Drag one variable onto another to draw an edge", className="canvas-hint"),
        boxSelectionEnabled=True,
    )
    sidebar = html.Aside(className="sidebar", **attributes(aria_label="Conflicts and selection"))
    table = html.Div(className="knowledge-table")
    return html.Div(
        [toolbar(), html.Div([graph, table, sidebar], className="workspace")],
        className="knowledge",
        **attributes(
            data_project=project["id"],
            data_dataset=dataset["id"],
            data_preview="on" if project["view"].get("preview", True) else "off",
            data_questions="on" if project["view"].get("questions", True) else "off",
        ),
    )


def _data_first(project_id: str, variables: int) -> Component:
    link = dcc.Link(
        "Go to Data", href=step_url(project_id, "data"), className="text-button primary"
    )
    if variables:
        text = f"The table has {variables:,} variables. Choose at most {_MOST_VARIABLES} of them."
        return empty_state("table", "Too many variables to draw", text, link)
    text = "The variables come from your table. Add one, or choose which of its columns to use."
    return empty_state("table", "No variables yet", text, link)
