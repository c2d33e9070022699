"""The Data step's layout."""

from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from nedag_ui.client import api
from nedag_ui.components import (
    action,
    attributes,
    button,
    counted,
    empty_state,
    grid,
    icon,
    step_url,
    text_button,
)
from nedag_ui.data import grids, ids
from nedag_ui.data.sidebar import fix_buttons, sidebar
from nedag_ui.dropzone import dropzone


def layout(project: dict[str, Any]) -> Component:
    if not project["dataset"]:
        zone = dropzone(api().get("/session")["max_upload_mb"], project["id"])
        return html.Div(zone, className="no-table")
    dataset = api().get(f"/datasets/{project['dataset']['id']}")
    checks = html.Aside(
        sidebar(dataset),
        id=ids.SIDEBAR,
        className="sidebar",
        tabIndex=0,
        **attributes(aria_label="Checks and changes"),
    )
    body = _unreadable(dataset["problem"]) if dataset["problem"] else _tables(dataset)
    return html.Div(
        [
            _toolbar(project["id"], dataset),
            html.Div([body, checks], className="workspace"),
            _dialog(),
            dcc.Store(ids.DATASET, data=dataset["id"]),
            dcc.Store(ids.READABLE, data=not dataset["problem"]),
            dcc.Store(ids.CHANGED),
            dcc.Store(ids.OPEN),
            dcc.Store(ids.UPDATES),
        ],
        className="data",
        **attributes(
            data_dataset=dataset["id"],
            data_takes_table=project["id"],
            data_replaces=dataset["name"],
        ),
    )


def facts(dataset: dict[str, Any]) -> str:
    if dataset["problem"]:
        return "Not read yet"
    rows, columns = counted(dataset["rows"], "row"), len(dataset["columns"])
    if dataset["rows"] != dataset["rows_read"]:
        rows += f" from {dataset['rows_read']:,}"
    variables = counted(dataset["variables"], "variable")
    if dataset["variables"] != columns:
        variables += f" from {counted(columns, 'column')}"
    return f"{rows} · {variables}"


def _opens(dialog: str, label: str, icon_name: str, look: str = "quiet") -> Component:
    return text_button(label, icon_name, look, **action("data-dialog", dialog=dialog))


def _toolbar(project_id: str, dataset: dict[str, Any]) -> Component:
    file = html.Div(
        [
            html.Strong(dataset["name"], className="clipped", title=dataset["name"]),
            html.Span(facts(dataset), id=ids.FACTS, className="muted small clipped"),
        ],
        className="file-facts grow",
    )
    reading = _opens("reading", "Reading options", "sliders-horizontal")
    replace = text_button("Replace file", "upload", "quiet", **action("choose-table"))
    if dataset["problem"]:
        return html.Div([file, reading, replace], className="toolbar")
    onward = dcc.Link(
        ["Next: Knowledge", icon("arrow-right")],
        href=step_url(project_id, "knowledge"),
        className="text-button",
    )
    tools = [
        _opens("filter", "Filter rows", "funnel"),
        _opens("design", "Study design", "users"),
        _opens("experiments", "Experiments", "flask-conical"),
    ]
    return html.Div([file, reading, *tools, replace, onward], className="toolbar")


def _tables(dataset: dict[str, Any]) -> Component:
    search = dmc.TextInput(
        id=ids.SEARCH,
        placeholder="Find a column",
        size="xs",
        w=200,
        **attributes(aria_label="Find a column"),
    )
    columns = grid(
        ids.COLUMNS,
        grids.COLUMN_LIST,
        grids.column_rows(dataset),
        getRowId={"function": "'column ' + params.data.name"},
        suppressCellFocus=True,
        rowClassRules={"left-out": "!params.data.use.chosen"},
        tooltipShowDelay=400,
    )
    preview = grid(
        ids.PREVIEW,
        grids.preview_columns(dataset),
        grids.preview_rows(dataset),
        rowHeight=28,
        headerHeight=32,
        tooltipShowDelay=400,
    )
    tools = [
        _opens("columns", "Choose columns", "columns-3"),
        _opens("every-column", "Logs and limits", "chart-spline"),
    ]
    note = html.Span("The first rows, as they were understood", className="muted small")
    return html.Div(
        [
            html.Div([html.H2("Columns", className="grow"), *tools, search], className="row"),
            html.Div(columns),
            html.Div([html.H2("Preview"), note], className="row"),
            html.Div(preview),
        ],
        className="data-tables",
        style={"--columns": len(dataset["columns"])},
    )


def _unreadable(problem: dict[str, Any]) -> Component:
    return empty_state(
        "file-exclamation-point",
        "This file could not be read",
        problem["message"],
        *fix_buttons(problem["details"].get("fixes", [])),
        _opens("reading", "Reading options", "sliders-horizontal", ""),
        text_button("Choose another file", "upload", **action("choose-table")),
    )


def _dialog() -> Component:
    buttons = [button("Cancel", id=ids.CANCEL), button("Apply", id=ids.APPLY, variant="filled")]
    content = [
        html.Div(id=ids.FORM, className="stack"),
        html.Div(id=ids.PROBLEM, role="alert"),
        html.Div(buttons, className="dialog-buttons"),
    ]
    return dmc.Modal(
        html.Div(content, className="stack"), id=ids.DIALOG, size=620, closeOnClickOutside=False
    )
