"""The What if tab: set one variable and see what the fitted curves predict downstream."""

from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component

from nedag.look import number, read_number, signed
from nedag_ui.client import ApiError, Json, api
from nedag_ui.components import button, icon, notice
from nedag_ui.results import ids
from nedag_ui.results.widgets import chooser, hint, listing, spread

_PANEL = "result-what-if"
_RANGES = "what-if-ranges"
_VARIABLE = "what-if-variable"
_FORM = "what-if-form"
_VALUE = "what-if-value"
_ASK = "what-if-ask"
_ANSWER = "what-if-answer"


def panel() -> Component:
    return html.Div(id=_PANEL, className="result-panel")


def value_form(allowed: Json) -> list[Any]:
    """`allowed` is the API's range of one variable."""
    ask = button("Predict", id=_ASK, variant="light")
    if allowed["levels"]:
        field = chooser(_VALUE, "To", allowed["levels"], className="grow")
    else:
        low, high, mean = (number(allowed[key]) for key in ("low", "high", "mean"))
        field = dmc.TextInput(
            id=_VALUE,
            label="To",
            description=f"Seen from {low} to {high}; {allowed['measure']} {mean}",
            value="",
            className="grow",
        )
    answer = html.Div(id=_ANSWER, className="stack small", role="status")
    # The key makes a new field, which would otherwise keep the last variable's number.
    return [html.Div([field, ask], className="row result-form", key=allowed["variable"]), answer]


def prediction(answer: Json) -> list[Any]:
    warnings = [notice(warning, "warning") for warning in answer["warnings"]]
    if not answer["effects"]:
        return warnings
    value = answer["value"]
    shown = value if isinstance(value, str) else f"{value:,.10g}"
    return [
        *warnings,
        html.Div(
            [
                html.H4(f"Changes with {answer['variable']} at {shown}"),
                listing(answer["effects"], _effect, first=10),
            ]
        ),
        hint("The intervals take the graph as given. They do not allow for a wrong edge."),
    ]


def register(app: Dash) -> None:
    @app.callback(Output(_PANEL, "children"), Input(ids.RUN, "data"), prevent_initial_call=True)
    def show(run: Json | None) -> Any:
        if run is None or run["status"] != "succeeded":
            return hint("This needs a finished run.")
        ranges = {item["variable"]: item for item in api().get(f"/runs/{run['id']}/ranges")}
        return [
            hint("Set one variable, as an experiment would, and see what follows downstream."),
            chooser(_VARIABLE, "Set", list(ranges), placeholder="Choose a variable"),
            html.Div(id=_FORM, className="stack"),
            dcc.Store(_RANGES, data=ranges),
        ]

    @app.callback(
        Output(_FORM, "children"),
        Input(_VARIABLE, "value"),
        State(_RANGES, "data"),
        prevent_initial_call=True,
    )
    def offer(variable: str, ranges: Json) -> Any:
        return value_form(ranges[variable])

    @app.callback(
        Output(_ANSWER, "children"),
        Input(_ASK, "n_clicks"),
        Input(_VALUE, "n_submit"),
        State(_VARIABLE, "value"),
        State(_VALUE, "value"),
        State(_RANGES, "data"),
        State(ids.RUN, "data"),
        prevent_initial_call=True,
    )
    def predict(_: int, __: int, variable: str, value: Any, ranges: Json, run: Json) -> Any:
        try:
            value = value if ranges[variable]["levels"] else read_number(value)
            if value is None:
                return hint("Give a value first.")
            question = {"variable": variable, "value": value}
            return prediction(api().post(f"/runs/{run['id']}/what-if", json=question))
        except (ApiError, ValueError) as error:
            return notice(str(error), "error")


def _effect(effect: Json) -> list[Any]:
    shown = effect["shown"]
    unclear = shown["low"] <= 0 <= shown["high"]
    trend = "move-right" if unclear else "trending-up" if shown["change"] > 0 else "trending-down"
    size = signed(shown["change"])
    if shown["measure"] == "probability":
        size = f"{signed(100 * shown['change'])} points"
    change = html.Strong([icon(trend), size], className="row result-change")
    name = effect["variable"] + (f": {effect['level']}" if effect.get("level") else "")
    return [
        spread(html.Strong(name), change),
        hint(shown["sentence"] + " That is no clear change." * unclear),
        *(
            html.P([icon("triangle-alert", 14), warning], className="result-warning")
            for warning in effect["warnings"]
        ),
    ]
