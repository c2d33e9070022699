"""Turns what the user learns from a result into knowledge, and runs again."""

import json

from dash import Dash, Input, State, dcc
from dash.development.base_component import Component

from nedag.look import arrow, counted
from nedag_ui import ids as page_ids
from nedag_ui.client import ApiError, Json, api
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


def edits_for(kind: str, source: str, target: str) -> tuple[list[Json], str]:
    """The API's edits for a correction, and a sentence that confirms it."""
    forth, back = (source, target), (target, source)
    corrections: dict[str, tuple[dict[tuple[str, str], str | None], str]] = {
        "require": ({forth: "required"}, f"{arrow(*forth)} is now required."),
        "release": ({forth: None}, f"{arrow(*forth)} is no longer required."),
        "reverse": ({back: "required"}, f"{arrow(*back)} is now required."),
        "forbid": ({forth: "forbidden"}, f"{arrow(*forth)} is now forbidden."),
        "separate": (
            {forth: "forbidden", back: "forbidden"},
            f"An edge between {source} and {target} is now forbidden either way.",
        ),
    }
    changes, outcome = corrections[kind]
    edits = [
        {"op": "set_edge", "source": start, "target": end, "kind": becomes}
        for (start, end), becomes in changes.items()
    ]
    return edits, outcome


def register(app: Dash) -> None:
    @app.callback(
        Input(_REQUEST, "data"),
        State(ids.RUN, "data"),
        State(page_ids.PROJECT, "data"),
        prevent_initial_call=True,
    )
    def correct(request: Json, run: Json, project_id: str) -> None:
        if request["kind"] == "guess":
            _keep_as_guess(run, project_id)
            return
        if request["kind"] == "fix":
            api().patch(
                f"/datasets/{run['dataset_id']}/reading", json=json.loads(request["reading"])
            )
            outcome = "The change is listed under Data, where you can take it back."
        else:
            edits, outcome = edits_for(request["kind"], request["source"], request["target"])
            _save_unless_conflicting(project_id, edits)
        toast(outcome, "success")
        start_run(project_id, run["settings"])


def _keep_as_guess(run: Json, project_id: str) -> None:
    edges = api().get(f"/runs/{run['id']}/result")["edges"]
    edit = {"op": "set_initial", "edges": [[edge["source"], edge["target"]] for edge in edges]}
    saved = api().post(f"/projects/{project_id}/knowledge/edits", json={"edits": [edit]})
    guesses = counted(len(saved["knowledge"]["initial"]), "guessed edge")
    toast(f"The next run starts from this graph: your knowledge now has {guesses}.", "success")


def _save_unless_conflicting(project_id: str, edits: list[Json]) -> None:
    path = f"/projects/{project_id}/knowledge"
    before = api().get(path)["knowledge"]
    after = api().post(f"{path}/edits", json={"edits": edits})
    if after["conflicts"]:
        api().put(path, json={"revision": after["revision"], "knowledge": before})
        reason = after["conflicts"][0]["message"]
        message = f"Nothing was changed, because your knowledge would be in conflict. {reason}"
        raise ApiError(422, "knowledge_conflict", message)
