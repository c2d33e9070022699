"""How the study was run: subjects, batches, time and hidden factors."""

from typing import Any

from nedag_ui.data.dialogs import fields
from nedag_ui.data.dialogs.fields import Dataset, Patch, Unusable, Values, given, side_by_side

_REPEATS = {
    "within_subjects": "Compare within each subject",
    "average_subjects": "Average each subject's rows into one",
}


def design_form(dataset: Dataset, values: Values) -> list[Any]:
    reading, names = dataset["reading"], fields.column_names(dataset)
    repeats = next((key for key in _REPEATS if reading.get(key)), None)
    steps = {str(lag): f"{lag} step{'s' * (lag > 1)}" for lag in range(1, 6)}
    factors = {str(count): str(count) for count in range(1, 6)}
    return [
        fields.explained("Rows that belong together make the evidence look stronger than it is."),
        side_by_side(
            fields.select(
                "subject",
                "Column that names the subject",
                reading.get("subject"),
                names,
                placeholder="None",
            ),
            fields.select(
                "repeats", "Several rows a subject", repeats, _REPEATS, placeholder="Count each row"
            ),
        ),
        side_by_side(
            fields.select(
                "time", "Column that gives the time", reading.get("time"), names, placeholder="None"
            ),
            fields.select("lags", "Look back", str(reading.get("lags", 1)), steps),
        ),
        fields.several(
            "batch", "Batches, plates or sites to adjust for", reading.get("batch", []), names
        ),
        fields.several(
            "composition",
            "Columns that are parts of one whole",
            reading.get("composition", []),
            names,
        ),
        fields.select(
            "hidden_factors",
            "Hidden factors to estimate and adjust for",
            given(str(reading.get("hidden_factors", ""))),
            factors,
            placeholder="None",
        ),
    ]


def design_patch(dataset: Dataset, values: Values) -> Patch:
    if values["repeats"] and not values["subject"] and "subject" not in dataset["reading"]:
        raise Unusable("Choose the column that names the subject too.")
    repeats = {key: given(bool(values["subject"]) and values["repeats"] == key) for key in _REPEATS}
    return {
        **{key: given(values[key]) for key in ("subject", "time", "batch", "composition")},
        **repeats,
        "lags": int(values["lags"]) if values["time"] else None,
        "hidden_factors": values["hidden_factors"] and int(values["hidden_factors"]),
    }
