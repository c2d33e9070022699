"""Everything about one column that its row in the list has no room for."""

from typing import Any

import dash_mantine_components as dmc

from nedag_ui.data.dialogs import fields
from nedag_ui.data.dialogs.fields import Dataset, Patch, Unusable, Values, given

_ARROW = "=>"


def form(dataset: Dataset, values: Values) -> list[Any]:
    name, reading = values["column"], dataset["reading"]
    column = fields.column_of(dataset, name)
    levels = fields.labels(column) if column else []
    replacements = reading.get("replace", {}).get(name, {})
    order = fields.several(
        "levels",
        "Ordered levels, lowest first",
        reading.get("levels", {}).get(name, []),
        levels,
        description=(
            "If the levels have an order, like stages I to IV, pick them all in that order. "
            "They then count as the numbers 0, 1, 2…"
        ),
    )
    numeric = column is not None and column["kind"] == "numeric"
    inputs = fields.several(
        "computed",
        "Computed from",
        reading.get("computed", {}).get(name, []),
        [each["name"] for each in dataset["columns"] if each["used"] and each is not column],
        description="As BMI is from height and weight. These are then its only causes.",
    )
    wild = reading.get("keep_wild", {}).get(name, False)
    return [
        fields.side_by_side(
            fields.field(dmc.TextInput, "label", "Label in results", (column or {}).get("label")),
            fields.field(dmc.TextInput, "unit", "Unit", (column or {}).get("unit")),
        ),
        order if levels else None,
        fields.codes(
            "missing",
            "Means missing in this column",
            reading.get("missing_in", {}).get(name, []),
            description="For example -999, or “not measured”.",
        ),
        fields.field(
            dmc.Textarea,
            "replace",
            "Read some cells as something else",
            "\n".join(f"{old} {_ARROW} {new}" for old, new in replacements.items()),
            description=f"One on each line: what the cell says {_ARROW} what it stands for.",
            placeholder=f"<0.01 {_ARROW} 0.005",
            autosize=True,
            minRows=2,
        ),
        inputs if numeric else None,
        fields.switch("keep_wild", "Let its far outliers decide edges", wild) if numeric else None,
    ]


def patch(dataset: Dataset, values: Values) -> Patch:
    name, reading = values["column"], dataset["reading"]
    before = reading.get("replace", {}).get(name, {})
    changes = {
        "missing_in": given(values["missing"]),
        "replace": fields.replacing(before, _replacements(values["replace"] or "")),
    }
    column = fields.column_of(dataset, name) or {}
    for key in ("label", "unit"):
        if (text := (values.get(key) or "").strip()) != column.get(key, ""):
            changes[f"{key}s"] = text
    if "keep_wild" in values:
        changes["keep_wild"] = given(values["keep_wild"])
    if values.get("computed", []) != reading.get("computed", {}).get(name, []):
        changes["computed"] = given(values.get("computed"))
    if "levels" in values:
        changes["levels"] = given(values["levels"])
        if (changes["levels"] or []) != reading.get("levels", {}).get(name, []):
            changes["kinds"] = None  # ordered levels decide the kind
    return {key: {name: change} for key, change in changes.items()}


def _replacements(text: str) -> dict[str, str]:
    pairs = {}
    for line in filter(str.strip, text.splitlines()):
        old, arrow, new = line.rpartition(_ARROW)
        if not arrow:
            raise Unusable(
                f'The line "{line}" has no {_ARROW}. Write it as in <0.01 {_ARROW} 0.005.'
            )
        pairs[old.strip()] = new.strip()
    return pairs
