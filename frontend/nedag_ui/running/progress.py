"""The card that follows a run. assets/running/progress.mjs fills it in."""

from dash import html
from dash.development.base_component import Component

from nedag_ui.components import action, attributes


def progress_card() -> Component:
    words = html.Div(
        [
            html.Strong(className="run-stage", role="status"),
            html.Div(className="run-timing muted small"),
        ],
        className="grow",
    )
    cancel = html.Button("Cancel", className="text-button", **action("run-cancel"))
    return html.Div(
        [
            html.Div([words, cancel], className="row"),
            html.Progress(max="1", **attributes(aria_label="Progress of the run")),
        ],
        className="card run-progress",
    )
