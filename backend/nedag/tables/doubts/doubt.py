"""What a finder of doubts gives: a reading to take, or a question to ask."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from nedag.notices import Notice
from nedag.tables.remarks import Fixes, info
from nedag.tables.variables import Study
from nedag.tables.variables.field import Field


class Doubt(NamedTuple):
    """`assumed` is a patch for the reading. The step that applies it gives the notice `step`,
    which shares the doubt's card."""

    notice: Notice
    assumed: dict[str, Any] | None = None
    step: str = ""


def as_is(code: str) -> dict[str, Any]:
    """The patch that takes the table as it stands, as far as this doubt goes."""
    return {"as_is": {code: True}}


def assume(
    code: str,
    message: str,
    columns: Iterable[str],
    patch: dict[str, Any],
    other: str,
    more: Fixes | None = None,
    step: str = "",
    **details: Any,
) -> Doubt:
    """Take the reading in `patch`, say so, and offer the table as it stands under `other`."""
    fixes = {**(more or {}), other: as_is(code)}
    return Doubt(info(code, message, columns, fixes, **details), patch, step)


def unclaimed(study: Study) -> list[Field]:
    """The columns that have no role, and of which the user has not said whether to use them."""
    reading = study.reading
    claimed = {*reading.use, *([reading.follow_up.time] if reading.follow_up else [])}
    return [field for field in study.fields if not field.role and field.name not in claimed]


def can_spare(study: Study, *fields: Field) -> bool:
    """Whether enough variables remain for a graph without these."""
    return len(study.used) - sum(field.used for field in fields) >= 2
