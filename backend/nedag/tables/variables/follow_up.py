"""A follow-up time and its status, which together are one outcome."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nedag.dataset import CENSORED, COMPETING, EVENT
from nedag.look import counted
from nedag.notices import listed
from nedag.tables.cells import Column
from nedag.tables.remarks import question, refusal
from nedag.tables.variables.naming import words
from nedag.tables.variables.study import Study

_UNDO = {"It is no follow-up": {"follow_up": None, "as_is": {"likely_follow_up": True}}}
_YES, _NO = re.compile(r"1|y|yes|true"), re.compile(r"0|n|no|false")
_ENDED = re.compile(r"(?:1 )?(?:d|dead|died|death|deceased|event|failed|relapsed?|progress\w*)")
_GOING = re.compile(r"(?:0 )?(?:a|alive|living|cens\w*|none|no event|\w+ free|survived)")
_MOST_ANSWERS = 6


class Coding(NamedTuple):
    """The labels of a status that mean the event and no event. None is in doubt."""

    event: str | None
    censored: str | None


def coding(column: Column) -> Coding:
    """What a status says by itself. Under "censored" a 1 is no event; under "cens" it is either."""
    labels, name = _labels(column), words(column.name)

    def only(pattern: re.Pattern[str]) -> str | None:
        found = [label for label in labels if pattern.fullmatch(words(label))]
        return found[0] if len(found) == 1 else None

    yes, no = only(_YES), only(_NO)
    if re.search(r"\b(?:censored|cnsr|alive|survived)\b", name):
        yes, no = no, yes
    elif re.search(r"\bcens", name):
        yes = no = None
    event, censored = only(_ENDED) or yes, only(_GOING) or no
    if len(labels) == 2 and censored and not censored.isdigit():
        event = labels[labels[0] == censored]
    return Coding(event if censored and len(labels) == 2 else None, censored)


def choices(column: Column) -> dict[str, dict[str, str]]:
    """The ways to read a status, each with its keys for `follow_up`."""
    labels, censored = _labels(column), coding(column).censored

    def is_event(label: str) -> str:
        return f"{label} is the event ({counted(int(column.equals([label]).sum()), 'row')})"

    if len(labels) <= 2:
        return {is_event(label): {"event_value": label} for label in labels}
    ways = [(e, c) for c in ([censored] if censored else labels) for e in labels if e != c]
    return {
        f"{is_event(event)}, {other} is censored": {
            "event_value": event,
            "censored_value": other,
        }
        for event, other in ways[:_MOST_ANSWERS]
    }


def _labels(column: Column) -> list[str]:
    return sorted(column.label(row) or "" for row in column.levels()[1][:20].tolist())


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
    # A filter may leave out a value, which must not change what the others mean.
    whole = next(each for each in study.source.columns if each.name == column.name)
    labels, (event, censored) = _labels(whole), coding(whole)
    if labels == ["1"] or (censored == "0" and "1" in labels):
        event = "1"
    event, censored = given.event_value or event, given.censored_value or censored
    ended = column.equals([event] if event else [])
    going = ~ended if len(labels) <= 2 else column.equals([censored] if censored else []) & ~ended
    if not ended.any() or (len(labels) > 2 and not censored):
        message = (
            f"{column.name} holds {listed(labels)}. Which means the event"
            f"{', and which that follow-up ended without one' * (len(labels) > 2)}?"
        )
        answers = {label: {"follow_up": keys} for label, keys in choices(whole).items()}
        return study.changed(question("event_value", message, [column.name], answers | _UNDO))
    known = column.present & time.present
    status = np.select([ended & known, going | ~known], [EVENT, CENSORED], COMPETING)
    events, competing = int((status == EVENT).sum()), int((status == COMPETING).sum())
    said = (
        f"Follow-up ({time.name}, {column.name}) ended in {events:,} events"
        + (f" and {competing:,} competing events" if competing else "")
        + f", and was censored in {(going & known).sum():,} rows. It was one outcome, with causes "
        "and no effects, which the graph took by its log hazard."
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
