"""The bar at the top of every page."""

from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from nedag_ui import running
from nedag_ui.components import action, attributes, icon, icon_button, menu, menu_item, step_url

_STEPS = ("data", "knowledge", "results", "ask")


def home_header(session: dict[str, Any] | None) -> Component:
    docs = html.A("API for scripts", href="/api/v1/docs", className="text-button quiet")
    right = html.Div([docs, _account(session)], className="header-right")
    return html.Header(
        [html.Div(_logo(), className="header-left"), html.Div(), right], className="header"
    )


def project_header(project: dict[str, Any], step: str, session: dict[str, Any]) -> Component:
    name = project["name"]
    left = [
        _logo(),
        html.Span("/", className="muted", **attributes(aria_hidden="true")),
        html.H1(name, className="project-name clipped", title=name),
        icon_button("pencil", "Rename the project", **action("rename", project=project["id"])),
        icon_button("users", "Share", **action("share", project=project["id"]))
        if session["user"] and session["user"] == project["owner"]
        else None,
        html.Span(className="save-state", role="status"),
    ]
    right = [running.run_controls(project), _account(session)]
    return html.Header(
        [
            html.Div(left, className="header-left"),
            html.Nav(
                [_step_link(project["id"], each, each == step) for each in _STEPS],
                className="steps",
                **attributes(aria_label="Steps"),
            ),
            html.Div(right, className="header-right"),
        ],
        className="header",
    )


def _logo() -> Component:
    mark = html.Img(src="/assets/logo.svg", alt="", width=28, height=28)
    return dcc.Link([mark, "NEDAG"], href="/", className="logo", title="All projects")


def _step_link(project_id: str, step: str, current: bool) -> Component:
    number = html.Span(
        _STEPS.index(step) + 1, className="step-number", **attributes(aria_hidden="true")
    )
    label = html.Span(step.title(), **attributes(aria_current="step" if current else None))
    return dcc.Link(
        [number, label],
        href=step_url(project_id, step),
        className="step current" if current else "step",
    )


def _account(session: dict[str, Any] | None) -> Component | None:
    if not session or not session["user"]:
        return None
    items = [
        ("key-round", "API tokens", "tokens"),
        ("lock", "Change password", "change-password"),
        ("log-out", "Sign out", "sign-out"),
    ]
    return menu(
        html.Summary(icon("circle-user-round", 22), className="icon-button", title="Account"),
        html.P(f"Signed in as {session['user']}", className="muted small"),
        *(menu_item(name, label, **action(does)) for name, label, does in items),
    )
