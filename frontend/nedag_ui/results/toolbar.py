"""The bar above the graph. assets/results/controls.mjs adds the filter and the arrangement."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from nedag_ui.components import action, attributes, icon, menu, text_button

_VIEWS = {"graph": "waypoints", "table": "table", "matrix": "grid-3x3"}
_DOWNLOADS = {
    "To read and publish": [
        ("html", "Report", ".html"),
        ("docx", "Edge table for Word", ".docx"),
        ("table", "Edge table", ".csv"),
        ("svg", "Vector figure", ".svg"),
        ("png", "Picture", ".png"),
        ("pdf", "Figure for one column", ".pdf"),
        ("pdf", "Figure for two columns", ".pdf"),
    ],
    "For other programs": [
        ("csv", "Edge list", ".csv"),
        ("json", "Full result", ".json"),
        ("graphml", "GraphML", ".graphml"),
        ("cyjs", "Cytoscape", ".cyjs"),
        ("dot", "Graphviz", ".dot"),
        ("dagitty", "DAGitty", ""),
    ],
}
_COLUMNS = {"Figure for one column": 1, "Figure for two columns": 2}


def toolbar() -> Component:
    views = [
        text_button(view.capitalize(), picture, **action("result-view", view=view))
        for view, picture in _VIEWS.items()
    ]
    return html.Div(
        [
            html.Div(views, className="choices", role="group", **attributes(aria_label="View")),
            text_button(
                "End the comparison", "arrow-left", "result-back", **action("result-compare")
            ),
            html.Div(className="row grow result-controls"),
            _downloads(),
        ],
        className="toolbar result-toolbar",
    )


def _downloads() -> Component:
    items: list[Any] = [html.Div(className="result-download-note small")]
    for heading, formats in _DOWNLOADS.items():
        items.append(html.P(heading, className="muted small"))
        items += [
            html.Button(
                [html.Span(label, className="grow"), html.Span(extension, className="muted")],
                className="text-button quiet",
                **action("result-download", format=name, columns=_COLUMNS.get(label)),
            )
            for name, label, extension in formats
        ]
    return menu(html.Summary([icon("download"), "Download"], className="text-button"), *items)
