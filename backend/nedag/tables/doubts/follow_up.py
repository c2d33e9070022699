"""A follow-up time beside its status, told by their names and values."""

import re
from typing import Any, NamedTuple

import numpy as np

from nedag.notices import listed
from nedag.tables.doubts.doubt import Doubt, as_is, assume, can_spare, unclaimed
from nedag.tables.remarks import question, refusal
from nedag.tables.variables import Study
from nedag.tables.variables.field import Field
from nedag.tables.variables.follow_up import choices, coding
from nedag.tables.variables.naming import words

_UNIT = r"(?:time|day|week|wk|month|mo|year|yr|hour)s?"
_ENDPOINT = r"os|pfs|rfs|dfs|efs|dss|mfs|tte|ttp|ttr"
_FOLLOWED = re.compile(
    rf"\b(?:survival|surv|follow ?up|fu|fup|{_ENDPOINT}|aval)\b|\b{_UNIT} (?:to|until|at risk)\b"
    rf"|^(?:surv|fu|follow ?up|[dsr]|pg|{_ENDPOINT}) ?{_UNIT}$|^(?:ttodeath|lenfol|pyears)$"
)
_TIME = re.compile(
    rf"(?:.* )?(?:[a-z]{{0,4}}time|duration|durat|tenure)(?: .*)?|(?:.* )?{_UNIT}|t|{_UNIT} .*"
)
_NO_TIME = re.compile(
    r"\b(?:age|birth|start|entry|wait\w*|diag\w*|per|old|rate|date)\b|^(?:years?|month|hour)$"
)
_ENDED = (
    r"event|death|died|dead|deceased|relapse|recurrence|recur|progression|fail(?:ure|ed)?|churn"
)
_STATUS = re.compile(
    rf"(?:.* )?(?:{_ENDED}|cens|censor(?:ed|ing)?|cnsr|mortality)(?: .*)?"
    r"|(?:(?:vital|survival|surv|patient|fu|follow ?up|final|last|censor) ?)?status|delta|fu?stat"
    r"|alive|outcome|observed"
)
_GENERIC = re.compile(
    rf"\b(?:{_UNIT}|to|until|in|of|n)\b|(?:time|status|stat|event|cens\w*|ind)\b| "
)
# As "pfs" beside "pfs_months" does, or "pgstat" beside "pgtime".
_ENDS_TOO = re.compile(rf"(?:status|stat|event|ind)\b|^(?:{_ENDPOINT})$")
_FEWEST_TIMES = 8
_MOST_OUTCOMES = 4


class _Pair(NamedTuple):
    time: Field
    status: Field
    alike: bool  # as "os_months" and "os_status" are


def follow_up(study: Study) -> Doubt | None:
    """Read as an ordinary number, a censored time gives wrong effects."""
    if study.reading.follow_up:
        return None
    if not (pairs := _pairs(study)):
        return _unnamed_status(study)
    time, status, _ = pairs[0]
    names, given = [time.name, status.name], {"time": time.name, "event": status.name}
    seen = f"{time.name} looks like a time to an event, with {status.name} as its status."
    if time.role:
        fixes = {
            "It is a follow-up time": {"time": None, "lags": None},
            "It orders repeated measurements": as_is("likely_follow_up"),
        }
        raise refusal("invalid_reading", f"{seen} Then it is no time course: unset `time`.", fixes)
    if coding(status.column).event is None:
        message = f"{seen} Which value of {status.name} means the event?"
        if status.measured and set(status.values[status.present]) == {1, 2}:
            message += " In R's survival tables it is 2."
        answers = {**_answers(status, given), "It is no follow-up": as_is("likely_follow_up")}
        return Doubt(question("likely_follow_up", message, names, answers))
    event = coding(status.column).event
    public = f"{seen} The pair is one outcome."
    more = {
        label: patch
        for label, patch in _answers(status, given).items()
        if patch["follow_up"]["event_value"] != event
    }
    message, other = f"{seen} The event is {event}.", "It is no follow-up"
    patch = {"follow_up": given}
    return assume(
        "likely_follow_up", message, names, patch, other, more, "design_follow_up", public=public
    )


def _unnamed_status(study: Study) -> Doubt | None:
    """A yes or no right beside a follow-up time may be its event, as "stroke" is, or be "sex"."""
    free = unclaimed(study)
    for place, time in enumerate(free):
        if re.search(r"follow ?up|^fu ?time", words(time.name)) and _may_be_followed(time, study):
            beside = [f for f in free[max(place - 1, 0) : place + 2] if f.kind == "binary"]
            statuses = [f for f in beside if coding(f.column).event and can_spare(study, f)]
            answers = {
                f"It is {f.name}": {"follow_up": {"time": time.name, "event": f.name}}
                for f in reversed(statuses)
            }
            if answers:
                message = f"{time.name} looks like a time to an event. Which column is the event?"
                answers["It is no follow-up"] = as_is("likely_follow_up")
                return Doubt(question("likely_follow_up", message, [time.name], answers))
    return None


def other_follow_ups(study: Study) -> Doubt | None:
    """A graph has one follow-up. Another would count as complete times, and as a cause."""
    if study.reading.follow_up is None:
        return None
    pairs = [pair for pair in _pairs(study) if pair.alike and pair.time.used]
    fields = {field.name: field for pair in pairs for field in (pair.time, pair.status)}
    if not pairs or not can_spare(study, *fields.values()):
        return None
    message = f"One follow-up is studied at a time, so {listed(list(fields))} are left out."
    unset = dict.fromkeys(("event_value", "censored_value"))
    more = {
        f"Study {time.name} instead": {
            "follow_up": {"time": time.name, "event": status.name, **unset}
        }
        for time, status, _ in pairs[:3]
    }
    patch = {"use": dict.fromkeys(fields, False)}
    return assume(
        "other_follow_ups", message, fields, patch, "Use them as they are", more, public=True
    )


def _pairs(study: Study) -> list[_Pair]:
    """The likeliest first: named for survival, named alike, about death, and then near."""
    free = unclaimed(study) + [field for field in study.fields if field.role == "time"]
    statuses = [f for f in free if 2 <= f.distinct <= _MOST_OUTCOMES and _may_end(f)]
    times = [f for f in free if _may_be_followed(f, study)] if statuses else []
    places, ranked = {field.name: place for place, field in enumerate(study.fields)}, []
    for time in times[:20]:
        followed = bool(_FOLLOWED.search(words(time.name)))
        for status in statuses[:20]:
            name, stems = words(status.name), [_stem(f.name) for f in (time, status)]
            alike = all(stems) and max(stems).startswith(min(stems))
            plain = bool(_STATUS.fullmatch(name)) and (followed or alike or _says_little(stems))
            twin = alike and stems[0] == stems[1] and (followed or bool(_ENDS_TOO.search(name)))
            if (plain or twin) and _fits(status, followed):
                mortal = bool(re.search(r"^os\b|dea[dt]|died|vital", name))
                apart = abs(places[time.name] - places[status.name])
                ranked.append(((not mortal, not alike, not followed, apart), time, status, alike))
    ranked.sort(key=lambda found: found[0])
    return [_Pair(*found[1:]) for found in ranked if can_spare(study, found[2])]


def _stem(name: str) -> str:
    return _GENERIC.sub("", words(name))


def _says_little(stems: list[str]) -> bool:
    """As "time (days)" does. A duration beside "death" may be that of an illness."""
    lasted = stems[0] in ("duration", "durat", "tenure")
    return not stems[0] or (lasted and stems[1] in ("", "delta", "churn", "observed"))


def _may_end(field: Field) -> bool:
    numbers = field.column.numbers
    return field.kind in ("numeric", "binary", "categorical") and not (numbers % 1 > 0).any()


def _fits(status: Field, followed: bool) -> bool:
    """Unknown words, as "good" and "poor", make a status only beside a time named for survival."""
    if words(status.name) in ("outcome", "observed", "alive") and not followed:
        return False
    found = coding(status.column)
    codes = status.measured and np.nanmax(status.values) <= 3
    return bool(followed or codes or found.event or found.censored)


def _may_be_followed(field: Field, study: Study) -> bool:
    name = words(field.name)
    followed = _FOLLOWED.search(name)
    if _NO_TIME.search(name) or not (followed or _TIME.fullmatch(name)):
        return False
    if field.kind != "numeric" or not field.measured or field.distinct < _FEWEST_TIMES:
        return False
    x = field.values[field.present]
    if not (field.used or field.role) or x.min() < 0:
        return False
    # The times of a time course come on a grid, or several to a subject.
    values, counts = np.unique(x, return_counts=True)
    steps, subject = np.diff(values), study.role("subject")
    grid = np.mean(np.isclose(steps, np.median(steps))) > 0.9 and counts.std() < 0.1 * counts.mean()
    panel = subject is not None and len(x) > 2.5 * len(subject.levels()[1])
    calendar = x.min() > 1800 and x.max() < 2100
    return not (grid or calendar or (panel and not followed))


def _answers(status: Field, given: dict[str, Any]) -> dict[str, Any]:
    return {
        label: {"follow_up": given | values} for label, values in choices(status.column).items()
    }
