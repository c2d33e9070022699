"""The Details tab: the selected edge, pair or variable, or else the run's summary."""

from typing import Any

from dash import Dash, Input, Output, State, html
from dash.development.base_component import Component

from nedag_ui import ids as page_ids
from nedag_ui.client import Json, api
from nedag_ui.results import ids
from nedag_ui.results.edge import absence_details, edge_details
from nedag_ui.results.summary import heading, summary, unfinished
from nedag_ui.results.variable import variable_details
from nedag_ui.results.widgets import result_of

_HEADING = "result-heading"
_DETAILS = "result-details"


def header() -> Component:
    return html.Div(id=_HEADING, className="row result-heading")


def panel() -> Component:
    return html.Div(id=_DETAILS, className="result-panel")


def register(app: Dash) -> None:
    @app.callback(
        Output(_HEADING, "children"),
        Output(_DETAILS, "children"),
        Input(ids.RUN, "data"),
        Input(ids.SELECTION, "data"),
        Input(ids.STABILITY, "data"),
        State(page_ids.PROJECT, "data"),
        prevent_initial_call=True,
    )
    def show(run: Json | None, selection: Json | None, _: Any, project_id: str) -> Any:
        result = result_of(run)
        if run is None or result is None:
            return heading(run), unfinished(run, project_id)
        if details := _selected(run, result, selection or {}):
            return heading(run), details
        outdated = _outdated(run, result["graph"])
        return heading(run), summary(result, project_id, outdated, _changes(run))


def _selected(run: Json, result: Json, selection: Json) -> list[Any] | None:
    path = f"/runs/{run['id']}"
    nodes = {node["id"]: node for node in result["nodes"]}
    if (name := selection.get("variable")) in nodes:
        has_causes = any(edge["target"] == name for edge in result["edges"])
        residuals = api().get(f"{path}/residuals", params=selection) if has_causes else None
        return variable_details(nodes[name], result, residuals)
    pair = selection.get("source"), selection.get("target")
    if not set(pair) <= set(nodes):
        return None
    for edge in result["edges"]:
        if (edge["source"], edge["target"]) == pair:
            curve = api().get(f"{path}/curve", params=selection)
            return edge_details(edge, curve, result)
    return absence_details(api().get(f"{path}/why-absent", params=selection), result)


def _outdated(run: Json, record: Json) -> str | None:
    project = api().get(f"/projects/{run['project_id']}")
    if run["dataset_id"] != (project["dataset"] or {}).get("id"):
        return "The table has been replaced"
    if _statements(record["knowledge"]) != _statements(project["knowledge"]):
        return "Your knowledge has changed"
    # A script's `log` setting becomes part of the run's reading, which then always differs.
    reading = api().get(f"/datasets/{run['dataset_id']}")["reading"]
    if not run["settings"]["log"] and record["reading"] != {"format_version": 1} | reading:
        return "The way the table is read has changed"
    return None


def _statements(knowledge: Json) -> list[Any]:
    """What a body of knowledge says, whatever its order and its tiers' names."""
    kinds = ("required", "forbidden", "initial", "confidence", "undirected", "hidden")
    pairs = [sorted(knowledge.get(kind, [])) for kind in kinds]
    closed = knowledge["no_edges_within_tiers"]
    return [*pairs, [(sorted(t), i in closed) for i, t in enumerate(knowledge["tiers"]) if t]]


def _changes(run: Json) -> Json | None:
    """The comparison with the latest earlier result from the same table."""
    for other in api().get("/runs", params={"project_id": run["project_id"]}):
        comparable = other["status"] == "succeeded" and other["dataset_id"] == run["dataset_id"]
        if comparable and other["number"] < run["number"]:
            changes: Json = api().get(f"/runs/{run['id']}/compare", params={"other": other["id"]})
            return changes | {"id": other["id"], "number": other["number"]}
    return None
