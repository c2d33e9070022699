"""The bar above the graph. assets/results/controls.mjs adds the filter and the arrangement."""

from dash import html
from dash.development.base_component import Component

from nedag_ui.components import action, attributes, icon, menu, text_button

_VIEWS = {"graph": "waypoints", "table": "table", "matrix": "grid-3x3"}
# A format, what the menu calls it, and its extension.
_USUAL = [
    ("html", "Report", ".html"),
    ("pdf", "Figure for a paper", ".pdf"),
    ("png", "Picture", ".png"),
    ("docx", "Edge table for Word", ".docx"),
    ("csv", "Edge list", ".csv"),
]
_OTHER = [
    ("pdf", "Figure for one column", ".pdf"),
    ("svg", "Vector figure", ".svg"),
    ("table", "Edge table", ".csv"),
    ("json", "Full result", ".json"),
    ("graphml", "GraphML", ".graphml"),
    ("cyjs", "Cytoscape", ".cyjs"),
    ("dot", "Graphviz", ".dot"),
    ("dagitty", "DAGitty", ""),
]
_COLUMNS = {"Figure for one column": 1, "Figure for a paper": 2}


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
    def item(format: str, label: str, extension: str) -> Component:
        return html.Button(
            [html.Span(label, className="grow"), html.Span(extension, className="muted")],
            className="text-button quiet",
            **action("result-download", format=format, columns=_COLUMNS.get(label)),
        )

    others = [html.Summary("Other formats"), *(item(*own) for own in _OTHER)]
    return menu(
        html.Summary([icon("download"), "Download"], className="text-button"),
        html.Div(className="result-download-note small"),
        *(item(*own) for own in _USUAL),
        html.Details(others, className="advanced result-formats"),
    )
