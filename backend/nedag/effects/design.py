"""Choose the terms of the outcome's regression, by double selection.

A term enters if it is tied to either end (Belloni, Chernozhukov and Hansen, 2014). Bias is the
product of the two ties, so the bar is low for the exposure, where a needless term costs only
precision. It is higher for the outcome, where one would also make the noise look too small.
Nothing that enters is shrunk, so the exposure's term is a regression of residual on residual.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from nedag.arrays import Floats
from nedag.effects.rows import Covariate, Rows
from nedag.effects.selection import Selection
from nedag.effects.splines import curve_basis, level_basis

_MOST_ROWS = 10_000  # for choosing; the fit takes them all
_MOST_CURVED = 30
_MOST_CROSSED = 12
_ROWS_A_TERM = 5


class Term(NamedTuple):
    """A product of one column of the exposure and two of the covariates. Column 0 is constant."""

    exposure: int
    first: int
    second: int = 0


class _Bars(NamedTuple):
    """The squared t statistic that a term needs with the exposure, and with the outcome."""

    exposure: float
    outcome: float


@dataclass(frozen=True)
class Design:
    """The regression's columns are `basis(x)[:, powers] * factors`.

    owners  the covariate that each column is a function of; empty for every other column
    """

    basis: Callable[[Floats], Floats]
    powers: list[int]
    factors: Floats
    owners: list[str]

    def at(self, x: Floats) -> Floats:
        """What `factors` are multiplied by at these values of the exposure."""
        return np.column_stack([np.ones(len(x)), self.basis(x)])[:, self.powers]


class _Columns:
    """The columns of the covariates, and the terms that may be made of them."""

    def __init__(self, rows: int) -> None:
        self.values, self.owners = [np.ones(rows)], [""]
        self.bars: dict[Term, _Bars] = {}

    def add(self, owner: str, block: Floats) -> list[int]:
        self.values += list(block.T)
        self.owners += [owner] * block.shape[1]
        return list(range(len(self.values) - block.shape[1], len(self.values)))

    def offer_curves(self, columns: list[int]) -> None:
        self.bars |= {Term(0, c): _Bars(2 + k / 2, 5 + k / 2) for k, c in enumerate(columns)}

    def of(self, terms: Iterable[Term], exposure: Floats, step: int = 1) -> Floats:
        values = [column[::step] for column in self.values]
        return np.array([exposure[::step, k] * values[a] * values[b] for k, a, b in terms]).T


def choose_design(rows: Rows, contrast: tuple[float, float]) -> Design:
    """`contrast` holds the two values of the exposure that are compared."""
    n, step = len(rows.x), 1 + len(rows.x) // (_MOST_ROWS + 1)
    wiggles = int(np.clip(n**0.5 // 3, 1, 10))
    basis = level_basis(rows.x, contrast) if rows.levelled else curve_basis(rows.x, wiggles)
    exposure = np.column_stack([np.ones(n), basis(rows.x)])
    ends = basis(np.array(contrast))
    size = exposure.shape[1] - 1

    def compared(size: int) -> Floats:
        """The combination of the exposure's columns that the contrast measures."""
        return exposure[::step, 1 : size + 1] @ (ends[1] - ends[0])[:size]

    columns = _Columns(n)
    events = min(rows.y.sum(), n - rows.y.sum()) if rows.binary else n
    budget = int(min(n, 5 * events) / _ROWS_A_TERM)
    terms, leading = _offer_covariates(columns, rows, min(wiggles, 8), budget)

    def selection(target: Floats, given: list[Term], side: int) -> list[Term]:
        """`given`, and what a forward search adds to it."""
        offered = [t for t, bars in columns.bars.items() if t not in given and bars[side] < np.inf]
        search = Selection(columns.of([*given, *offered], exposure, step), target, len(given))
        found = search.forward([columns.bars[t][side] for t in offered], max(budget // 3, 2))
        return [*given, *(offered[at] for at in found)]

    # The exposure's own prediction is the one summary of the covariates that matters for bias.
    first = compared(size if rows.levelled else 1)
    terms = selection(first, terms, 0)
    weights = Selection(columns.of(terms, exposure, step), first, len(terms)).weights()
    predicted = columns.of(terms, exposure) @ weights
    changing = range(1, min(size, 2 if rows.levelled else 3) + 1)
    if predicted.std() > 1e-6 * first.std():
        summary = columns.add("", curve_basis(predicted.round(9), min(wiggles, 5))(predicted))
        columns.offer_curves(summary[1:])
        columns.bars |= {Term(k, c): _Bars(np.inf, 4 + k) for k in changing for c in summary[:3]}
        if rows.levelled and events >= 30:  # or rows that could go either way would count more
            terms += [Term(k, summary[0]) for k in changing]
    for block in leading:
        columns.bars |= {
            Term(k, c): _Bars(np.inf, 6 if k + j == 1 else 10)
            for k in changing
            for j, c in enumerate(block[:2])
        }

    own = [Term(k + 1, 0) for k in range(size)]
    terms = selection(rows.y[::step], [*terms, *own], 1)
    terms = [term for term in terms if term not in own]
    if not rows.levelled:
        # The best size would leave a bias as large as the noise, so take two more.
        search = Selection(columns.of([*terms, *own], exposure, step), rows.y[::step], len(terms))
        size = min(size, search.best_length() + 2)
    plain = selection(compared(size), [term for term in terms if not term.exposure], 0)
    terms = [*plain, *own[:size], *(term for term in terms if term.exposure)]
    return Design(
        basis,
        [term.exposure for term in terms],
        columns.of([term._replace(exposure=0) for term in terms], exposure),
        ["" if t.exposure or t.second else columns.owners[t.first] for t in terms],
    )


def _offer_covariates(
    columns: _Columns, rows: Rows, wiggles: int, budget: int
) -> tuple[list[Term], list[list[int]]]:
    """The terms that enter unasked, and the columns of the covariates that may interact."""

    def tie(covariate: Covariate) -> float:
        if covariate.levelled:
            return np.inf
        line = curve_basis(covariate.values, 1)(covariate.values)[:, 0]
        shapes = np.array([line, np.abs(line) - np.abs(line).mean()])
        return sum(np.sum((shapes @ end / (end.std() or 1)) ** 2) for end in (rows.x, rows.y))

    optional: list[Term] = []
    terms, leading = [Term(0, 0)], []
    ranked = sorted(rows.covariates, key=lambda each: (not each.needed, -tie(each)))
    curved = [each.name for each in ranked if not each.levelled][:_MOST_CURVED]
    for covariate in ranked:
        name, values = covariate.name, covariate.values
        if covariate.levelled:
            plain = block = columns.add(name, level_basis(values)(values))
        else:
            block = columns.add(name, curve_basis(values, wiggles if name in curved else 1)(values))
            plain = block[:1]
            columns.offer_curves(block[1:])
        if covariate.gaps.any():
            plain = [*plain, *columns.add(name, level_basis(covariate.gaps)(covariate.gaps))]
        (terms if covariate.needed else optional).extend(Term(0, column) for column in plain)
        if block and (len(block) < 3 or not covariate.levelled):
            leading.append(block)
    leading = leading[:_MOST_CROSSED]
    columns.bars |= {Term(0, a[0], b[0]): _Bars(6, 10) for a, b in combinations(leading, 2)}
    if len(optional) <= budget:
        return [*terms, *optional], leading
    columns.bars |= dict.fromkeys(optional, _Bars(1, 4))
    return terms, leading
