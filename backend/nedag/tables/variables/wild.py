"""Cells so far from the rest of their column that one of them could decide the graph."""

from dataclasses import replace

import numpy as np

from nedag.arrays import Bools, Floats, Ints
from nedag.notices import Notice, listed
from nedag.tables.remarks import warning
from nedag.tables.variables.field import Field
from nedag.tables.variables.study import Study

_SPANS = 2.0


def mark_wild(study: Study) -> Study:
    """The search pulls them in, unless `keep_wild` names their column. A knockout is no outlier."""
    if not study.comparable:
        return study
    reading, fields, condition = study.reading, [], study.role("condition")
    observed = ~condition.equals(reading.all_targets()) if condition else True
    for field in study.fields:
        wanted = field.used and field.kind == "numeric" and not field.event
        if wanted and not reading.keep_wild.get(field.name):
            wild = _wild(field.transformed()) & observed
            field = replace(field, wild=wild if wild.any() else None)
        fields.append(field)
    found = [field for field in fields if field.wild is not None]
    return study.changed(*[_notice(found, study.row_numbers)] if found else [], fields=fields)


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


def _notice(fields: list[Field], row_numbers: Ints) -> Notice:
    names = [field.name for field in fields]
    cells = [
        (field.name, value, row)
        for field in fields
        for value, row in zip(
            field.values[field.wild],
            field.column.rows_in_file(row_numbers)[field.wild],
            strict=True,
        )
    ]
    shown = listed([f"{name} is {value:.6g} in row {row}" for name, value, row in cells], 5)
    done = "Effects use them as they are. The search pulls them in, so that they decide no edge."
    return warning(
        "wild_cells",
        f"Some values lie far outside their column: {shown}. {done} Correct any typing error.",
        names,
        {"Let them decide edges": {"keep_wild": dict.fromkeys(names, True)}},
        sorted({row for _, _, row in cells}),
        public=f"There were far outliers in {listed(names)}, {len(cells):,} in all. {done}",
    )
