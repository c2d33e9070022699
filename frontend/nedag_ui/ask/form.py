"""The question's fields. Each appears only once it applies."""

from typing import Any

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from nedag.look import read_number, with_unit
from nedag_ui.client import Json
from nedag_ui.components import button, chooser

FIELDS = {
    key: f"ask-{key}" for key in ("exposure", "outcome", "from", "to", "horizon", "level", "by")
}
VALUES, SUBMIT = "ask-values", "ask-submit"


def form(variables: Json, question: Json) -> list[Component]:
    """`variables` are the API's, by name. The fields hold what `question` has."""
    titles = {name: _title(variable) for name, variable in variables.items()}
    causes = {name: title for name, title in titles.items() if not variables[name]["event"]}
    exposure, outcome = question.get("exposure"), question.get("outcome")
    return [
        chooser(
            FIELDS["exposure"], "What does", causes, exposure, placeholder="Choose an exposure"
        ),
        chooser(
            FIELDS["outcome"],
            "do to",
            titles,
            outcome,
            placeholder="Every later variable",
            clearable=True,
        ),
        html.Div(values(variables, question), id=VALUES),
        button("Ask", id=SUBMIT, variant="filled"),
    ]


def values(variables: Json, question: Json) -> Component:
    """The fields that depend on the exposure and the outcome."""
    ends = question.get("exposure", ""), question.get("outcome", "")
    exposure, outcome = (variables.get(name, {}) for name in ends)

    def typed(key: str, label: str, unit: str | None, usual: str) -> Component:
        value = "" if question.get(key) is None else f"{question[key]}".removesuffix(".0")
        name = with_unit(label, unit)
        return dmc.TextInput(id=FIELDS[key], label=name, value=value, placeholder=usual)

    def chosen(key: str, label: str, options: dict[str, str], usual: str) -> Component:
        value = question.get(key)
        return chooser(FIELDS[key], label, options, value, placeholder=usual, clearable=True)

    if levels := _levels(exposure):
        compared = [
            chosen("from", "From", levels, "Control"),
            chosen("to", "To", levels, "Next level"),
        ]
    else:
        usual = (
            ("Lower", "Higher") if exposure.get("kind") == "binary" else ("Low (25%)", "High (75%)")
        )
        unit = exposure.get("unit")
        compared = [typed("from", "From", unit, usual[0]), typed("to", "To", unit, usual[1])]
    horizon = typed("horizon", "Compare up to time", outcome.get("unit"), "As long as rows allow")
    others = {name: _title(own) for name, own in variables.items() if name not in ends}
    level = chosen("level", "The risk of", _levels(outcome), "Last level")
    more = [
        chosen("by", "For each level of", others, "All rows together"),
        html.Div(level, hidden=outcome.get("kind") == "numeric" or not _levels(outcome)),
    ]
    fields = [
        html.Div(compared, className="ask-pair"),
        html.Div(horizon, hidden=not outcome.get("event")),
        html.Details(
            [html.Summary("More choices"), html.Div(more, className="stack")],
            className="advanced",
            open=bool(question.get("by") or question.get("level")),
        ),
    ]
    return html.Div(fields, className="stack", hidden=not exposure, key=repr(ends))


def question_of(variables: Json, fields: dict[str, Any]) -> Json:
    """Raises ValueError, with a message for the user, if a field cannot be read."""
    if fields["exposure"] not in variables:
        raise ValueError("Choose the exposure first: the variable whose effect you want to know.")
    numbers = ["horizon"] + ["from", "to"] * (not variables[fields["exposure"]]["levels"])
    question = {k: read_number(v) if k in numbers else v or None for k, v in fields.items()}
    return {key: value for key, value in question.items() if value is not None}


def _title(variable: Json) -> str:
    title: str = variable["label"] or variable["name"]
    return title


def _levels(variable: Json) -> dict[str, str]:
    return {level: level for level in variable.get("levels", [])}
