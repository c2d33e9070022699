"""Lays out the Results step. assets/results/page.mjs chooses the run that it shows."""

import json

import dash_mantine_components as dmc
from dash import Dash, dcc, html
from dash.development.base_component import Component

from nedag_ui.canvas import canvas, nodes_data
from nedag_ui.client import Json, api
from nedag_ui.components import attributes, empty_state, step_url
from nedag_ui.results import (
    corrections,
    details,
    history,
    ids,
    scene,
    toolbar,
    trust,
    views,
)
from nedag_ui.results.style import STYLESHEET
from nedag_ui.running import progress_card

_TABS = {
    "details": ("Details", details),
    "trust": ("Trust", trust),
    "history": ("History", history),
}


def layout(project: Json) -> Component:
    graph = canvas(
        ids.CANVAS,
        [],
        STYLESHEET,
        "The learned graph. The Table view lists the same edges.",
        html.Div(className="result-find"),
        _no_graph(project),
        autounselectify=True,
    )
    stage = html.Div(
        [
            graph,
            *views.sheet(),
            html.Div(className="result-filtered"),
            html.Div(progress_card(), className="result-overlay"),
        ],
        className="result-stage",
    )
    stores = [dcc.Store(id) for id in ids.STORES]
    return html.Div(
        [
            html.Div([toolbar.toolbar(), stage, scene.legend()], className="result-main"),
            html.Section(
                [details.header(), _tabs()],
                className="result-side",
                **attributes(aria_label="About this run"),
            ),
            *stores,
            corrections.store(),
        ],
        className="results",
        **attributes(data_setup=json.dumps(_setup(project))),
    )


def register(app: Dash) -> None:
    for part in (scene, views, details, trust, history, corrections):
        part.register(app)


def _setup(project: Json) -> Json:
    """What the script needs before any result exists."""
    dataset = project["dataset"]
    variables = api().get(f"/datasets/{dataset['id']}/variables") if dataset else []
    titles = {variable["name"]: variable["label"] for variable in variables}
    return {
        "project": project["id"],
        "variables": nodes_data(list(titles), titles),
        "tiers": project["knowledge"]["tiers"],
        "view": project["view"],
    }


def _tabs() -> Component:
    labels = [dmc.TabsTab(label, value=name) for name, (label, _) in _TABS.items()]
    panels = [
        dmc.TabsPanel(part.panel(), value=name, tabIndex=0) for name, (_, part) in _TABS.items()
    ]
    return dmc.Tabs([dmc.TabsList(labels, grow=True), *panels], id=ids.TABS, value="details")


def _no_graph(project: Json) -> Component:
    """The style sheet shows the one that suits the run's state."""
    if project["dataset"]:
        first = empty_state(
            "play", "No graph yet", "Press Run to learn one. Knowledge is optional."
        )
    else:
        link = dcc.Link("Add a table", step_url(project["id"], "data"), className="text-button")
        first = empty_state("table", "No graph yet", "NEDAG needs a table to learn from.", link)
    states = {
        "none": first,
        "failed": empty_state(
            "circle-alert", "This run failed", "Details says why, and what to do."
        ),
        "cancelled": empty_state(
            "circle-stop", "This run was cancelled", "Earlier runs are under History."
        ),
    }
    return html.Div(
        [html.Div(view, className=f"result-blank when-{state}") for state, view in states.items()]
    )
