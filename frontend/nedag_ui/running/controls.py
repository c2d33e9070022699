"""The Run button and the choice of method beside it."""

from contextlib import suppress
from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component

from nedag.look import read_number
from nedag.look.words import DETAILS
from nedag_ui import ids
from nedag_ui.client import ApiError
from nedag_ui.components import button, icon
from nedag_ui.running.start import ASKED, STARTED, start_run

METHODS = {"auto": "Recommended", "paper": "As published"}

_DEFAULTS: dict[str, Any] = {
    "method": "auto",
    "detail": "balanced",
    "edges": "",
    "draws": 0,
    "noise": "flexible",
    "likelihood": "fast",
    "seed": 0,
}
_NUMBERS = {
    "edges": ("Edges to keep", 20_000),
    "draws": ("Subsamples", 500),
    "seed": ("Seed", 2**32 - 1),
}


def run_controls(project: dict[str, Any]) -> Component:
    form = _DEFAULTS | (project["view"].get("run_form") or {})
    chooser = button(
        METHODS.get(form["method"], "Method"),
        id="run-method-button",
        icon_name="sliders-horizontal",
        rightSection=icon("chevron-down", 14),
    )
    popover = dmc.Popover(
        [dmc.PopoverTarget(chooser), dmc.PopoverDropdown(_form(form))],
        id="run-popover",
        position="bottom-end",
        width=360,
        shadow="lg",
        keepMounted=True,
        trapFocus=True,
        returnFocus=True,
        withRoles=False,
    )
    run = button("Run", id="run-button", icon_name="play", variant="filled")
    stores = [dcc.Store("run-request"), dcc.Store(STARTED), dcc.Store(ASKED)]
    return html.Div([popover, html.Span(run, id="run-reason"), *stores], className="row")


def settings_of(form: dict[str, Any]) -> dict[str, Any]:
    """The API's settings for what the form holds."""
    settings = {name: form[name] for name in ("method", "noise", "likelihood")}
    settings |= {
        "seed": _whole_number("seed", form) or 0,
        "stability": _whole_number("draws", form) or 0,
    }
    if form["method"] == "auto":
        settings["detail"] = form["detail"]
    else:
        settings["edges"] = _whole_number("edges", form)
        if settings["edges"] is None:
            raise ApiError(
                422,
                "invalid_settings",
                "“As published” keeps a fixed number of edges. Give that number beside the Run "
                "button, or choose “Recommended”, which finds it.",
            )
    return settings


def register(app: Dash) -> None:
    fields = [f"run-{name}" for name in _DEFAULTS]
    form = "{" + ", ".join(_DEFAULTS) + "}"
    arguments = ", ".join(_DEFAULTS)
    app.clientside_callback(
        f"""function ({arguments}, project) {{
            nedag.saveView(project, {{run_form: {form}}});
            return [{METHODS}[method], method !== "paper", method === "paper"];
        }}""",
        Output("run-method-button", "children"),
        Output("run-edges-field", "hidden"),
        Output("run-detail-field", "hidden"),
        *(Input(field, "value") for field in fields),
        State(ids.PROJECT, "data"),
        prevent_initial_call=True,
    )
    app.clientside_callback(
        f"""async function (clicks, {arguments}) {{
            await nedag.saved();
            return {{clicks, form: {form}}};
        }}""",
        Output("run-request", "data"),
        Input("run-button", "n_clicks"),
        *(State(field, "value") for field in fields),
        prevent_initial_call=True,
    )
    app.clientside_callback(
        """function (status) {
            const blocked = status?.conflicts > 0;
            return [blocked, blocked ? "Settle the conflicts in your knowledge first" : ""];
        }""",
        Output("run-button", "disabled"),
        Output("run-reason", "title"),
        Input(ids.KNOWLEDGE_STATUS, "data"),
    )
    app.clientside_callback(
        "function ({project, run}) { nedag.results.visit(project, run); }",
        Input(STARTED, "data"),
        prevent_initial_call=True,
    )
    app.clientside_callback(
        """function (detail) { dispatchEvent(new CustomEvent("table-question", {detail})); }""",
        Input(ASKED, "data"),
        prevent_initial_call=True,
    )

    @app.callback(
        Input("run-request", "data"),
        State(ids.PROJECT, "data"),
        running=[(Output("run-button", "loading"), True, False)],
        prevent_initial_call=True,
    )
    def submit(request: dict[str, Any], project_id: str) -> None:
        start_run(project_id, settings_of(request["form"]))


def _form(form: dict[str, Any]) -> Component:
    methods = _choice(
        "method",
        "Method",
        form,
        auto=(METHODS["auto"], "Finds the number of edges itself, and is the more accurate."),
        paper=(METHODS["paper"], "The paper's method. You say how many edges it keeps."),
    )
    detail = _choice(
        "detail",
        "Detail",
        form,
        main=(DETAILS["main"], "A sparse graph of the effects that matter most."),
        balanced=(DETAILS["balanced"], "Leaves out faint links, which are often artefacts."),
        all=(DETAILS["all"], "Misses least, and draws more false edges."),
    )
    edges = _number_field("edges", "Your required edges count too.", form)
    advanced = [
        _number_field("draws", "Check stability on this many, as part of the run.", form),
        _choice(
            "noise",
            "Noise",
            form,
            flexible=("Any shape", "The shape of the noise helps to find directions."),
            gaussian=("Gaussian", "As the paper assumes."),
        ),
        _choice(
            "likelihood",
            "Likelihood",
            form,
            fast=("Fast", "A close approximation that suits any number of rows."),
            exact=("Exact", "Very slow beyond a few hundred rows."),
        ),
        _number_field("seed", "The same seed gives the same graph.", form),
    ]
    return html.Div(
        [
            methods,
            html.Div(detail, id="run-detail-field", hidden=form["method"] == "paper"),
            html.Div(edges, id="run-edges-field", hidden=form["method"] != "paper"),
            html.Details(
                [html.Summary("Advanced"), html.Div(advanced, className="stack")],
                className="advanced",
            ),
        ],
        className="stack run-form",
    )


def _choice(name: str, label: str, form: dict[str, Any], **options: tuple[str, str]) -> Component:
    radios = [
        dmc.Radio(label=title, description=text, value=value)
        for value, (title, text) in options.items()
    ]
    return dmc.RadioGroup(
        dmc.Stack(radios, gap=8, mt=6), id=f"run-{name}", label=label, value=form[name]
    )


def _number_field(name: str, text: str, form: dict[str, Any]) -> Component:
    label, value = _NUMBERS[name][0], str(form[name])
    return dmc.TextInput(id=f"run-{name}", label=label, description=text, value=value)


def _whole_number(name: str, form: dict[str, Any]) -> int | None:
    label, most = _NUMBERS[name]
    with suppress(ValueError):
        if (value := read_number(form[name])) is None:
            return None
        if value.is_integer() and 0 <= value <= most:
            return int(value)
    message = f"“{label}”, beside the Run button, must be a whole number from 0 to {most:,}."
    raise ApiError(422, "invalid_settings", message)
