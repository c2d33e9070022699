"""Strong right skew, and the logarithms that mend it."""

from dataclasses import replace
from typing import Any

import numpy as np

from nedag.dataset import Transform
from nedag.notices import Fix, Notice, listed
from nedag.tables import limits
from nedag.tables.column import Floats, Integers
from nedag.tables.field import Field, numbered
from nedag.tables.reading import Reading
from nedag.tables.skipped import rows_text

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
    if field.kind != "numeric" or field.levels or field.distinct < 5:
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


def with_transform(field: Field, reading: Reading, row_numbers: Integers) -> Field:
    wanted = reading.transforms.get(field.name)
    if wanted == "none" or field.kind in ("constant", "empty"):
        return field
    if wanted is None:
        skewed = reading.log_skewed and field.used and remedy_for_skew(field) == "log"
        return replace(field, transform="log") if skewed else field
    undo = Fix(label=f"No logarithm of {field.name}", reading={"transforms": {field.name: None}})
    if not field.measured:
        if not field.used and reading.kinds.get(field.name):
            return field
        message = f"{field.name} is not a column of measurements, so it has no logarithm."
        raise limits.refusal("invalid_transform", message, undo)
    bad = field.values <= (0 if wanted == "log" else -1)
    if field.used and bad.any():
        counts = wanted == "log" and not (field.values < 0).any()
        log1p = Fix(label="Take log(1 + x)", reading={"transforms": {field.name: "log1p"}})
        raise limits.refusal(
            "invalid_transform",
            f"Cannot take {wanted} of {field.name}: it is {field.values[bad][0]:g} in "
            f"{rows_text(numbered(row_numbers, bad)[:1])}, and {bad.sum():,} of its values are "
            f"{0 if wanted == 'log' else -1} or less. "
            + ("Use log1p, which allows zeros." if counts else "Leave it as it is.")
            + " If such a value means missing, add it as a missing code.",
            *([log1p, undo] if counts else [undo]),
        )
    return field if bad.any() else replace(field, transform=wanted)


def skew_notices(fields: list[Field], reading: Reading) -> list[Notice]:
    notices = []
    open_fields = [f for f in fields if not f.transform and f.name not in reading.transforms]
    remedies = {field.name: remedy_for_skew(field) for field in open_fields}
    for transform, formula in (("log", "the logarithm"), ("log1p", "log(1 + x)")):
        if done := [field.name for field in fields if field.transform == transform]:
            message = f"Took {formula} of {listed(done, 20)}. Results for them are on that scale."
            notices.append(Notice(code=f"{transform}_taken", message=message, columns=done))
        if skewed := [name for name, remedy in remedies.items() if remedy == transform]:
            patch: dict[str, Any] = {"transforms": dict.fromkeys(skewed, transform)}
            zeros = ", with zeros as counts have" if transform == "log1p" else ""
            notices.append(
                Notice(
                    code="skewed" if transform == "log" else "skewed_counts",
                    level="warning",
                    message=f"Strongly skewed to the right{zeros}: {listed(skewed, 12)}. A few "
                    f"large values can then decide the graph. Consider taking {formula}.",
                    columns=skewed,
                    fixes=[Fix(label=f"Take {formula}", reading=patch)],
                )
            )
    if reading.log_skewed and not any(field.transform == "log" for field in fields):
        message = "No logarithm was taken, as no positive column is strongly skewed."
        notices.append(Notice(code="nothing_skewed", message=message))
    return notices
