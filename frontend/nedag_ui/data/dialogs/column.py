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
    return [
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
            minRows=3,
        ),
    ]


def patch(dataset: Dataset, values: Values) -> Patch:
    name, reading = values["column"], dataset["reading"]
    before = reading.get("replace", {}).get(name, {})
    changes = {
        "missing_in": given(values["missing"]),
        "replace": fields.replacing(before, _replacements(values["replace"] or "")),
    }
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
