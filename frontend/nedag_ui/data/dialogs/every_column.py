"""Choices that hold for all columns at once."""

from typing import Any

from nedag_ui.data.dialogs import fields
from nedag_ui.data.dialogs.fields import Dataset, Patch, Values

_SCALES = {"none": "As they are", "log_skewed": "Log of the skewed ones", "log_all": "Log of all"}
_LIMITS = {
    "beyond": "Values beyond the limit",
    "limit": "The limit",
    "half": "Half the lower limit",
    "missing": "Missing",
}


def form(dataset: Dataset, values: Values) -> list[Any]:
    """The scale of numbers, and what cells beyond a limit count as."""
    reading = dataset["reading"]
    scale = next((key for key in reversed(_SCALES) if key in reading), "none")
    hint = "“Log of all” takes log(1 + x) where there are zeros, and skips negative columns."
    return [
        fields.explained("A choice that you make for one column overrules these."),
        fields.select("scale", "Scale of numbers", scale, _SCALES, description=hint),
        fields.select(
            "at_limit", "Cells such as <0.01 count as", reading.get("at_limit", "beyond"), _LIMITS
        ),
    ]


def patch(dataset: Dataset, values: Values) -> Patch:
    """The reading's keys for the form's values."""
    scales = {key: values["scale"] == key or None for key in ("log_skewed", "log_all")}
    return {**scales, "at_limit": None if values["at_limit"] == "beyond" else values["at_limit"]}
