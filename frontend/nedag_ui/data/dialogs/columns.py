"""Picks the columns to learn from: by search, from a pasted list, or by variance."""

import difflib
import re
from typing import Any

import dash_mantine_components as dmc

from nedag_ui.data.dialogs import fields
from nedag_ui.data.dialogs.fields import Dataset, Patch, Unusable, Values

_WAYS = {
    "search": "Those that I search for",
    "list": "Those in a list that I paste",
    "variance": "Those that vary most",
    "all": "All that can be used",
}


def form(dataset: Dataset, values: Values) -> list[Any]:
    reading, names = dataset["reading"], list(fields.column_names(dataset))
    way = values.get("way") or ("variance" if "top_variance" in reading else "search")
    used = [column["name"] for column in dataset["columns"] if column["used"]]
    chosen = used if "columns" in reading else []
    extra: list[Any] = []
    if way == "search":
        extra = [
            fields.several("chosen", "Columns", chosen, names, placeholder="Type part of a name"),
            fields.field(dmc.TextInput, "containing", "And every column whose name contains", ""),
        ]
    elif way == "list":
        hint = "One on each line, or separated by commas, tabs or spaces."
        extra = [
            fields.field(
                dmc.Textarea,
                "pasted",
                "Names",
                "\n".join(chosen),
                description=hint,
                autosize=True,
                minRows=5,
                maxRows=10,
            )
        ]
    elif way == "variance":
        hint = "Variance depends on units, so this suits columns of one kind, such as gene counts."
        count = reading.get("top_variance", min(20, len(names)))
        extra = [fields.number_field("count", "How many", count, description=hint)]
    return [
        fields.explained(f"The table has {len(names):,} columns. A run can learn from up to 500."),
        fields.chooser("way", "Use", way, _WAYS),
        *extra,
    ]


def patch(dataset: Dataset, values: Values) -> Patch:
    names = list(fields.column_names(dataset))
    changes: Patch = dict.fromkeys(("columns", "top_variance", "use"))
    if values["way"] == "variance":
        changes["top_variance"] = fields.number(values["count"])
        if not changes["top_variance"]:
            raise Unusable("Say how many columns to keep.")
    elif values["way"] != "all":
        chosen = (
            _pasted(values["pasted"], names) if values["way"] == "list" else _found(values, names)
        )
        if not chosen:
            raise Unusable(f"No column is chosen. Name some, or use “{_WAYS['all']}”.")
        changes["columns"] = list(dict.fromkeys(chosen))
    return changes


def _found(values: Values, names: list[str]) -> list[str]:
    part = (values["containing"] or "").strip()
    containing = [name for name in names if part and part.casefold() in name.casefold()]
    if part and not containing:
        raise Unusable(f'No column has "{part}" in its name.')
    return [*values["chosen"], *containing]


def _pasted(text: str | None, names: list[str]) -> list[str]:
    real = {name.casefold(): name for name in names} | {name: name for name in names}
    if len({name.casefold() for name in names}) < len(names):
        real = {name: name for name in names}

    def find(typed: str) -> str | None:
        bare = typed.strip("\"'")
        return real.get(typed) or real.get(bare) or real.get(bare.casefold())

    # A name may itself hold commas or spaces, so split only what is not yet a name.
    pieces = [text or ""]
    for separators in (r"[\r\n\t]", r"[,;]"):
        parts = ([piece] if find(piece) else re.split(separators, piece) for piece in pieces)
        pieces = [part.strip() for group in parts for part in group if part.strip()]
    spaced = (
        [piece] if find(piece) or not any(map(find, piece.split())) else piece.split()
        for piece in pieces
    )
    pieces = [part for group in spaced for part in group]
    unknown = [piece for piece in pieces if not find(piece)]
    if unknown:
        listing = ", ".join(_with_suggestion(piece, names) for piece in unknown[:10])
        more = f" and {len(unknown) - 10} more" if len(unknown) > 10 else ""
        raise Unusable(f"No column is called {listing}{more}. Correct or remove these names.")
    return [name for piece in pieces if (name := find(piece))]


def _with_suggestion(typed: str, names: list[str]) -> str:
    near = difflib.get_close_matches(typed, names, 1)
    return f'"{typed}" (perhaps {near[0]})' if near else f'"{typed}"'
