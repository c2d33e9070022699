"""The trend and the seasons that the variables of a time course may share."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre
from scipy.stats import chi2

from nedag.arrays import Floats, Ints
from nedag.notices import listed
from nedag.tables.cells import Column
from nedag.tables.variables.field import Field, as_numbers, residuals
from nedag.tables.variables.study import Study
from nedag.tables.variables.subjects import means_by, subjects_of

_MOST_VISITS = 60
_ROWS_A_VISIT = 5
_ROWS_A_COLUMN = 10
_DEGREES = (2, 3, 5, 8, 12)
_PERIODS = (4, 7, 12, 24)  # of any shape: quarters, weekdays, months and hours
_MOST_TERMS = 6
_MOST_ROWS = 20_000
_PADDING = 16
_CHANCE = 0.01


class _Term(NamedTuple):
    """`tries` is how many like it were looked at."""

    words: str
    fields: list[Field]
    tries: int = 1


def adjust_for_trend(study: Study) -> Study:
    """The step for `trend`.

    Visits get an offset each. A longer course gets a line, and then one by one the curves and
    seasons that clearly explain some variable beyond what the earlier values do.
    """
    if not study.reading.trend or (course := study.course) is None:
        return study
    rows, time = len(course.visit), course.position
    visits, terms = len(np.unique(course.visit)), []
    if few := visits <= min(_MOST_VISITS, rows / _ROWS_A_VISIT):
        terms += [_Term("each visit", [_groups("(visit)", course.visit)])] * (visits > 1)
    if not (few and course.shared) and np.ptp(time):
        terms.append(_Term("a trend", _curve(time, range(1, 2))))
        while len(terms) < _MOST_TERMS and (term := _clearest(study, time, terms)):
            terms.append(term)
    if not terms:
        return study
    found = {field.name: field for term in terms for field in term.fields}
    said = f"Every variable was adjusted for {listed([*dict.fromkeys(t.words for t in terms)])}."
    context = (*study.context, *found.values())
    return study.designed("trend", said, [study.reading.time or ""], context=context)


def _clearest(study: Study, time: Floats, terms: list[_Term]) -> _Term | None:
    rows = np.argsort(time, kind="stable")[:_MOST_ROWS]
    groups = subjects_of(study)[rows]

    def within(fields: list[Field]) -> Floats:
        x = as_numbers(fields)[rows]
        return x - np.column_stack([means_by(each, groups)[groups] for each in x.T])

    known = [field for term in terms for field in term.fields]
    room = len(time) / _ROWS_A_COLUMN - as_numbers(known).shape[1]
    if not (lagged := [field for field in study.lagged if field.kind != "categorical"]):
        return None
    given = within(known + lagged * (len(lagged) < len(rows) / 5))
    left = residuals(within([f for f in study.used if f.name in {g.of for g in lagged}]), given)
    left /= np.linalg.norm(left, axis=0) + 1e-12
    free = len(rows) - given.shape[1] - len(np.unique(groups))
    best, least = None, np.log(_CHANCE / left.shape[1])
    for term in _candidates(time, time[rows], left):
        new = [field for field in term.fields if field.name not in {f.name for f in known}]
        if not new or (block := residuals(within(new), given)).shape[1] > room:
            continue
        unexplained = np.square(residuals(left, block)).sum(axis=0)[left.any(axis=0)]
        gain = -(free - block.shape[1] / 2) * np.log(unexplained.min(initial=1.0) + 1e-12)
        chance = chi2.logsf(min(gain, 1000), block.shape[1]) - max(gain - 1000, 0) / 2
        if (chance := chance + np.log(term.tries)) < least:
            best, least = term, chance
    return best


def _candidates(time: Floats, seen: Floats, left: Floats) -> Iterator[_Term]:
    for degree in _DEGREES:
        yield _Term("a trend", _curve(time, range(2, degree + 1)), 2 * len(_DEGREES))
    for period in _PERIODS:
        if np.ptp(time) >= 2 * period:
            phase = _groups(f"(season of {period} steps)", np.rint(time) % period)
            yield _Term(f"a season of {period} steps", [phase], 2 * len(_PERIODS))
    steps = np.rint(seen - seen.min()).astype(np.int64)
    if not 8 <= (span := int(steps.max()) + 1) <= 5 * _MOST_ROWS:
        return
    # The periodogram's highest peak, among waves that fit in one and a half times or more.
    slowest, size = 3 * _PADDING // 2, _PADDING * span
    power = np.zeros(size // 2 + 1)
    for x in left.T:
        power = np.maximum(power, np.abs(np.fft.rfft(np.bincount(steps, x), size)))
    cycle = size / (slowest + int(power[slowest:-_PADDING].argmax()))
    waves = {"sine": np.sin(2 * np.pi * time / cycle), "cosine": np.cos(2 * np.pi * time / cycle)}
    fields = [_line(f"(season of {cycle:.4g} steps, {name})", x) for name, x in waves.items()]
    yield _Term(f"a season of {cycle:,.0f} steps", fields, span)


def _curve(time: Floats, degrees: range) -> list[Field]:
    basis = legendre.legvander(2 * (time - time.min()) / np.ptp(time) - 1, degrees[-1])
    return [_line(f"(trend {degree})", basis[:, degree]) for degree in degrees]


def _line(name: str, x: Floats) -> Field:
    return Field(Column(name, x), "numeric", x, role="time")


def _groups(name: str, labels: Floats | Ints) -> Field:
    levels, codes = np.unique(labels, return_inverse=True)
    names = tuple(f"{level + 1:.0f}" for level in levels)
    return Field(
        Column(name, codes.astype(float)), "categorical", codes.astype(float), names, role="time"
    )
