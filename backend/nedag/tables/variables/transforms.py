"""Strong right skew, and the logarithms that mend it."""

from dataclasses import replace

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.dataset import Transform
from nedag.tables.reading import Reading
from nedag.tables.remarks import refusal
from nedag.tables.variables.field import Field
from nedag.tables.variables.study import Study

_FEWEST_VALUES = 20
_STRONG = 1.0


def _skewness(values: Floats) -> float:
    centred = values / np.abs(values).max()
    centred -= centred.mean()
    square = centred * centred
    return float((square * centred).mean() / max(square.mean(), 1e-100) ** 1.5)


def remedy_for_skew(field: Field) -> Transform | None:
    """The logarithm that suits a strongly right-skewed column, or None for any other.

    Strong means a skewness above 1, the usual bound, after the outer 0.5% of the values (at least
    one at each end) are pulled in, so that a wild cell does not count. The logarithm must also
    remove at least a third of it, which a second cluster or a heavy tail on both sides fails.
    """
    if field.kind != "numeric" or field.levels or field.event or field.distinct < 5:
        return None
    values = field.values[field.present]
    if len(values) < _FEWEST_VALUES or values.min() < 0:
        return None
    outer = max(1, len(values) // 200)
    low, high = np.partition(values, [outer, -1 - outer])[[outer, -1 - outer]]
    pulled, positive = np.clip(values, low, high), values.min() > 0
    if low == high or (before := _skewness(pulled)) <= _STRONG:
        return None
    after = _skewness(np.log(pulled) if positive else np.log1p(pulled))
    if abs(after) > before * 2 / 3:
        return None
    return "log" if positive else "log1p"


def transform(study: Study) -> Study:
    """The step for `transforms`, `log_all` and `log_skewed`."""
    fields = [_with_transform(field, study.reading, study.row_numbers) for field in study.fields]
    return study.changed(fields=fields)


def _with_transform(field: Field, reading: Reading, row_numbers: Ints) -> Field:
    wanted = reading.transforms.get(field.name)
    followed = reading.follow_up and field.name == reading.follow_up.time
    if wanted == "none" or followed or field.kind in ("constant", "empty"):
        return field
    if wanted is None and reading.log_all and field.kind == "numeric" and field.measured:
        least = np.nanmin(field.values)
        return field if least < 0 else replace(field, transform="log" if least else "log1p")
    if wanted is None:
        skewed = reading.log_skewed and field.used and remedy_for_skew(field) == "log"
        return replace(field, transform="log") if skewed else field
    undo = {f"No logarithm of {field.name}": {"transforms": {field.name: None}}}
    if not field.measured:
        if not field.used and reading.kinds.get(field.name):
            return field
        message = f"{field.name} is not a column of measurements, so it has no logarithm."
        raise refusal("invalid_transform", message, undo)
    bad = field.values <= (0 if wanted == "log" else -1)
    if field.used and bad.any():
        counts = wanted == "log" and not (field.values < 0).any()
        log1p = {"Take log(1 + x)": {"transforms": {field.name: "log1p"}}}
        raise refusal(
            "invalid_transform",
            f"Cannot take {wanted} of {field.name}: it is {field.values[bad][0]:g} in "
            f"row {field.column.rows_in_file(row_numbers)[bad][0]}, and {bad.sum():,} of its "
            f"values are {0 if wanted == 'log' else -1} or less. "
            + ("Use log1p, which allows zeros." if counts else "Leave it as it is.")
            + " If such a value means missing, add it as a missing code.",
            {**log1p, **undo} if counts else undo,
        )
    return field if bad.any() else replace(field, transform=wanted)
