"""Which rows count: filters by value, and complete rows."""

from typing import Any

from nedag_ui.data.dialogs import fields
from nedag_ui.data.dialogs.fields import Dataset, Patch, Unusable, Values, given, side_by_side


def filter_form(dataset: Dataset, values: Values) -> list[Any]:
    # A filter on a column of a long table applies before its pivot.
    every = {
        column["name"]: column for column in (*dataset["columns"], *dataset.get("long_columns", []))
    }
    reading, dataset = dataset["reading"], dataset | {"columns": list(every.values())}
    filters = reading.get("filters", {})
    name = values.get("by", next(iter(filters), None))
    column = fields.column_of(dataset, name)
    return [
        fields.explained(
            "Keep rows by their value in a column. Apply, then come back for another."
        ),
        fields.chooser(
            "by", "Column", name, fields.column_names(dataset), placeholder="Choose one"
        ),
        *(_tests(column, filters.get(name, {})) if column else []),
        fields.switch(
            "complete_rows",
            "Complete rows only",
            reading.get("complete_rows", False),
            description=(
                f"{dataset['complete_rows']:,} of {dataset['rows']:,} rows have a value for every "
                "variable. Without this, rows with gaps are used too."
            ),
        ),
    ]


def filter_patch(dataset: Dataset, values: Values) -> Patch:
    changes: Patch = {"complete_rows": given(values["complete_rows"])}
    if values["by"]:
        tests = {key: given(values.get(key)) for key in ("keep", "drop")}
        tests |= {key: fields.number(values.get(key)) for key in ("min", "max")}
        if None not in (tests["min"], tests["max"]) and tests["min"] > tests["max"]:
            raise Unusable("The lowest value is above the highest, so no row would stay.")
        empty = all(test is None for test in tests.values())
        changes["filters"] = {values["by"]: None if empty else tests}
    return changes


def _tests(column: dict[str, Any], chosen: dict[str, Any]) -> list[Any]:
    values = list(dict.fromkeys(column["filterable"] or fields.labels(column)))

    def by_value(key: str, label: str) -> Any:
        return fields.codes(key, label, chosen.get(key) or [], data=values)

    def limit(key: str, label: str) -> Any:
        return fields.number_field(key, label, chosen.get(key), placeholder="No limit")

    tests = [
        side_by_side(
            by_value("keep", "Keep only these values"), by_value("drop", "Leave out these values")
        )
    ]
    has_limits = chosen.get("min") is not None or chosen.get("max") is not None
    if has_limits or column["kind"] == "numeric" or not column["levels"]:
        tests.insert(
            0,
            side_by_side(
                limit("min", "Lowest value to keep"), limit("max", "Highest value to keep")
            ),
        )
    return tests
