"""A follow-up time and its status, which together are one outcome."""

from dataclasses import replace

import numpy as np

from nedag.dataset import CENSORED, COMPETING, EVENT
from nedag.notices import listed
from nedag.tables.cells import Column
from nedag.tables.remarks import refusal
from nedag.tables.variables.study import Study

_UNDO = {"It is no follow-up": {"follow_up": None}}
_YES = {"1", "yes", "y", "true"}
_NO = {"0", "no", "n", "false", "none", "alive", "censored", "censor", "no event"}


def join_follow_up(study: Study) -> Study:
    """The step for `follow_up`. A row that lacks its time or its status has neither."""
    if (given := study.reading.follow_up) is None:
        return study
    named = {field.name: field for field in study.fields}
    time, column = named[given.time], named[given.event].column
    if not time.used:
        return study
    if not time.measured or np.nanmin(time.values) < 0:
        message = f"{time.name} cannot be a follow-up time, which takes numbers of 0 or more."
        raise refusal("invalid_reading", message, _UNDO)
    labels = [column.label(row) or "" for row in column.levels()[1].tolist()]
    event = column.equals([given.event_value] if given.event_value else _among(labels, _YES))
    if not event.any():
        raise _unknown(column, labels, "event_value", "the event")
    censored = column.present & ~event
    if len(labels) > 2:
        censored &= column.equals(
            [given.censored_value] if given.censored_value else _among(labels, _NO)
        )
        if not censored.any():
            raise _unknown(column, labels, "censored_value", "that follow-up ended with no event")
    known = column.present & time.present
    status = np.select([event & known, censored | ~known], [EVENT, CENSORED], COMPETING)
    events, competing = int((status == EVENT).sum()), int((status == COMPETING).sum())
    said = (
        f"{time.name} was a follow-up time with {column.name} as its status: {events:,} events, "
        + (f"{competing:,} competing events, " if competing else "")
        + f"and {(censored & known).sum():,} rows censored. The pair was one outcome, which could "
        "have causes and no effects."
    )
    joined = replace(
        time,
        kind="numeric",
        values=np.where(known, time.values, np.nan),
        transform=None,
        derived=None,
        event=column.name,
        status=status,
    )
    fields = [joined if field is time else field for field in study.fields]
    return study.designed("follow_up", said, [time.name, column.name], fields=fields)


def _among(labels: list[str], words: set[str]) -> list[str]:
    return [label for label in labels if label.lower() in words]


def _unknown(column: Column, labels: list[str], key: str, meaning: str) -> Exception:
    message = (
        f"{column.name} holds {listed(labels)}. Say which means {meaning}, as `{key}` in "
        "`follow_up`."
    )
    fixes = {f"It is {label}": {"follow_up": {key: label}} for label in labels[:6]}
    return refusal("invalid_reading", message, {**fixes, **_UNDO})
