"""What a file that people publish may say about the table: counts and column names.

Everything is withheld unless it is known to be safe, so a new notice or key of the reading, and a
result stored by an earlier release, give nothing away.
"""

from typing import Any

from pydantic import BaseModel

from nedag.look import counted
from nedag.notices import Notice, listed
from nedag.result import Result, Shift

WITHHELD = "withheld"

# Keys of the reading that hold nothing but column names and fixed words. Of the others, a switch or
# a whole number stays too.
_OPEN_KEYS = {
    *("sheet", "encoding", "separator", "decimal", "pivot", "at_limit", "one_hot", "labels"),
    *("units", "kinds", "columns", "use", "transforms", "composition", "computed", "keep_wild"),
    *("subject", "batch", "time", "condition", "weights", "strata", "clusters"),
    *("repeated_rows", "as_is"),
}
_KEYED_BY_COLUMN = {"filters", "replace", "missing_in", "levels"}


def publishable(result: Result) -> Result:
    """A copy without any cell's text, any one row's value or any identifier."""
    record = _with_public_notices(result.graph)
    changes = {
        "reading": {key: _choice(key, value) for key, value in record.reading.items()},
        "shifts": _shifts(record.shifts, record.reading.get("condition")),
    }
    return result.model_copy(update={"graph": record.model_copy(update=changes)})


def _choice(key: str, value: Any) -> Any:
    """A reading with a withheld choice is refused, so it cannot quietly give another result."""
    if key in _OPEN_KEYS or isinstance(value, bool | int):
        return value
    return dict.fromkeys(value, WITHHELD) if key in _KEYED_BY_COLUMN else WITHHELD


def _with_public_notices(part: Any) -> Any:
    """A copy of any part of a result, however deep its notices lie."""
    if isinstance(part, Notice):
        said = _message(part)
        return Notice(
            code=part.code, message=said, level=part.level, columns=part.columns, public=True
        )
    if isinstance(part, BaseModel):
        return part.model_copy(update={key: _with_public_notices(value) for key, value in part})
    return [_with_public_notices(each) for each in part] if isinstance(part, list) else part


def _message(notice: Notice) -> str:
    if notice.public:
        return notice.message if notice.public is True else notice.public
    topic = notice.code.replace("_", " ").capitalize()
    columns = f": {listed(notice.columns, 30)}" if notice.columns else ""
    # A notice lists no more than its first hundred rows.
    least = "at least " if len(notice.rows) >= 100 else ""
    rows = f" ({least}{counted(len(notice.rows), 'row')})" if notice.rows else ""
    return f"{topic}{columns}{rows}."


def _shifts(shifts: list[Shift], condition: str | None) -> list[Shift]:
    """Experiments keep their names. The levels of a subject or a batch name people and places."""
    kept: dict[tuple[str, str, str | None], Shift] = {}
    for shift in shifts:
        if shift.level is not None and shift.context != condition:
            said = f"{shift.variable} differs by {shift.context}, beyond what its causes explain."
            shift = shift.model_copy(update={"level": None, "baseline": None, "message": said})
        kept.setdefault((shift.variable, shift.context, shift.level), shift)
    return list(kept.values())
