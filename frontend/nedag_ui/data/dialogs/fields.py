"""Form fields whose values the dialogs' callbacks gather by name."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from nedag.look import read_number
from nedag_ui.data import ids

Dataset = dict[str, Any]
Values = dict[str, Any]
Patch = dict[str, Any]

_MOST_OPTIONS_SHOWN = 100


class Dialog(NamedTuple):
    title: str
    form: Callable[[Dataset, Values], list[Any]]
    patch: Callable[[Dataset, Values], Patch]


class Unusable(ValueError):
    """What was typed cannot become a reading. The message is for the user."""


def field(kind: type[Component], name: str, label: str, value: Any, **props: Any) -> Component:
    return kind(id={"type": ids.FIELD, "name": name}, label=label, value=value, **props)


def select(
    name: str, label: str, value: str | None, options: Mapping[str, str], **props: Any
) -> Component:
    """With a `placeholder` the choice can be cleared."""
    return field(dmc.Select, name, label, value, **_selecting(options, props))


def several(
    name: str, label: str, value: list[str], options: Iterable[str], **props: Any
) -> Component:
    data = list(dict.fromkeys([*options, *value]))
    return field(
        dmc.MultiSelect,
        name,
        label,
        value,
        data=data,
        searchable=True,
        hidePickedOptions=True,
        limit=_MOST_OPTIONS_SHOWN,
        **props,
    )


def codes(name: str, label: str, value: list[str], **props: Any) -> Component:
    """Commas do not split, since "-9,99" is one code."""
    hint = "Type one and press Enter"
    return field(dmc.TagsInput, name, label, value, splitChars=[], placeholder=hint, **props)


def number_field(name: str, label: str, value: float | None, **props: Any) -> Component:
    """Plain text, since a number input drops the signs that it does not know. See `number`."""
    return field(dmc.TextInput, name, label, "" if value is None else f"{value:.15g}", **props)


def switch(name: str, label: str, checked: bool, **props: Any) -> Component:
    return dmc.Checkbox(
        id={"type": ids.SWITCH, "name": name}, label=label, checked=checked, **props
    )


def chooser(
    name: str, label: str, value: str | None, options: Mapping[str, str], **props: Any
) -> Component:
    """A drop-down whose change builds the form again."""
    identity = {"type": ids.CHOOSER, "name": name, "built_for": value or ""}
    return dmc.Select(id=identity, label=label, value=value, **_selecting(options, props))


def explained(text: str) -> Component:
    return html.P(text, className="muted")


def side_by_side(*fields: Component) -> Component:
    return html.Div(list(fields), className="side-by-side")


def given(value: Any) -> Any:
    """None for an empty field, which in a patch takes the override back."""
    return None if value is False or value in ("", []) else value


def number(value: Any) -> float | None:
    """What a `number_field` holds; None if it is empty."""
    try:
        return read_number(value)
    except ValueError as error:
        raise Unusable(str(error)) from None


def column_names(dataset: Dataset) -> dict[str, str]:
    return {column["name"]: column["name"] for column in dataset["columns"]}


def column_of(dataset: Dataset, name: str | None) -> dict[str, Any] | None:
    return next((column for column in dataset["columns"] if column["name"] == name), None)


def labels(column: Mapping[str, Any]) -> list[str]:
    return [level["label"] for level in column["levels"]]


def replacing(old: Mapping[str, Any], new: Mapping[str, Any]) -> Patch | None:
    """The merge patch that turns one object into another."""
    return {**dict.fromkeys(old), **new} if new else None


def _selecting(options: Mapping[str, str], props: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "data": [{"value": value, "label": label} for value, label in options.items()],
        "searchable": len(options) > 8,
        "limit": _MOST_OPTIONS_SHOWN,
        "allowDeselect": False,
        "clearable": "placeholder" in props,
        "clearButtonProps": {"aria-label": "Clear"},
        **props,
    }
