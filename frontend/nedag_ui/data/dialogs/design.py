"""How the study was run: subjects, batches, time courses, follow-up and sampling."""

from typing import Any

from dash import html

from nedag_ui.data.dialogs import fields
from nedag_ui.data.dialogs.fields import Dataset, Patch, Unusable, Values, given, side_by_side

_REPEATS = {
    "within_subjects": "Compare within each subject",
    "average_subjects": "Average each subject's rows into one",
    "each_row": "Count each row by itself",
}
_SURVEY = {"weights": "Sampling weights", "strata": "Strata", "clusters": "Clusters"}
# Keys that are assumed together, by the code of the doubt that assumes them.
_ASSUMED = {
    "likely_subject": ("subject",),
    "likely_batch": ("batch",),
    "likely_series": ("time",),
    "parts_of_a_whole": ("composition",),
    "likely_follow_up": ("follow_up",),
    "likely_survey": tuple(_SURVEY),
}


def design_form(dataset: Dataset, values: Values) -> list[Any]:
    reading, names = dataset["in_force"], fields.column_names(dataset)
    follow_up = reading.get("follow_up", {})
    steps = {str(lag): f"{lag} step{'s' * (lag > 1)}" for lag in range(1, 11)}
    factors = {str(count): str(count) for count in range(1, 11)}

    def column(key: str, label: str, chosen: str | None, **props: Any) -> Any:
        return fields.select(key, label, chosen, names, placeholder="None", **props)

    status = fields.column_of(dataset, follow_up.get("event"))
    levels = {label: label for label in fields.labels(status)} if status else {}
    return [
        side_by_side(
            column("subject", "Column that names the subject", reading.get("subject")),
            fields.select(
                "repeats", "Several rows a subject", _repeats(reading), _REPEATS, placeholder=""
            ),
        ),
        fields.several(
            "batch", "Batches, plates or sites to adjust for", reading.get("batch", []), names
        ),
        _part(
            "Time to an event",
            bool(follow_up),
            side_by_side(
                column("follow_up_time", "Follow-up time", follow_up.get("time")),
                column("event", "Status: event or censored", follow_up.get("event")),
            ),
            fields.select(
                "event_value",
                "Value that means the event",
                follow_up.get("event_value"),
                levels,
                placeholder="As its name and values say",
            )
            if levels
            else None,
        ),
        _part(
            "Repeated measurements over time",
            "time" in reading,
            side_by_side(
                fields.select(
                    "time",
                    "Visit, date or clock time of each row",
                    reading.get("time"),
                    {name: name for name in names if name != follow_up.get("time")},
                    placeholder="None",
                ),
                fields.select("lags", "Look back", str(reading.get("lags", 1)), steps),
            ),
            fields.switch(
                "trend", "Allow for a shared trend and season", reading.get("trend", True)
            ),
        ),
        _part(
            "Survey",
            any(key in reading for key in _SURVEY),
            side_by_side(*(column(key, label, reading.get(key)) for key, label in _SURVEY.items())),
        ),
        _part(
            "Shares and hidden factors",
            "composition" in reading or "hidden_factors" in reading,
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
        ),
    ]


def _part(title: str, in_use: bool, *content: Any) -> Any:
    inside = html.Div(list(content), className="stack")
    return html.Details([html.Summary(title), inside], open=in_use, className="design-part")


def _repeats(reading: dict[str, Any]) -> str | None:
    chosen = next((key for key in reversed(_REPEATS) if reading.get(key)), None)
    return chosen or ("each_row" if "subject" in reading else None)


def design_patch(dataset: Dataset, values: Values) -> Patch:
    """Only what the user changed. What they took away is not assumed again."""
    before = dataset["in_force"]
    if values["repeats"] and not values["subject"] and "subject" not in before:
        raise Unusable("Choose the column that names the subject too.")
    after = {
        key: given(values[key]) for key in ("subject", "time", "batch", "composition", *_SURVEY)
    }
    after["follow_up"] = _follow_up(values, before.get("follow_up", {}))
    patch: Patch = {"hidden_factors": values["hidden_factors"] and int(values["hidden_factors"])}
    sites = [each["columns"] for each in dataset["notices"] if each["code"] == "likely_batch"]
    moved = after["subject"] != before.get("subject") and any(
        before.get("subject") in s for s in sites
    )
    for code, keys in _ASSUMED.items():
        if any(after[key] != before.get(key) for key in keys) or (moved and "batch" in keys):
            patch |= {key: after[key] for key in keys}
            if any(key in before for key in keys) or moved:
                patch.setdefault("as_is", {})[code] = True
    if patch.get("follow_up"):
        patch["follow_up"] = fields.replacing(before.get("follow_up", {}), patch["follow_up"])
    if not after["subject"] or values["repeats"] != _repeats(before):
        how = values["repeats"] if after["subject"] else None
        patch["subject"], patch["average_subjects"] = (
            after["subject"],
            given(how == "average_subjects"),
        )
        patch["within_subjects"] = {"within_subjects": True, "each_row": False}.get(how or "")
    patch["lags"] = int(values["lags"]) if after["time"] else None
    patch["trend"] = False if after["time"] and not values["trend"] else None
    return patch


def _follow_up(values: Values, before: dict[str, str]) -> dict[str, str] | None:
    time, event = values["follow_up_time"], values["event"]
    if not (time or event):
        return None
    if not (time and event):
        raise Unusable("A time to an event takes two columns: the follow-up time and its status.")
    coded = (
        before | {"event_value": values.get("event_value")} if event == before.get("event") else {}
    )
    return {key: value for key, value in coded.items() if value} | {"time": time, "event": event}
