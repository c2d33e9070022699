"""The Ask tab: what one variable does to another, and what to adjust for."""

from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, dcc, html, set_props
from dash.development.base_component import Component

from nedag import look
from nedag.look import effects
from nedag_ui.client import ApiError, Json, api
from nedag_ui.components import action, button, icon_button, notice
from nedag_ui.results import ids
from nedag_ui.results.plots import curve_plot
from nedag_ui.results.widgets import advanced, chooser, edge_link, facts, hint

_PANEL, _RANGES, _VALUES, _ASK = (
    "result-question",
    "question-ranges",
    "question-values",
    "question-ask",
)
_ANSWER, _PROBLEM = "question-answer", "question-problem"
_FIELDS = {key: f"question-{key}" for key in ("exposure", "outcome", "from", "to", "by", "level")}


def panel() -> Component:
    return html.Div(id=_PANEL, className="result-panel")


def answer_view(answer: Json) -> list[Any]:
    """The number, then the warnings, then what it rests on."""
    notices = {
        level: [notice(own["message"], level) for own in answer["notices"] if own["level"] == level]
        for level in ("warning", "info")
    }
    plot = answer["dose_response"] and curve_plot(
        effects.dose_curve(answer), look.COLOURS["falling"]
    )
    return [
        html.P(html.Strong(answer["sentence"])),
        *notices["warning"],
        *(hint(other["sentence"]) for other in answer["alternatives"]),
        answer["settle"] and html.Div(edge_link(*answer["settle"])),
        plot,
        facts(effects.facts(answer)),
        hint(
            "On the graph, green marks the causal paths, amber the back-door paths, "
            "blue what was adjusted for, and red what must not be."
        ),
        *notices["info"],
        answer["method"] and advanced(hint(answer["method"])),
    ]


def register(app: Dash) -> None:
    @app.callback(Output(_PANEL, "children"), Input(ids.RUN, "data"), prevent_initial_call=True)
    def show(run: Json | None) -> Any:
        if run is None or run["status"] != "succeeded":
            return hint("This needs a finished run.")
        ranges = {item["variable"]: item for item in api().get(f"/runs/{run['id']}/ranges")}
        ends = [
            chooser(_FIELDS["exposure"], "What does", list(ranges), className="grow"),
            chooser(_FIELDS["outcome"], "do to", list(ranges), className="grow"),
        ]
        return [
            html.Div(ends, className="row result-form"),
            html.Div(id=_VALUES, className="stack"),
            html.Div(id=_PROBLEM, role="alert"),
            html.Div(id=_ANSWER, className="stack small", role="status"),
            dcc.Store(_RANGES, data=ranges),
        ]

    @app.callback(
        Output(_VALUES, "children"),
        Input(_FIELDS["exposure"], "value"),
        Input(_FIELDS["outcome"], "value"),
        State(_RANGES, "data"),
        prevent_initial_call=True,
    )
    def offer(exposure: str | None, outcome: str | None, ranges: Json) -> Any:
        return _form(ranges, exposure, outcome) if exposure and outcome else None

    @app.callback(
        Output(_PROBLEM, "children"),
        Input(_ASK, "n_clicks"),
        State(_RANGES, "data"),
        State(ids.RUN, "data"),
        *(State(field, "value") for field in _FIELDS.values()),
        running=[(Output(_ASK, "loading"), True, False)],
        prevent_initial_call=True,
    )
    def ask(clicks: int | None, ranges: Json, run: Json, *values: Any) -> Any:
        question: Json = {key: value or None for key, value in zip(_FIELDS, values, strict=True)}
        try:
            if clicks and not ranges[question["exposure"]]["levels"]:
                question |= {key: look.read_number(question[key]) for key in ("from", "to")}
            if clicks:
                answer = api().post(f"/runs/{run['id']}/effect", json=question)
                set_props(ids.ANSWER, {"data": answer})
        except (ApiError, ValueError) as error:
            return notice(str(error), "error")
        return None

    @app.callback(Output(_ANSWER, "children"), Input(ids.ANSWER, "data"), State(ids.RUN, "data"))
    def tell(answer: Json | None, run: Json) -> Any:
        saved = api().get(f"/runs/{run['id']}/effects")
        lead = "Estimate a total effect, with what the graph says to adjust for."
        return [
            *(answer_view(answer) if answer else [hint(lead)]),
            (saved and html.H4("Saved with this run, and in its report")) or None,
            html.Ul([_saved(each) for each in saved], className="result-runs"),
        ]

    app.clientside_callback(
        "function (_answer, _tab) { nedag.results.explain(); }",
        Input(ids.ANSWER, "data"),
        Input(ids.TABS, "value"),
        prevent_initial_call=True,
    )


def _form(ranges: Json, exposure: str, outcome: str) -> Component:
    def value(key: str, quartile: str) -> Component:
        if levels := ranges[exposure]["levels"]:
            level = levels[(key == "to") % len(levels)]
            return chooser(_FIELDS[key], key.title(), levels, value=level, className="grow")
        two = ranges[exposure].get("two_values")
        usual = (
            look.number(ranges[exposure]["low" if key == "from" else "high"]) if two else quartile
        )
        return dmc.TextInput(
            id=_FIELDS[key], label=key.title(), placeholder=usual, className="grow"
        )

    levels, others = ranges[outcome]["levels"], [n for n in ranges if n not in (exposure, outcome)]
    ends = [
        value("from", "Low (25%)"),
        value("to", "High (75%)"),
    ]
    more = [
        chooser(_FIELDS["by"], "For each level of", others, clearable=True),
        html.Div(
            chooser(_FIELDS["level"], "The risk of", levels, placeholder="Last level"),
            hidden=not levels,
        ),
    ]
    row = html.Div(
        [*ends, button("Estimate", id=_ASK, variant="light")], className="row result-form"
    )
    return html.Div([row, advanced(*more)], className="stack", key=f"{exposure}\n{outcome}")


def _saved(answer: Json) -> Component:
    name = look.arrow(answer["exposure"], answer["outcome"])
    reopen = html.Button(
        answer["sentence"], className="grow", **action("result-answer", id=answer["id"])
    )
    forget = icon_button(
        "trash-2", f"Delete the question {name}", **action("result-forget", id=answer["id"])
    )
    return html.Li([reopen, forget], key=answer["id"])
