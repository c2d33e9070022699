"""Choices that were made for another file or sheet, and do not apply to this one."""

from collections.abc import Iterator
from typing import Any

from nedag.notices import Notice, listed
from nedag.tables.remarks import warning
from nedag.tables.variables import Study

_WORDS = {
    "kinds": "the kind of",
    "levels": "the order of",
    "use": "whether to use",
    "columns": "the choice of",
    "filters": "the filter on",
    "transforms": "the scale of",
    "missing_in": "the missing codes of",
    "replace": "the replacements in",
    "keep_wild": "the outliers of",
    "one_hot": "the category",
    "computed": "the inputs of",
    "composition": "the part",
    "batch": "the batch",
    "labels": "the label of",
    "units": "the unit of",
    "targets": "a target of",
    "activity": "a target of",
}


def set_aside(study: Study) -> Iterator[Notice]:
    """They stay listed until they apply again, or the user lets them go."""
    if words := list(dict.fromkeys(map(_described, filter(None, study.reading.set_aside)))):
        yield warning(
            "set_aside",
            f"These choices do not apply to this table and are set aside: {listed(words, 30)}. "
            "They come back with the sheet or the columns that they were made for.",
            fixes={"Forget them": {"set_aside": None}},
        )


def _described(choice: dict[str, Any]) -> str:
    key, value = list(choice.items())[-1]
    words = _WORDS.get(key, key.replace("_", " "))
    if value is True or key == "pivot":
        return words
    return f"{words} {listed(list(value)) if isinstance(value, dict | list) else value}"
