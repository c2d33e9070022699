"""A column as points in time, and which row follows which."""

import re
import warnings
from bisect import bisect_left
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nedag.arrays import Bools, Floats, Ints
from nedag.errors import NedagError
from nedag.tables.reading import Reading
from nedag.tables.remarks import refusal
from nedag.tables.shapes import is_date
from nedag.tables.variables.field import Field

UNDO = {"It is no time course": {"time": None, "lags": None}}
_CLOCK = re.compile(r"(?:(\d+)(?: days?,? |[.d] ?))?(\d+):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([ap]m)?")
_DAY_OR_MONTH = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d\d(?:\d\d)?)(?!\d)")
_QUARTER = re.compile(r"(\d{4})[ -]?q([1-4])|q([1-4])[ /-]?(\d{4})")
_NUMBERED = re.compile(r"([^\W\d_]*(?: [^\W\d_]+)?)[ _.]*([-+]?\d+(?:[.,]\d+)?)[ _]*([^\W\d_]*)\.?")
_DAYS_IN = {
    r"s|sec(?:ond)?s?": 1 / 86400,
    r"min(?:ute)?s?": 1 / 1440,
    r"h|hr?s?|hours?": 1 / 24,
    r"d|days?": 1.0,
    r"w|wks?|weeks?": 7.0,
    r"m|mos?|months?": 30.4375,
    r"y|yrs?|years?": 365.25,
}
# Visits that have no number. Those before the baseline are negative.
_NAMED = {
    r"screen(?:ing)?|run.?in": -1,
    r"baseline|base|bl|pre(?:.?\w+)?|before|start": 0,
    r"mid\w*|during": 1,
    r"post(?:.?\w+)?|after|end(?: of \w+)?|eot|eos|final": 2,
    r"follow.?up|fu": 3,
}
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_REGULAR = 0.7  # the share of steps that are the usual one
_ALIKE = 2.5  # the longest step of a plan of visits, over the shortest


class AmbiguousDatesError(ValueError):
    """The dates fit with the day first and with the month first, in different orders."""


class Schedule(NamedTuple):
    """For each row.

    previous  the row one step earlier in the same subject, or −1
    position  its time, in steps from the first
    visit     its place among the visits that subjects share, or else among its subject's rows
    shared    whether they share them
    uneven    how many steps were too long or too short to count
    """

    previous: Ints
    position: Floats
    visit: Ints
    shared: bool
    uneven: int


def schedule(clock: Field, groups: Ints, reading: Reading) -> Schedule:
    """Raises where the column is no time, or a subject has two rows at one."""
    times = _times(clock, groups, reading.day_first)
    order = np.lexsort([times, groups])
    order = order[~np.isnan(times[order])]
    t, same = times[order], np.diff(groups[order]) == 0
    if not same.any():
        raise _refusal(f"No subject has two rows with a {clock.name}. Choose other columns.")
    if (np.diff(t)[same] == 0).any():
        raise _refusal(
            f"Several rows have the same {clock.name}. Mark the column that names the subject, "
            "and keep one row for each subject and time."
        )
    first = np.maximum.accumulate(np.where(np.append(False, same), 0, np.arange(len(t))))
    plan = _visits(t, same)
    visits, planned = plan or _visits(t - t[first], same) or (np.arange(len(t)) - first, t)
    steps = np.diff(planned)
    usual = np.quantile(steps[same], 0.5, method="lower")
    follows = same & (np.abs(steps / usual - 1) <= 0.5)
    if planned is not t and np.mean(np.abs(steps[same] / usual - 1) < 0.15) < _REGULAR:
        follows = _alike(steps, same & (np.diff(visits) == 1))
    if reading.even_steps:
        follows = same & (np.diff(visits) == 1)
    previous, visit = np.full(len(times), -1), np.zeros(len(times), np.int64)
    previous[order[1:][follows]], visit[order] = order[:-1][follows], visits
    position = (times - t.min()) / np.diff(t)[follows].mean()
    return Schedule(previous, position, visit, plan is not None, int((same & ~follows).sum()))


def _visits(t: Floats, same: Bools) -> tuple[Ints, Floats] | None:
    """Each row's visit and its usual time, where subjects come within common windows.

    Windows are parted by the widest gaps in the times that put no subject twice in one.
    """
    values, place = np.unique(t, return_inverse=True)
    gaps = np.diff(values)
    widths = np.unique(gaps)

    def windows(width: float) -> Ints:
        return np.append(0, np.cumsum(gaps >= width))[place]

    too_wide = bisect_left(widths, True, key=lambda w: not np.diff(windows(w))[same].all())
    visit = windows(widths[too_wide - 1])
    if 2 * (visit.max() + 1) > len(t) or np.mean(np.diff(visit)[same] == 1) < 0.5:
        return None
    return visit, pd.Series(t).groupby(visit).transform("median").to_numpy()


def _alike(steps: Floats, adjacent: Bools) -> Bools:
    """The most steps of which none is much longer than another."""
    ordered = np.sort(steps[adjacent])
    within = np.searchsorted(ordered, _ALIKE * ordered, "right") - np.arange(len(ordered))
    shortest = ordered[within.argmax()]
    return adjacent & (steps >= shortest) & (steps <= _ALIKE * shortest)


def _refusal(message: str) -> NedagError:
    return refusal("invalid_reading", message, UNDO)


def _times(clock: Field, groups: Ints, day_first: bool | None) -> Floats:
    """Its ordered levels, its numbers, or what its labels say."""
    column = clock.column
    if clock.ordered:
        return clock.values
    if not column.text_counts:
        packed = clock.kind == "date" and 1.9e7 < np.nanmin(column.numbers) < 2.2e7
        return _days(pd.Series(column.numbers), "%Y%m%d") if packed else column.numbers
    keys, first_rows = column.levels()
    labels = [(column.label(row) or "").lower() for row in first_rows.tolist()]
    if (found := _on_a_clock(labels)) is not None:
        return _past_midnight(np.append(found, np.nan)[keys], groups)
    if (found := _visit_names(labels)) is None and all(map(_starts_with_a_date, labels[:500])):
        found = _dates(labels, day_first)
    if found is None or np.isnan(found).any():
        raise _refusal(
            f"{clock.name} does not hold times like 12, 2024-03-31, 9:30 or Week 4 throughout. "
            "Correct it, or give its levels an order."
        )
    return np.append(found, np.nan)[keys]


def _starts_with_a_date(label: str) -> bool:
    return is_date(label) or bool(re.match(r"\d{4}-\d\d", label))


def _on_a_clock(labels: list[str]) -> Floats | None:
    hours = []
    for label in labels:
        if not (match := _CLOCK.fullmatch(label)):
            return None
        day, hour, minute, second = (
            float((x or "0").replace(",", ".")) for x in match.groups()[:4]
        )
        hour = hour % 12 + 12 * (match[5] == "pm") if match[5] else hour
        hours.append(24 * day + hour + minute / 60 + second / 3600)
    return np.array(hours)


def _past_midnight(hours: Floats, groups: Ints) -> Floats:
    """Times of day start again at 0, which shows if each subject's rows are in order."""
    steps = pd.Series(hours).groupby(groups).diff()
    if np.nanmax(hours) >= 24 or (steps % 24 > 12).any():
        return hours
    return hours + 24 * (steps < 0).groupby(groups).cumsum().to_numpy()


def _visit_names(labels: list[str]) -> Floats | None:
    """Such as "V1", "Day 0", "6 months", "2020 Q3" or "March", and "Baseline" among them."""
    numbered, named, units = {}, {}, {}
    for label in labels:
        ranks = [rank for pattern, rank in _NAMED.items() if re.fullmatch(pattern, label)]
        if quarter := _QUARTER.fullmatch(label):
            numbered[label] = 4.0 * int(quarter[1] or quarter[4]) + int(quarter[2] or quarter[3])
        elif label[:3] in _MONTHS and is_date(label + " 2000"):
            numbered[label] = 1.0 + _MONTHS.index(label[:3])
        elif (match := _NUMBERED.fullmatch(label)) and not is_date(label):
            numbered[label], units[label] = float(match[2].replace(",", ".")), match[3] or match[1]
        elif ranks:
            named[label] = ranks[0]
        else:
            return None
    if len({unit for label, unit in units.items() if numbered[label]}) > 1:
        for label, unit in units.items():
            days = (days for pattern, days in _DAYS_IN.items() if re.fullmatch(pattern, unit))
            numbered[label] *= next(days, np.nan) if numbered[label] else 0
    known = np.unique(list(numbered.values())) if numbered else np.array([1.0])
    step = float(np.median(np.diff(known))) if len(known) > 1 else 1.0
    origin = 0.0 if known[0] > 0 else known[0] - step
    later = sorted({rank for rank in named.values() if rank > 0})
    for label, rank in named.items():
        last = known[-1] if numbered else 0.0
        numbered[label] = (
            origin + rank * step if rank <= 0 else last + (1 + later.index(rank)) * step
        )
    return np.array([numbered[label] for label in labels])


def _dates(labels: list[str], day_first: bool | None) -> Floats:
    """3/4/2024 is read the one way that fits all its column. If two do, they must agree."""
    if not _DAY_OR_MONTH.match(labels[0]):
        days = _days(pd.Series(labels).str.upper(), "ISO8601")
        return _days(pd.Series(labels).str.upper(), "mixed") if np.isnan(days).any() else days
    orders = (True, False) if day_first is None else (day_first,)
    ways = [
        _days(pd.Series([_year_first(each, way) for each in labels]), "mixed") for way in orders
    ]
    fitting = [days for days in ways if not np.isnan(days).any()] or ways[:1]
    if len(fitting) == 2 and (np.argsort(fitting[0]) != np.argsort(fitting[1])).any():
        raise AmbiguousDatesError
    if len(fitting) == 1 or len(labels) < 3:
        return fitting[0]
    return min(fitting, key=lambda days: np.log(np.diff(np.unique(days))).std())


def _year_first(label: str, day_first: bool) -> str:
    if not (match := _DAY_OR_MONTH.match(label)):
        return ""
    day, month = (match[1], match[3]) if day_first else (match[3], match[1])
    year = match[4] if len(match[4]) == 4 else ("20" if match[4] < "69" else "19") + match[4]
    rest = label[match.end() :].upper()
    return f"{year}-{month:0>2}-{day:0>2}{rest}" if int(month) <= 12 else ""


def _days(dates: "pd.Series[Any]", layout: str) -> Floats:
    with warnings.catch_warnings(action="ignore"):
        moments = pd.to_datetime(dates, format=layout, errors="coerce", utc=True)
    return ((moments - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)).to_numpy(float)
