"""Turns what the user learns from a result into knowledge, and runs again."""

import json

from dash import Dash, Input, State, dcc, set_props
from dash.development.base_component import Component

from nedag_ui import ids as page_ids
from nedag_ui.client import Json, api
from nedag_ui.components import toast
from nedag_ui.results import ids
from nedag_ui.results.widgets import small_button
from nedag_ui.running import start_run

_REQUEST = "result-correction"

_BUTTONS = {
    "require": ("Require", "lock"),
    "release": ("Stop requiring", "lock-open"),
    "reverse": ("Reverse", "arrow-left-right"),
    "forbid": ("Forbid this way", "ban"),
    "separate": ("No edge either way", "unlink"),
}


def store() -> Component:
    return dcc.Store(_REQUEST)


def correction_button(kind: str, source: str, target: str, label: str | None = None) -> Component:
    usual, icon_name = _BUTTONS[kind]
    return small_button(
        label or usual,
        "result-correct",
        None if label else icon_name,
        kind=kind,
        source=source,
        target=target,
    )


def edits_for(kind: str, source: str, target: str) -> list[Json]:
    """The API's edits for a correction."""
    forth, back = (source, target), (target, source)
    corrections: dict[str, dict[tuple[str, str], str | None]] = {
        "require": {forth: "required"},
        "release": {forth: None},
        "reverse": {back: "required"},
        "forbid": {forth: "forbidden"},
        "separate": {forth: "forbidden", back: "forbidden"},
    }
    return [
        {"op": "set_edge", "source": start, "target": end, "kind": becomes}
        for (start, end), becomes in corrections[kind].items()
    ]


def register(app: Dash) -> None:
    @app.callback(
        Input(_REQUEST, "data"),
        State(ids.RUN, "data"),
        State(page_ids.PROJECT, "data"),
        prevent_initial_call=True,
    )
    def correct(request: Json, run: Json, project_id: str) -> None:
        if request["kind"] == "guess":
            edges = api().get(f"/runs/{run['id']}/result")["edges"]
            guesses = {"initial": [[edge["source"], edge["target"]] for edge in edges]}
            _change(project_id, [{"op": "include", "knowledge": guesses}])
            return
        if request["kind"] == "fix":
            reading = json.loads(request["reading"])
            api().patch(f"/datasets/{run['dataset_id']}/reading", json=reading)
            toast("The change is listed under Data, where you can take it back.", "success")
        else:
            edits = edits_for(request["kind"], request["source"], request["target"])
            _change(project_id, edits, refuse_conflicts=True)
        start_run(project_id, run["settings"])


def _change(project_id: str, edits: list[Json], refuse_conflicts: bool = False) -> None:
    body = {"edits": edits, "refuse_conflicts": refuse_conflicts}
    change = api().post(f"/projects/{project_id}/knowledge/edits", json=body)["change"]
    set_props(page_ids.TOAST, {"data": {"project": project_id, "change": change}})
