"""The card that follows a run. assets/running/progress.mjs fills it in."""

from dash import html
from dash.development.base_component import Component

from nedag_ui.components import action, attributes, text_button


def progress_card() -> Component:
    return html.Div(
        [
            html.Strong(className="run-stage clipped", role="status"),
            html.Progress(max="1", **attributes(aria_label="Progress of the run")),
            html.Span(className="run-timing muted small"),
            text_button("Cancel", **action("run-cancel")),
        ],
        className="card run-progress",
    )
