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
_TAKEN_BACK_WITH = {
    "subject": ["average_subjects", "within_subjects"],
    "condition": ["targets", "activity"],
    "time": ["lags"],
}


def overrides(reading: dict[str, Any]) -> Iterator[Override]:
    for key, value in reading.items():
        if key in ("format_version", "targets", "activity"):
            continue
        if isinstance(value, dict) and key != "pivot":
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
            return f"Cells such as <0.01 count as {'half ' * (value == 'half')}the limit"
        case "skip_hidden_rows":
            return "Hidden rows are left out"
        case "pivot":
            return f"A column of {value['values']} for each {value['names']}"
        case "composition":
            return f"Parts of one whole: {_some(value)}"
        case "set_aside":
            return f"{counted(len(value), 'choice')} set aside"
        case "within_subjects":
            return "Rows are compared within each subject"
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
            return f"far outliers are {'values' if choice else 'missing'}"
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
