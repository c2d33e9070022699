"""Small building blocks that give every step the same look."""

import json
import uuid
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

import dash
import dash_ag_grid as dag
import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from nedag.look import counted as counted
from nedag_ui import ids

_LEVEL_ICONS = {
    "info": "info",
    "warning": "triangle-alert",
    "error": "circle-alert",
    "success": "circle-check",
}


def step_url(project_id: str, step: str) -> str:
    return f"/projects/{project_id}/{step}"


def attributes(**named: Any) -> dict[str, Any]:
    """HTML attributes whose names hold a hyphen: `aria_label` gives `aria-label`."""
    return {name.replace("_", "-"): value for name, value in named.items() if value is not None}


def icon(name: str, size: int = 16) -> Component:
    """A Lucide icon in the colour of the text around it."""
    style = {"--icon": f"url(/assets/icons/{name}.svg)", "width": size, "height": size}
    return html.Span(className="icon", style=style, **attributes(aria_hidden="true"))


def button(
    label: str, *, icon_name: str | None = None, variant: str = "default", **props: Any
) -> Component:
    """`variant` is Mantine's: "filled" for a screen's main action, else "default" or "subtle"."""
    left = icon(icon_name) if icon_name else None
    return dmc.Button(label, leftSection=left, variant=variant, **props)


def chooser(
    id: str, label: str, options: Mapping[str, str], value: str | None = None, **props: Any
) -> Component:
    """A searchable choice among the user's own names. `options` has what to show for each."""
    return dmc.Select(
        id=id,
        label=label,
        data=[{"value": name, "label": title} for name, title in options.items()],
        value=value,
        searchable=True,
        nothingFoundMessage="No such name",
        clearButtonProps={"aria-label": f"Clear {label}"},
        **{"allowDeselect": False} | props,
    )


def icon_button(name: str, label: str, **props: Any) -> Component:
    props = {"title": label, "aria-label": label, **props}
    return html.Button(icon(name), className="icon-button", type="button", **props)


def text_button(
    label: str, icon_name: str | None = None, look: str = "", **props: Any
) -> Component:
    """A compact plain button. `look` is "", "primary" or "quiet"."""
    children: list[Any] = [icon(icon_name), label] if icon_name else [label]
    return html.Button(children, className=f"text-button {look}", type="button", **props)


def json_link(label: str, file_name: str, content: Any) -> Component:
    """Saves what the page already holds."""
    address = "data:application/json," + quote(json.dumps(content, indent=2))
    return html.A(
        [icon("download"), label], href=address, download=file_name, className="text-button"
    )


def menu(opener: Component, *items: Any) -> Component:
    """`opener` is an html.Summary. assets/shell/menus.mjs closes the menu again."""
    return html.Details([opener, html.Div(list(items), className="menu-list")], className="menu")


def menu_item(icon_name: str, label: str, **props: Any) -> Component:
    return text_button(label, icon_name, "quiet", **props)


def action(name: str, **data: Any) -> dict[str, Any]:
    """Attributes that send a click to the script that called `onAction(name, ...)`."""
    return attributes(data_action=name, **{f"data_{key}": value for key, value in data.items()})


def notice(message: Any, level: str = "info", *extras: Any) -> Component:
    body = html.Div([html.Div(message), *extras], className="notice-body")
    return html.Div([icon(_LEVEL_ICONS[level]), body], className=f"notice notice-{level}")


def empty_state(icon_name: str, title: str, text: Any, *actions: Any) -> Component:
    return html.Div(
        [
            html.Div(icon(icon_name, 24), className="badge-icon"),
            html.H2(title),
            html.P(text),
            html.Div(list(actions), className="row"),
        ],
        className="empty-state",
    )


def section(title: str, *children: Any, **props: Any) -> Component:
    return html.Section([html.H2(title), *children], className="section", **props)


def grid(id: str, columns: list[dict[str, Any]], rows: list[Any], **options: Any) -> dag.AgGrid:
    """A table that fills its parent. `options` are AG Grid's."""
    return dag.AgGrid(
        id=id,
        columnDefs=columns,
        rowData=rows,
        className="grid",
        style={"height": "100%", "width": "100%"},
        defaultColDef={"cellDataType": False, "suppressMovable": True},
        dashGridOptions={
            "suppressFieldDotNotation": True,
            "animateRows": False,
            "headerHeight": 36,
            "rowHeight": 36,
            **options,
        },
    )


def toast(message: str, level: str = "error") -> None:
    """Show a passing message. Call it inside a callback."""
    dash.set_props(
        ids.TOAST, {"data": {"message": message, "level": level, "key": str(uuid.uuid4())}}
    )
