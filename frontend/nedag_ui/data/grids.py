"""The list of columns and the preview. assets/data/cells.mjs draws the list's controls."""

from typing import Any

from nedag_ui.components import counted

Rows = list[dict[str, Any]]

KINDS = {
    "numeric": "Number",
    "binary": "Two levels",
    "categorical": "Category",
    "identifier": "Identifier",
    "date": "Date",
    "text": "Free text",
}
SCALES = {"none": "As it is", "log": "Log", "log1p": "Log(1 + x)"}
_FOUND_KINDS = {"constant": "Constant", "empty": "Empty"}
_ROLES = {
    "subject": "Names the subject",
    "condition": "Names the condition",
    "time": "Gives the time",
    "batch": "Adjusted for",
    "event": "Says how the follow-up ended",
    "weights": "Sampling weights",
    "strata": "The survey's strata",
    "clusters": "The survey's clusters",
}


def _control(field: str, heading: str, cell: str, width: int) -> dict[str, Any]:
    return {
        "field": field,
        "headerName": heading,
        "cellRenderer": cell,
        "width": width,
        "sortable": False,
        "resizable": False,
        "getQuickFilterText": {"function": "''"},
        "suppressKeyboardEvent": {"function": "true"},
    }


COLUMN_LIST: Rows = [
    _control("use", "Use", "UseCell", 56),
    {
        "field": "name",
        "headerName": "Column",
        "tooltipField": "name",
        "flex": 3,
        "minWidth": 130,
        "cellClass": "column-name",
    },
    _control("kind", "Kind", "ChoiceCell", 132),
    _control("bars", "Histogram", "BarsCell", 136),
    {**_control("about", "Values", "AboutCell", 200), "flex": 4, "minWidth": 150},
    {**_control("missing", "Missing", "MissingCell", 116), "sortable": True},
    _control("scale", "Scale", "ChoiceCell", 126),
    _control("more", "More", "MoreCell", 62),
]


def column_rows(dataset: dict[str, Any], stamp: Any = None) -> Rows:
    """A new `stamp` resets the controls, even when the rows are what the grid had before."""
    return [
        _column_row(column, dataset["rows"]) | {"stamp": stamp}
        for _, column in _picked_first(dataset)
    ]


def preview_columns(dataset: dict[str, Any]) -> Rows:
    number = {
        "field": "row",
        "headerName": "Row",
        "width": 64,
        "pinned": "left",
        "cellClass": "muted",
    }
    lines = [[column["name"] for column in dataset["columns"]], *dataset["preview"]["rows"]]
    longest = [max(len(cell or "missing") for cell in cells) for cells in zip(*lines, strict=True)]
    columns = [
        {
            "field": f"c{index}",
            "headerName": column["name"],
            "headerTooltip": column["name"],
            "flex": 1,
            "minWidth": min(220, max(84, 8 * longest[index] + 28)),
            "cellClass": "" if column["used"] else "left-out",
            "valueFormatter": {"function": "params.value == null ? 'missing' : params.value"},
            "cellClassRules": {"missing-cell": "params.value == null"},
        }
        for index, column in _picked_first(dataset)
    ]
    return [{**column, "sortable": False} for column in (number, *columns)]


def preview_rows(dataset: dict[str, Any]) -> Rows:
    preview = dataset["preview"]
    return [
        {"row": number, **{f"c{index}": cell for index, cell in enumerate(cells)}}
        for number, cells in zip(preview["row_numbers"], preview["rows"], strict=True)
    ]


def plain_number(value: float) -> str:
    return (
        f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.3g}".replace("-", "−", value < 0)
    )


def _picked_first(dataset: dict[str, Any]) -> list[tuple[int, dict[str, Any]]]:
    """Columns with their places in the file. A few picked from thousands would be hard to find."""
    reading, columns = dataset["reading"], list(enumerate(dataset["columns"]))
    if not reading.keys() & {"columns", "top_variance"}:
        return columns
    # A column that is ticked or unticked by hand stays where it was.
    by_hand = reading.get("use", {})
    return sorted(columns, key=lambda each: each[1]["used"] == (each[1]["name"] in by_hand))


def _column_row(column: dict[str, Any], rows: int) -> dict[str, Any]:
    kind = column["kind"]
    found = {kind: _FOUND_KINDS[kind]} if kind in _FOUND_KINDS else {}
    numbers = kind == "numeric" and not column["ordered"]
    counts = [level["count"] for level in column["levels"][:24]]
    return {
        "name": column["name"],
        "use": {"chosen": column["used"]},
        "kind": {"key": "kinds", "chosen": kind, "options": found | KINDS},
        "bars": {
            "counts": column["histogram"]["counts"] if numbers and column["histogram"] else counts,
            "levels": not numbers,
        },
        "about": ": ".join(filter(None, [column["label"], _about(column, numbers)])),
        "missing": column["missing"],
        "rows": rows,
        "scale": (
            {"key": "transforms", "chosen": column["transform"] or "none", "options": SCALES}
            if numbers
            else None
        ),
    }


def _about(column: dict[str, Any], numbers: bool) -> str:
    if column["role"]:
        return _ROLES[column["role"]]
    if not column["used"] and column["reason"]:
        return f"Left out: {column['reason'].rstrip('.')}"
    if numbers and column["mean"] is not None:
        low, high, mean = (plain_number(column[key]) for key in ("min", "max", "mean"))
        unit = f" {column['unit']}" if column["unit"] else ""
        wild = f"; {counted(column['wild'], 'far outlier')}" if column["wild"] else ""
        return f"{low} to {high}{unit}, mean {mean}{wild}"
    labels = [level["label"] for level in column["levels"]]
    if column["ordered"]:
        return " < ".join(labels)
    return ", ".join(labels) or counted(column["distinct"], "different value")
