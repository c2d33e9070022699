"""Cells so far from the rest of their column that one of them could decide the graph."""

from dataclasses import replace

import numpy as np

from nedag.arrays import Bools, Floats, Ints
from nedag.notices import Notice, listed
from nedag.tables.remarks import warning
from nedag.tables.variables.field import Field
from nedag.tables.variables.study import Study

_SPANS = 2.0
_MOST_NOTICES = 5


def mark_wild(study: Study) -> Study:
    """The search pulls them in, unless `keep_wild` names their column."""
    reading, fields = study.reading, []
    for field in study.fields:
        wanted = field.used and field.kind == "numeric" and not reading.keep_wild.get(field.name)
        if wanted and study.comparable and (wild := _wild(field.transformed())).any():
            wild &= ~field.column.equals(reading.not_missing)
            field = replace(field, wild=wild if wild.any() else None)
        fields.append(field)
    found = [field for field in fields if field.wild is not None]
    notices = [_notice(field, study.row_numbers) for field in found[:_MOST_NOTICES]]
    if names := [field.name for field in found[_MOST_NOTICES:]]:
        message = f"The search pulls in far outliers of {listed(names)} too."
        fixes = {"They are values": {"keep_wild": dict.fromkeys(names, True)}}
        notices.append(warning("wild_cells", message, names, fixes))
    return study.changed(*notices, fields=fields)


def _wild(x: Floats) -> Bools:
    """Cells far beyond the column's central 98%, and beyond where its own tail is heading."""
    ordered = np.sort(x[~np.isnan(x)])
    if len(ordered) < 10:
        return np.zeros(len(x), dtype=bool)
    middle, tail = ordered[[(len(ordered) - 1) // 2, len(ordered) // 2]].mean(), len(ordered) / 100
    last = -1 - max(1, round(tail))
    span = ordered[last] - ordered[-1 - last] or np.inf

    def fence(outwards: Floats) -> float:
        far, near = abs(outwards[last] - middle), abs(outwards[-1 - len(outwards) // 10] - middle)
        growth = min(far / near, 4.0) if near > 0 else 4.0
        return max(far + _SPANS * span, far * growth**2)

    return (x > middle + fence(ordered)) | (x < middle - fence(ordered[::-1]))


def _notice(field: Field, row_numbers: Ints) -> Notice:
    values, rows = field.values[field.wild], field.column.rows_in_file(row_numbers)[field.wild]
    cells = [f"{value:.6g} in row {row}" for value, row in zip(values, rows, strict=True)]
    one = len(cells) == 1
    hint = "" if field.transform else " If such values are real, a logarithm may bring them in."
    return warning(
        "wild_cells",
        f"{field.name} has {'a value' if one else f'{len(cells):,} values'} far outside its other "
        f"values: {listed(cells, 5)}. So that a few outliers cannot decide the graph, "
        f"the search pulls {'it' if one else 'them'} in. Effects use every value. "
        f"Correct any typing error.{hint}",
        [field.name],
        {"It is a value" if one else "They are values": {"keep_wild": {field.name: True}}},
        rows,
    )
