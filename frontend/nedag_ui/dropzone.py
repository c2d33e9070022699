"""Where a table is dropped. assets/shell/upload.mjs sends it straight to the API."""

from dash import html
from dash.development.base_component import Component

from nedag_ui.components import action, attributes, icon, text_button


def dropzone(most_megabytes: float, project_id: str | None = None) -> Component:
    """The table starts a new project, unless `project_id` names one."""
    return html.Div(
        [
            html.Div(icon("upload", 24), className="badge-icon"),
            html.H2("Drop a table here"),
            html.P(
                f"CSV, TSV, text or Excel, up to {most_megabytes:g} MB. "
                "One row for each sample, one column for each variable.",
                className="muted",
            ),
            text_button("Choose a file", look="primary", **action("choose-table")),
        ],
        className="dropzone",
        **attributes(data_takes_table=project_id or ""),
    )
