"""The buttons above the knowledge canvas."""

from dash import html
from dash.development.base_component import Component

from nedag_ui.components import action, attributes, icon, icon_button, menu, menu_item, text_button

_KINDS = {
    "required": ("Required", "The edge must be in the graph (R)"),
    "initial": ("Initial guess", "The edge is likely, but the data may overrule it (I)"),
    "forbidden": ("Forbidden", "The edge must not be in the graph (F)"),
    "none": ("No edge either way", "Neither variable acts directly on the other (N)"),
    "hidden": ("Hidden cause", "Something unmeasured acts on both variables (H)"),
}
_VIEWS = [("canvas", "Canvas", "waypoints", True), ("table", "Table", "table", False)]


def toolbar() -> Component:
    views = [
        _choice(_labelled(picture, name), first, title=name, **action("knowledge-view", view=view))
        for view, name, picture, first in _VIEWS
    ]
    kinds = [
        _choice(
            [html.Span(className=f"swatch {kind}"), label],
            kind == "required",
            title=meaning,
            **action("edge-kind", kind=kind),
        )
        for kind, (label, meaning) in _KINDS.items()
    ]
    export = menu(
        html.Summary(
            _labelled("download", "Export"), title="Export", className="text-button quiet"
        ),
        menu_item("braces", "NEDAG knowledge (JSON)", **action("export-knowledge", format="json")),
        menu_item("file-text", "Tetrad knowledge", **action("export-knowledge", format="tetrad")),
        menu_item("file-text", "DAGitty model", **action("export-knowledge", format="dagitty")),
    )
    return html.Div(
        [
            _choices("View", views),
            html.Span(className="toolbar-gap"),
            html.Div(_choices("Kind of edge to draw", kinds), className="canvas-only"),
            text_button("Add tier", "rows-3", **action("add-tier")),
            html.Span(className="toolbar-gap"),
            icon_button("undo-2", "Undo", title="Undo (Ctrl+Z)", **action("undo")),
            icon_button("redo-2", "Redo", title="Redo (Ctrl+Shift+Z)", **action("redo")),
            icon_button("history", "Changes of knowledge", **action("knowledge-history")),
            icon_button("layout-grid", "Tidy the layout", **action("tidy")),
            html.Div(className="knowledge-search"),
            text_button("Import", "upload", "quiet", **action("import-knowledge")),
            export,
        ],
        className="toolbar wrap",
    )


def _labelled(picture: str, label: str) -> list[Component | str]:
    return [icon(picture), html.Span(label, className="optional-label")]


def _choices(label: str, buttons: list[Component]) -> Component:
    return html.Div(buttons, className="choices", role="group", **attributes(aria_label=label))


def _choice(children: list[Component | str], pressed: bool, **props: str) -> Component:
    state = attributes(aria_pressed=str(pressed).lower(), **props)
    return html.Button(children, className="text-button", type="button", **state)
