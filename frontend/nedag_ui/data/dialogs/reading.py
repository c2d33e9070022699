"""Overrides of how the file is cut into rows and columns."""

from typing import Any

import dash_mantine_components as dmc
from dash import html

from nedag_ui.components import attributes
from nedag_ui.data.dialogs import fields
from nedag_ui.data.dialogs.fields import (
    Dataset,
    Patch,
    Unusable,
    Values,
    given,
    select,
    side_by_side,
)
from nedag_ui.data.overrides import SEPARATORS

_DECIMALS = {".": "Point (1.5)", ",": "Comma (1,5)"}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Windows (cp1252)",
    "mac-roman": "Mac Roman",
}
_ROWS = ("header_row", "first_row", "last_row")
_OTHERS = (
    "sheet",
    "encoding",
    "decimal",
    "transpose",
    "missing",
    "not_missing",
    "skip_hidden_rows",
)


def form(dataset: Dataset, values: Values) -> list[Any]:
    reading, guesses = dataset["reading"], dataset.get("guesses") or {}

    def guessed(key: str, names: dict[str, str]) -> str:
        guess = guesses.get(key)
        return (
            "Guess it" if guess is None or key in reading else f"{names.get(guess, guess)}, guessed"
        )

    def choice(key: str, label: str, names: dict[str, str]) -> Any:
        chosen = reading.get(key)
        options = names if chosen is None else {chosen: chosen} | names
        return select(key, label, chosen, options, placeholder=guessed(key, names))

    def row(key: str, label: str) -> Any:
        return fields.number_field(key, label, reading.get(key), placeholder=guessed(key, {}))

    sheets = dataset.get("sheets") or (dataset["problem"] or {}).get("details", {}).get("sheets")
    other = fields.field(dmc.TextInput, "other_separator", "Or another sign", "")
    cutting = (
        [choice("sheet", "Sheet", {sheet: sheet for sheet in sheets})]
        if sheets
        else [
            choice("separator", "Separator", SEPARATORS),
            other,
            choice("encoding", "Encoding", _ENCODINGS),
        ]
    )
    return [
        _top_lines(dataset.get("top_lines") or []),
        side_by_side(*cutting),
        side_by_side(
            row("header_row", "Header row (0 for none)"),
            row("first_row", "First row of data"),
            row("last_row", "Last row of data"),
        ),
        side_by_side(
            choice("decimal", "Decimal mark", _DECIMALS),
            fields.codes("missing", "Also means missing", reading.get("missing", [])),
            fields.codes("not_missing", "A value, not missing", reading.get("not_missing", [])),
        ),
        fields.switch(
            "transpose",
            "Variables are in rows",
            reading.get("transpose", False),
            description="For example one gene on each row and one sample in each column.",
        ),
        fields.switch("skip_hidden_rows", "Leave out hidden rows", "skip_hidden_rows" in reading)
        if sheets
        else None,
        _long_table(dataset),
    ]


def patch(dataset: Dataset, values: Values) -> Patch:
    changes = {key: given(values[key]) for key in _OTHERS if key in values}
    changes |= {key: fields.number(values[key]) for key in _ROWS if key in values}
    changes |= _pivot(dataset["reading"].get("pivot") or {}, values)
    if "separator" in values:
        changes["separator"] = given(values["other_separator"]) or values["separator"]
    if changes.get("sheet") != dataset["reading"].get("sheet"):
        # The server tries what was set for the old sheet, and sets aside what does not apply.
        changes = {k: value for k, value in changes.items() if value != dataset["reading"].get(k)}
    return changes


def _long_table(dataset: Dataset) -> Any:
    pivot, names = dataset["reading"].get("pivot") or {}, fields.column_names(dataset)
    # Once it is wide, the table no longer shows these two columns.
    options = {pivot[key]: pivot[key] for key in ("names", "values")} if pivot else names
    return side_by_side(
        *(
            select(f"pivot_{key}", label, pivot.get(key), options, placeholder="None")
            for key, label in (
                ("names", "In a long table, the column of names"),
                ("values", "And the column of values"),
            )
        )
    )


def _pivot(before: dict[str, Any], values: Values) -> Patch:
    pivot = {key: values.get(f"pivot_{key}") for key in ("names", "values")}
    if not before and any(pivot.values()) and not all(pivot.values()):
        raise Unusable("A long table needs both its column of names and its column of values.")
    return {"pivot": pivot if all(pivot.values()) else None}


def _top_lines(lines: list[str]) -> Any:
    if not lines:
        return None
    numbered = "\n".join(f"{number:>2}  {line}" for number, line in enumerate(lines, 1))
    described = attributes(aria_label="The start of the file")
    return html.Pre(numbered, className="top-lines", tabIndex=0, role="region", **described)
