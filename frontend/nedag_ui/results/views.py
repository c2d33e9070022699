"""Shows the table or the matrix in place of the graph, and passes their clicks on."""

from typing import Any

from dash import Dash, Input, Output, State, dcc, html, set_props
from dash.development.base_component import Component

from nedag_ui.client import Json
from nedag_ui.results import ids
from nedag_ui.results.matrix import MATRIX, clicked_pair, edge_matrix
from nedag_ui.results.table import TABLE, edge_table
from nedag_ui.results.widgets import draws_of, result_of, titles_of

_PLACE = "result-sheet-place"
_CELL = "result-cell"


def sheet() -> list[Component]:
    return [html.Div(id=_PLACE, className="result-sheet"), dcc.Store(_CELL)]


def register(app: Dash) -> None:
    @app.callback(
        Output(_PLACE, "children"),
        Input(ids.SHEET, "data"),
        Input(ids.STABILITY, "data"),
        State(ids.RUN, "data"),
        prevent_initial_call=True,
    )
    def show(wanted: Json | None, _: Any, run: Json | None) -> Any:
        if wanted is None or (result := result_of(run)) is None:
            return None
        shown = {tuple(pair) for pair in wanted["edges"]}
        edges = [edge for edge in result["edges"] if (edge["source"], edge["target"]) in shown]
        if wanted["view"] == "table":
            return edge_table(edges, draws_of(result), titles_of(result))
        return edge_matrix(result, edges)

    @app.callback(Input(MATRIX, "clickData"), prevent_initial_call=True)
    def pick(click: Json | None) -> None:
        if click:
            set_props(_CELL, {"data": clicked_pair(click)})

    app.clientside_callback(
        "function (pair) { nedag.results.select(pair); }",
        Input(_CELL, "data"),
        prevent_initial_call=True,
    )
    app.clientside_callback(
        "function (rows) { if (rows?.length) nedag.results.select(rows[0]); }",
        Input(TABLE, "selectedRows"),
        prevent_initial_call=True,
    )
    # A click on the row that is already selected changes no selection.
    app.clientside_callback(
        "function (cell) { if (cell) nedag.results.select(JSON.parse(cell.rowId)); }",
        Input(TABLE, "cellClicked"),
        prevent_initial_call=True,
    )
