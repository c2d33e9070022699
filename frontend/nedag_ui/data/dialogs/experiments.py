"""Which column names each row's condition, and which variables each condition set."""

from typing import Any

from dash import html

from nedag_ui.components import action, notice, text_button
from nedag_ui.data.dialogs import fields
from nedag_ui.data.dialogs.fields import Dataset, Patch, Values

_PREFIX = "targets of "


def form(dataset: Dataset, values: Values) -> list[Any]:
    reading = dataset["reading"]
    name = values.get("condition", reading.get("condition"))
    saved = reading.get("targets", {}) if name == reading.get("condition") else {}
    column = fields.column_of(dataset, name)
    return [
        fields.explained(
            "If some rows come from experiments, such as a drug or a knock-out, say which "
            "variables each condition set directly. That helps to tell causes from effects."
        ),
        fields.chooser(
            "condition",
            "Column that names the condition",
            name,
            fields.column_names(dataset),
            placeholder="None: nothing was set by an experiment",
        ),
        *(_targets(dataset, column, values.get("targets", saved)) if column else []),
    ]


def patch(dataset: Dataset, values: Values) -> Patch:
    targets = {
        key.removeprefix(_PREFIX): chosen
        for key, chosen in values.items()
        if key.startswith(_PREFIX) and chosen and values["condition"]
    }
    before = dataset["reading"].get("targets", {})
    return {"condition": values["condition"], "targets": fields.replacing(before, targets)}


def _targets(dataset: Dataset, column: dict[str, Any], targets: dict[str, list[str]]) -> list[Any]:
    variables = [each["name"] for each in dataset["columns"] if each["used"] and each is not column]
    conditions = dict.fromkeys([*fields.labels(column), *targets])
    lists = [
        fields.several(
            _PREFIX + condition,
            condition,
            targets.get(condition, []),
            variables,
            placeholder="" if targets.get(condition) else "Nothing",
            size="xs",
        )
        for condition in conditions
    ]
    upload = text_button(
        "Fill in from a file",
        "upload",
        title="A CSV with a condition column and a target column",
        **action("read-targets", condition=column["name"]),
    )
    too_many = notice("This column has too many values to list. Read their targets from a file.")
    return [
        html.Div([html.H3("What each condition set", className="grow"), upload], className="row"),
        html.Div(lists, className="targets") if lists else too_many,
    ]
