"""Turns an address into a page."""

import re
from typing import Any

from dash import Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from nedag_ui import ask, data, groups, header, home, ids, knowledge, results
from nedag_ui.client import ApiError, api
from nedag_ui.components import attributes, empty_state

_STEPS = {
    "data": data.layout,
    "knowledge": knowledge.layout,
    "results": results.layout,
    "ask": ask.layout,
    "groups": groups.layout,
}
_PROJECT_PATH = re.compile(rf"/projects/([\w-]+)(?:/({'|'.join(_STEPS)}))?/?", re.ASCII)


def register(app: Dash) -> None:
    # The next page is built from what the server holds, so let the last edits arrive first.
    app.clientside_callback(
        """async function (path) {
            await Promise.race([nedag.saved(), new Promise((wake) => setTimeout(wake, 5000))]);
            return {path};
        }""",
        Output(ids.ROUTE, "data"),
        Input(ids.LOCATION, "pathname"),
    )

    @app.callback(Output(ids.PAGE, "children"), Input(ids.ROUTE, "data"), prevent_initial_call=True)
    def show_page(route: dict[str, Any]) -> Component:
        try:
            return _page(route["path"])
        except ApiError as error:
            title = "Nothing here" if error.status == 404 else "This page cannot be shown"
            return _dead_end(title, error.message)


def _page(path: str) -> Component:
    session = api().get("/session")
    if path == "/":
        return _frame(path, "NEDAG", header.home_header(session), home.layout(session))
    match = _PROJECT_PATH.fullmatch(path)
    if not match:
        return _dead_end("Nothing here", "There is no page at this address.")
    project = api().get(f"/projects/{match[1]}")
    table = project["dataset"]["id"] if project["dataset"] else ""
    step = match[2] or ("results" if project["run_count"] else "data")
    return _frame(
        path,
        f"{project['name']} · {step.title()} · NEDAG",
        header.project_header(project, "ask" if step == "groups" else step, session),
        _STEPS[step](project),
        html.Span(hidden=True, **attributes(data_shown_project=match[1], data_shown_table=table)),
        dcc.Store(ids.TABLE, data=table),
        dcc.Store(ids.PROJECT, data=project["id"]),
        dcc.Store(ids.KNOWLEDGE_STATUS, data={"conflicts": 0}),
    )


def _frame(path: str, title: str, top: Component, body: Component, *stores: Any) -> Component:
    heading = html.Span(title, className="page-title", hidden=True)
    return html.Div([top, html.Main(body), heading, *stores], className="frame", key=path)


def _dead_end(title: str, message: str) -> Component:
    back = dcc.Link("Go to your projects", href="/", className="text-button primary")
    body = empty_state("compass", title, message, back)
    return _frame("dead-end", f"{title} · NEDAG", header.home_header(None), body)
