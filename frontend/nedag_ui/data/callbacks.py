"""Keeps the Data step in step with the reading, and runs its dialogs."""

from typing import Any

from dash import ALL, Dash, Input, Output, State, ctx, no_update

from nedag_ui import ids as shared
from nedag_ui.client import ApiError, api
from nedag_ui.components import notice
from nedag_ui.data import grids, ids
from nedag_ui.data.dialogs import DIALOGS, Unusable, Values
from nedag_ui.data.sidebar import sidebar
from nedag_ui.data.view import facts

_CHOOSERS = {"type": ids.CHOOSER, "name": ALL, "built_for": ALL}
_FIELDS = [
    State({"type": ids.FIELD, "name": ALL}, "value"),
    State({"type": ids.SWITCH, "name": ALL}, "checked"),
    State(_CHOOSERS, "value"),
]


def register(app: Dash) -> None:
    _register_tables(app)
    _register_dialogs(app)


def _register_tables(app: Dash) -> None:
    # Dash drops the outputs of a call that a later one has overtaken, but not its `set_props`.
    # The grids cannot be outputs, since an unreadable file has none. So all goes through a store.
    @app.callback(
        Output(ids.UPDATES, "data"),
        Input(ids.CHANGED, "data"),
        State(ids.DATASET, "data"),
        State(ids.READABLE, "data"),
        State(shared.LOCATION, "pathname"),
        prevent_initial_call=True,
    )
    def show_reading(stamp: Any, dataset_id: str, was_readable: bool, path: str) -> dict[str, Any]:
        dataset = api().get(f"/datasets/{dataset_id}")
        if dataset["problem"] or not was_readable:
            return {shared.ROUTE: {"data": {"path": path, "at": stamp}}}
        return {
            ids.FACTS: {"children": facts(dataset)},
            ids.SIDEBAR: {"children": sidebar(dataset)},
            ids.COLUMNS: {"rowData": grids.column_rows(dataset, stamp)},
            ids.PREVIEW: {
                "columnDefs": grids.preview_columns(dataset),
                "rowData": grids.preview_rows(dataset),
            },
        }

    app.clientside_callback(
        """function (updates) {
            for (const [id, props] of Object.entries(updates)) dash_clientside.set_props(id, props);
        }""",
        Input(ids.UPDATES, "data"),
        prevent_initial_call=True,
    )

    app.clientside_callback(
        f"""function (text) {{
            dash_ag_grid.getApiAsync("{ids.COLUMNS}")
                .then((grid) => grid.setGridOption("quickFilterText", text));
        }}""",
        Input(ids.SEARCH, "value"),
        prevent_initial_call=True,
    )


def _register_dialogs(app: Dash) -> None:
    opened = [State(ids.OPEN, "data"), State(ids.DATASET, "data")]

    @app.callback(
        Output(ids.DIALOG, "opened"),
        Output(ids.DIALOG, "title"),
        Output(ids.FORM, "children"),
        Output(ids.PROBLEM, "children"),
        Input(ids.OPEN, "data"),
        State(ids.DATASET, "data"),
        prevent_initial_call=True,
    )
    def open_dialog(which: dict[str, Any], dataset_id: str) -> tuple[Any, ...]:
        dialog = DIALOGS[which["dialog"]]
        form = dialog.form(api().get(f"/datasets/{dataset_id}"), which)
        return True, which.get("column", dialog.title), form, None

    @app.callback(
        Output(ids.FORM, "children", allow_duplicate=True),
        Input(_CHOOSERS, "value"),
        *opened,
        prevent_initial_call=True,
    )
    def follow_choice(chosen: list[str | None], which: dict[str, Any], dataset_id: str) -> Any:
        # Dash also calls this when a chooser appears, which must not empty the form round it.
        if not ctx.triggered_id or ctx.triggered_id["built_for"] == (chosen[0] or ""):
            return no_update
        dataset = api().get(f"/datasets/{dataset_id}")
        return DIALOGS[which["dialog"]].form(dataset, _named(ctx.inputs_list))

    @app.callback(
        Output(ids.DIALOG, "opened", allow_duplicate=True),
        Output(ids.PROBLEM, "children", allow_duplicate=True),
        Output(ids.CHANGED, "data"),
        Input(ids.APPLY, "n_clicks"),
        *opened,
        *_FIELDS,
        running=[(Output(ids.APPLY, "loading"), True, False)],
        prevent_initial_call=True,
    )
    def apply(clicks: int, which: dict[str, Any], dataset_id: str, *_: Any) -> tuple[Any, ...]:
        values = which | _named(ctx.states_list[len(opened) :])
        try:
            patch = DIALOGS[which["dialog"]].patch(api().get(f"/datasets/{dataset_id}"), values)
            api().patch(f"/datasets/{dataset_id}/reading?if_current=true", json=patch)
        except (ApiError, Unusable) as error:
            return no_update, notice(str(error), "error"), no_update
        return False, None, [which["at"], clicks]

    app.clientside_callback(
        "() => false",
        Output(ids.DIALOG, "opened", allow_duplicate=True),
        Input(ids.CANCEL, "n_clicks"),
        prevent_initial_call=True,
    )


def _named(groups: list[list[dict[str, Any]]]) -> Values:
    return {field["id"]["name"]: field.get("value") for group in groups for field in group}
