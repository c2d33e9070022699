"""The home page's layout."""

from datetime import UTC, datetime
from typing import Any

from dash import html
from dash.development.base_component import Component

from nedag_ui.client import api
from nedag_ui.components import action, icon, text_button
from nedag_ui.dropzone import dropzone
from nedag_ui.home.projects import project_list


def layout(session: dict[str, Any]) -> Component:
    welcome = html.Div(
        [
            html.H1("Find out what drives what"),
            html.P(
                "Bring a table of measurements and draw what you already know. "
                "NEDAG learns the rest of the causal graph, and how strong each effect is.",
                className="muted",
            ),
        ],
        className="welcome",
    )
    examples = html.Div(
        [html.H2("Or try an example"), *map(_example, api().get("/examples"))], className="examples"
    )
    heading = html.Div(
        [
            html.H2("Projects", className="grow"),
            text_button("Import a project", "archive-restore", **action("import-project")),
        ],
        className="row",
    )
    projects = project_list(api().get("/projects"), session["accounts"], datetime.now(UTC))
    return html.Div(
        html.Div(
            [
                welcome,
                html.Div([dropzone(session["max_upload_mb"]), examples], className="start"),
                html.Section([heading, projects], className="stack"),
            ],
            className="home",
        ),
        className="scrolls",
    )


def _example(example: dict[str, Any]) -> Component:
    picture = icon("flask-conical" if example["id"] == "simulated" else "dna", 20)
    words = [
        html.Strong(example["title"]),
        html.Span(example["description"], className="muted small"),
    ]
    if example["needs_download"]:
        words.append(html.Small(example["credit"], className="muted"))
    return html.Button(
        [html.Span(picture, className="badge-icon"), html.Span(words, className="example-words")],
        className="example card",
        type="button",
        **action("open-example", example=example["id"]),
    )
