"""The History tab: the project's runs, and the comparison of one with another graph."""

from typing import Any

from dash import Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component

from nedag.look import Titles, counted
from nedag_ui import ids as page_ids
from nedag_ui.client import Json, api
from nedag_ui.components import action, attributes, icon_button, notice, step_url
from nedag_ui.results import ids
from nedag_ui.results.widgets import (
    edge_link,
    hint,
    listing,
    method_name,
    result_of,
    small_button,
    titles_of,
)

_PANEL = "result-history"

_STATES = {"queued": "Waiting", "running": "Running", "failed": "Failed", "cancelled": "Cancelled"}
_CHANGES = {
    "added": "Added: only in this run",
    "lost": "Lost: not in this run",
    "reversed": "Reversed: shown as this run has them",
}


def panel() -> Component:
    return html.Div(id=_PANEL, className="result-panel")


def run_list(runs: list[Json], shown: Json) -> list[Any]:
    comparable = shown["status"] == "succeeded"
    reference = [
        small_button("Compare with a graph file", "result-reference", "upload"),
        hint("An edge list, or a GraphML, SIF, DAGitty, Tetrad or NEDAG file."),
    ]
    return [
        html.Div(reference, className="result-reference") if comparable else None,
        html.Ul([_run(run, shown, comparable) for run in runs], className="result-runs"),
    ]


def comparison_details(comparison: Json, titles: Titles, project_id: str) -> list[Any]:
    def link(pair: list[str]) -> Component:
        undirected = pair in comparison.get("undirected", [])
        label = " – ".join(titles[name] for name in pair) if undirected else None
        return edge_link(pair[0], pair[1], titles, label)

    stop = icon_button("x", "Stop comparing", **action("result-compare"))
    heading = html.H3(f"Against {comparison['reference']}", className="grow")
    counts = [(comparison["shd"], "SHD"), *((len(comparison[k]), k) for k in _CHANGES)]
    same = counted(len(comparison["same"]), "edge is", "edges are")
    return [
        html.Div([heading, stop], className="row result-title"),
        html.Div([html.Div([html.Strong(n), w]) for n, w in counts], className="result-tiles"),
        hint(f"{same} the same. SHD, the structural Hamming distance, counts those that are not."),
        hint(
            [
                "Graphs of different rows differ mostly by chance. To compare groups, ",
                dcc.Link("test what differs between them", step_url(project_id, "groups")),
                ".",
            ]
        ),
        *(notice(item["message"], item["level"]) for item in comparison["notices"]),
        *(
            html.Div([html.H4(label), listing(comparison[kind], link)])
            for kind, label in _CHANGES.items()
            if comparison[kind]
        ),
    ]


def register(app: Dash) -> None:
    @app.callback(
        Output(_PANEL, "children"),
        Input(ids.RUN, "data"),
        Input(ids.COMPARISON, "data"),
        Input(ids.TABS, "value"),
        State(page_ids.PROJECT, "data"),
        prevent_initial_call=True,
    )
    def show(run: Json | None, comparison: Json | None, tab: str, project_id: str) -> Any:
        if tab != "history":
            return None
        if run is None:
            return hint("Every run of this project will be kept here.")
        if comparison and (result := result_of(run)):
            return comparison_details(comparison, titles_of(result), project_id)
        return run_list(api().get("/runs", params={"project_id": project_id}), run)


def _run(run: Json, shown: Json, comparable: bool) -> Component:
    name, current = f"run {run['number']}", run["id"] == shown["id"]
    outcome = _STATES.get(run["status"]) or counted(run["edge_count"], "edge")
    lines = [
        html.Strong(f"{name.capitalize()}: {outcome}"),
        html.Span(
            [method_name(run["settings"]), " · ", html.Time(dateTime=run["created_at"])],
            className="muted small",
        ),
    ]
    parts: list[Component] = [
        html.Button(lines, className="grow", **action("result-open", run=run["id"]))
    ]
    if comparable and not current and run["status"] == "succeeded":
        other = action("result-compare", other=run["id"], number=run["number"])
        parts.append(icon_button("git-compare", f"Compare with {name}", **other))
    delete = action("result-delete", run=run["id"], number=run["number"])
    parts.append(icon_button("trash-2", f"Delete {name}", **delete))
    return html.Li(parts, key=run["id"], **attributes(aria_current="true" if current else None))
