"""Which column names each row's condition, and which variables each condition set."""

from typing import Any

from dash import html

from nedag_ui.components import action, attributes, notice, text_button
from nedag_ui.data.dialogs import fields
from nedag_ui.data.dialogs.fields import Dataset, Patch, Values

_PREFIX, _HOW = "targets of ", "effect of "
_EFFECTS = {"set": "Level was set", "inhibited": "Inhibited", "activated": "Activated"}


def form(dataset: Dataset, values: Values) -> list[Any]:
    reading = dataset["in_force"]
    name = values.get("condition", reading.get("condition"))
    saved = (reading if name == reading.get("condition") else {}) | values
    column = fields.column_of(dataset, name)
    return [
        fields.explained(
            "If some rows come from experiments, such as a drug or a knock-out, say which "
            "variables each condition acted on directly. Choose “Inhibited” or “Activated” where "
            "the measured level is not what was changed, as with a kinase inhibitor."
        ),
        fields.chooser(
            "condition",
            "Column that names the condition",
            name,
            fields.column_names(dataset),
            placeholder="None: nothing was set by an experiment",
        ),
        *(_targets(dataset, column, saved) if column else []),
    ]


def patch(dataset: Dataset, values: Values) -> Patch:
    targets = {
        key.removeprefix(_PREFIX): chosen
        for key, chosen in values.items()
        if key.startswith(_PREFIX) and chosen and values["condition"]
    }
    reading, activity = dataset["in_force"], {}
    before = reading.get("activity", {})
    for condition, names in targets.items():
        old, how = before.get(condition, {}), values.get(_HOW + condition, "set")
        if how == _effect(reading, condition) == "mixed":
            activity[condition] = {name: old[name] if name in names else None for name in old}
        elif how in ("inhibited", "activated"):
            activity[condition] = dict.fromkeys(old) | dict.fromkeys(names, how)
    # Or the targets would be read from the conditions' names again.
    cleared = {"as_is": {"likely_targets": True}} if reading.get("targets") and not targets else {}
    return cleared | {
        "condition": values["condition"],
        "targets": fields.replacing(reading.get("targets", {}), targets),
        "activity": fields.replacing(before, activity),
    }


def _targets_of(reading: dict[str, Any], condition: str) -> list[str]:
    named = (reading.get(key, {}).get(condition, []) for key in ("targets", "activity"))
    return list(dict.fromkeys(name for names in named for name in names))


def _effect(reading: dict[str, Any], condition: str) -> str:
    """What the condition did to its targets. A reading file can give each of them another."""
    activity = reading.get("activity", {}).get(condition, {})
    effects = {activity.get(name, "set") for name in _targets_of(reading, condition)} or {"set"}
    return effects.pop() if len(effects) == 1 else "mixed"


def _row(reading: dict[str, Any], condition: str, variables: list[str]) -> list[Any]:
    targets, effect = _targets_of(reading, condition), _effect(reading, condition)
    effects = _EFFECTS | ({"mixed": "Differs by target"} if effect == "mixed" else {})
    hint, named = "" if targets else "Nothing", attributes(aria_label=f"Effect of {condition}")
    return [
        fields.several(
            _PREFIX + condition, condition, targets, variables, placeholder=hint, size="xs"
        ),
        fields.select(_HOW + condition, "", effect, effects, size="xs", **named),
    ]


def _targets(dataset: Dataset, column: dict[str, Any], saved: dict[str, Any]) -> list[Any]:
    variables = [each["name"] for each in dataset["columns"] if each["used"] and each is not column]
    conditions = [*fields.labels(column), *saved.get("targets", {}), *saved.get("activity", {})]
    lists = [part for name in dict.fromkeys(conditions) for part in _row(saved, name, variables)]
    upload = text_button(
        "Fill in from a file",
        "upload",
        title="A CSV with a condition column and a target column",
        **action("read-targets", condition=column["name"]),
    )
    too_many = notice("This column has too many values to list. Read their targets from a file.")
    return [
        html.Div([html.H3("Each condition's targets", className="grow"), upload], className="row"),
        html.Div(lists, className="targets") if lists else too_many,
    ]
