"""The user's changes to the reading in words, each with the patch that takes it back."""

from collections.abc import Iterator
from typing import Any

from nedag_ui.components import counted
from nedag_ui.data.grids import KINDS

Override = tuple[str, dict[str, Any]]

SEPARATORS = {
    ",": "Comma",
    ";": "Semicolon",
    "\t": "Tab",
    " ": "Spaces",
    "  ": "Two or more spaces",
    "|": "Vertical bar",
}
_TRANSFORMS = {"log": "log scale", "log1p": "log(1 + x) scale", "none": "kept as it is"}
_SWITCHES = {
    "skip_hidden_rows": ("Hidden rows are used", "Hidden rows are left out"),
    "within_subjects": ("Each row counts by itself", "Rows are compared within each subject"),
    "trend": ("No shared trend or season", "Adjusted for a shared trend and season"),
    "day_first": ("Dates have the month first", "Dates have the day first"),
}
_AS_IS = {
    "all": "Nothing is assumed or asked",
    "variables_in_rows": "Variables are in columns",
    "long_format": "The table is not long",
    "total_rows": "Rows that look like totals are data",
    "similar_levels": "Levels that look alike stay apart",
    "likely_survey": "No survey design is assumed",
    "likely_subject": "No subject is assumed",
    "likely_follow_up": "No follow-up is assumed",
    "other_follow_ups": "Other follow-ups count as plain columns",
    "likely_batch": "No batch or site is assumed",
    "coded_groups": "Numbered groups count as amounts",
    "likely_series": "No time course is assumed",
    "parts_of_a_whole": "No parts of a whole are assumed",
}
_AT_LIMIT = {"limit": "the limit", "half": "half the limit", "missing": "missing"}
_TAKEN_BACK_WITH = {
    "subject": ["average_subjects", "within_subjects"],
    "condition": ["targets", "activity"],
    "time": ["lags", "trend", "even_steps", "day_first"],
}


def overrides(reading: dict[str, Any]) -> Iterator[Override]:
    for key, value in reading.items():
        if key in ("format_version", "targets", "activity"):
            continue
        if key == "as_is":
            for code in value:
                yield _AS_IS.get(code, f"As it is: {code.replace('_', ' ')}"), {key: {code: None}}
        elif key in _SWITCHES:
            yield _SWITCHES[key][value], {key: None}
        elif isinstance(value, dict) and key not in ("pivot", "follow_up"):
            for name, choice in value.items():
                yield f"{name}: {_of_a_column(key, choice)}", {key: {name: None}}
        else:
            keys = (key, *_TAKEN_BACK_WITH.get(key, []))
            yield _of_the_table(key, value, reading), dict.fromkeys(keys)


def _some(items: list[str]) -> str:
    return ", ".join(items[:6]) + (f" and {len(items) - 6} more" if len(items) > 6 else "")


def _of_the_table(key: str, value: Any, reading: dict[str, Any]) -> str:
    match key:
        case "separator":
            return f"Separator: {SEPARATORS.get(value, value).lower()}"
        case "decimal":
            return f"Decimal {'comma' if value == ',' else 'point'}"
        case "header_row":
            return f"Names are in row {value}" if value else "No header row"
        case "transpose":
            return "Variables are in rows"
        case "missing":
            return f"Missing: {_some(value)}"
        case "not_missing":
            return f"Not missing: {_some(value)}"
        case "columns":
            return f"{counted(len(value), 'column')} chosen"
        case "top_variance":
            return f"The {counted(value, 'column')} of highest variance"
        case "complete_rows":
            return "Complete rows only"
        case "log_skewed":
            return "Log scale for skewed columns"
        case "log_all":
            return "Log scale for all columns"
        case "at_limit":
            return f"Cells such as <0.01 count as {_AT_LIMIT[value]}"
        case "repeated_rows":
            return "Equal rows count once" if value == "once" else "Equal rows all count"
        case "even_steps":
            return "Steps of any length count alike"
        case "follow_up":
            ending = f" is {value['event_value']}" if "event_value" in value else ""
            return f"Follow-up: {value['time']}, until {value['event']}{ending}"
        case "pivot":
            return f"A column of {value['values']} for each {value['names']}"
        case "composition":
            return f"Parts of one whole: {_some(value)}"
        case "set_aside":
            return f"{counted(len(value), 'choice')} set aside"
        case "batch":
            return f"Adjusted for {_some(value)}"
        case "lags":
            return f"Looks back {counted(value, 'step')}"
        case "average_subjects":
            return "Each subject's rows are averaged"
        case "condition":
            groups = [*reading.get("targets", {}).values(), *reading.get("activity", {}).values()]
            targets = sorted({name for group in groups for name in group})
            named = f"{counted(len(targets), 'target')} ({_some(targets)})"
            return f"Condition: {value}, with {named if targets else 'no targets'}"
    return f"{key.replace('_', ' ').capitalize()}: {value}"


def _of_a_column(key: str, choice: Any) -> str:
    match key:
        case "kinds":
            return f"read as {KINDS[choice].lower()}"
        case "use":
            return "used" if choice else "left out"
        case "transforms":
            return _TRANSFORMS[choice]
        case "levels":
            return " < ".join(choice)
        case "missing_in":
            return f"{_some(choice)} read as missing"
        case "keep_wild":
            return f"far outliers are {'left as they are' if choice else 'pulled in'}"
        case "labels" | "units":
            return f"{key[:-1]} {choice or 'removed'}"
        case "one_hot":
            return f"a category from {_some(choice)}"
        case "computed":
            return f"computed from {_some(choice)}" if choice else "measured, not computed"
        case "replace":
            return _some([f"{old} read as {new}" for old, new in choice.items()])
    tests = [
        *([f"with {_some(choice['keep'])}"] if choice.get("keep") is not None else []),
        *([f"without {_some(choice['drop'])}"] if choice.get("drop") else []),
        *([f"from {choice['min']:.12g}"] if choice.get("min") is not None else []),
        *([f"up to {choice['max']:.12g}"] if choice.get("max") is not None else []),
    ]
    return f"only rows {' '.join(tests)}" if tests else "all rows"
