"""Notices about what the columns were taken to be, and what else they might be."""

from collections.abc import Iterator

import numpy as np

from nedag.notices import Notice, listed
from nedag.tables.remarks import info
from nedag.tables.variables import Study
from nedag.tables.variables.encode import level_order
from nedag.tables.variables.field import Field, is_whole

_LEFT_OUT = {
    "constant": "they never change",
    "empty": "they have no values",
    "identifier": "they are identifiers",
    "date": "they hold dates or times",
    "text": "they hold text",
}


def left_out(study: Study) -> Iterator[Notice]:
    """Columns whose guessed kind keeps them out."""
    guessed = [f for f in study.fields if not f.role and f.name not in study.reading.kinds]
    for kind, why in _LEFT_OUT.items():
        if not (group := [field for field in guessed if field.kind == kind]):
            continue
        names = [field.name for field in group]
        numeric = [f.name for f in group if f.distinct > 2 and f.column.is_number.mean() > 0.2]
        message = f"{listed(names)} are left out, as {why}."
        if len(group) == 1:
            message = f"{names[0]} is left out. {group[0].reason}"
        fixes = {f"Use {name} as numbers": {"kinds": {name: "numeric"}} for name in numeric[:3]}
        yield info(f"{kind}_columns", message, names, fixes, warns=bool(numeric) and kind == "text")


def levels(study: Study) -> Iterator[Notice]:
    """How levels were taken, and numbers that may be levels."""
    fields = study.used
    if categories := [field.name for field in fields if field.kind == "categorical"]:
        message = f"Categorical: {listed(categories)}. Their levels count as groups, in no order."
        yield info("categorical", message, categories, public=True)
    if coded := [field for field in fields if field.kind == "binary" and field.levels]:
        shown = listed([f"{f.name} ({f.levels[0]} to {f.levels[-1]})" for f in coded], 6)
        message = f"Two-level columns count from their first level to their second: {shown}."
        yield info("binary", message, [f.name for f in coded])
    guessed = [field for field in fields if field.name not in study.reading.kinds]
    if names := [field.name for field in guessed if _may_be_codes(field)]:
        message = f"A few whole numbers count as amounts, and not as groups, in {listed(names)}."
        kinds = {f"{name} holds codes": {name: "categorical"} for name in names[:3]}
        if len(names) > 3:
            kinds = {"They are all codes": dict.fromkeys(names, "categorical")}
        fixes = {label: {"kinds": change} for label, change in kinds.items()}
        yield info("integer_codes", message, names, fixes, public=True)
    orders = {
        f.name: order for f in guessed if f.kind == "categorical" and (order := level_order(f))
    }
    if orders:
        shown = listed(list(dict.fromkeys(" < ".join(order[:8]) for order in orders.values())), 3)
        message = (
            f"The levels of {listed(list(orders))} may be ordered ({shown}). In that order, "
            "effects can be called rising or falling."
        )
        yield info("ordered_levels", message, orders, {"Use this order": {"levels": orders}})


def _may_be_codes(field: Field) -> bool:
    """A few small whole numbers in a row."""
    if field.kind != "numeric" or field.levels or field.transform or field.distinct > 6:
        return False
    levels = np.unique(field.values[field.present])
    in_a_row = levels[0] in (0, 1) and levels[-1] - levels[0] == len(levels) - 1
    return in_a_row and is_whole(levels) and bool(field.present.sum() >= 2 * len(levels))
