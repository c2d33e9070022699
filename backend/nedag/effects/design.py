"""Choose the terms of the regressions, by double selection.

A term enters if it is tied to either end (Belloni, Chernozhukov and Hansen, 2014). Bias is the
product of the two ties, so the bar is lower for the exposure, where a needless term costs only
precision. It is higher for the outcome, where one would also make the noise look too small.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
from formulaic.transforms.cubic_spline import natural_cubic_spline
from scipy.linalg import solve

from nedag.arrays import Bools, Floats
from nedag.effects.rows import Rows, means_by

_MOST_ROWS = 20_000  # for choosing; the fit takes them all
_MOST_CURVED = 30
_MOST_CROSSED = 12
_ROWS_A_LINE = 2
_ROWS_A_TERM = 15
_NOTHING_NEW = 1e-6
# A bend too slight to be shown enters shrunk, and may add this share to the estimate's variance.
_DOUBT = 0.3


class Basis(NamedTuple):
    """A variable as a few `columns` of mean 0 and variance 1, and those columns `at` any values."""

    columns: Floats
    at: Callable[[Floats], Floats]


def basis_of(x: Floats, most: int, categorical: bool = False) -> Basis:
    """One column for each level but the commonest, or up to `most` natural cubic splines.

    The splines are uncorrelated. The first is a line and the rest grow wigglier, so that any
    leading columns form a coarser basis.
    """
    centre, scale = x.mean(), x.std() or 1.0
    tail = 0.05 if most < 6 else 0.025  # Harrell's outer knots, past which a curve is straight
    knots = np.unique(np.quantile(x, np.linspace(tail, 1 - tail, most + 1), method="nearest"))
    knots = (knots - centre) / scale
    levels, counts = np.unique(x, return_counts=True) if categorical else (x[:0], x[:0])
    kept = np.argsort(-counts, kind="stable")[1:]
    shares = counts[kept] / len(x)

    def plain(at: Floats) -> Floats:
        if categorical:
            return ((at[:, None] == levels[kept]) - shares) / np.sqrt(shares * (1 - shares))
        return ((at - centre) / scale)[:, None]

    def splines(at: Floats) -> Floats:
        inner = {"knots": knots[1:-1], "lower_bound": knots[0], "upper_bound": knots[-1]}
        return np.array([*natural_cubic_spline(plain(at)[:, 0], **inner, _state={}).values()]).T

    if categorical or len(knots) < 3:
        return Basis(plain(x), plain)
    # A coefficient is the curve's height at a knot. Up to a cubic come powers, and then cosines.
    heights = np.cos(np.outer(np.linspace(0, np.pi, len(knots)), np.arange(len(knots))))
    heights[:, :4] = np.vander(knots, min(len(knots), 4), increasing=True)
    factor = np.asarray(np.linalg.qr((columns := splines(x)) @ heights / np.sqrt(len(x)), "r"))
    table = heights @ np.linalg.pinv(factor * np.sign(factor.diagonal())[:, None], 1e-8)[:, 1:]
    return Basis(columns @ table, lambda at: splines(at) @ table)


class Selection:
    """Forward selection. The first `given` columns are in, and the rest are on offer."""

    def __init__(self, columns: Floats, target: Floats, given: int, spent: int = 0) -> None:
        both = np.column_stack([columns, target / (target.std() or 1)])
        gram = both.T @ both / len(target)
        weights = solve(
            gram[:given, :given] + 1e-8 * np.eye(given), gram[:given, given:], assume_a="pos"
        )
        self.coefficients: Floats = weights[:, -1] * target.std()
        # The Gram matrix of what the regression leaves of each offer, and last of the target.
        self._left = gram[given:, given:] - gram[given:, :given] @ weights
        self._freedom = len(target) - given - spent

    def forward(self, bars: Sequence[float], most: int) -> list[int]:
        """Take offers while one's squared t statistic is above its bar."""
        taken: list[int] = []
        while bars and len(taken) < min(most, self._freedom - 8):
            merits = self._squared_t() / bars
            if merits.max() <= 1:
                break
            taken.append(int(merits.argmax()))
            self._take(taken[-1])
        return taken

    def gains(self) -> Floats:
        """The squared t statistic of each offer, as they are taken in their order."""
        gains = np.zeros(len(self._left) - 1)
        for at in range(len(gains)):
            gains[at] = self._squared_t()[at]
            self._take(at)
        return gains

    def _squared_t(self) -> Floats:
        new = self._left.diagonal()[:-1]
        explained = self._left[-1, :-1] ** 2 / np.where(new > _NOTHING_NEW, new, np.inf)
        return max(self._freedom, 1) * explained / max(self._left[-1, -1], 1e-12)

    def _take(self, at: int) -> None:
        if (variance := self._left[at, at]) > _NOTHING_NEW:
            self._left = self._left - np.outer(self._left[at], self._left[at] / variance)
            self._freedom -= 1


class Term(NamedTuple):
    """A product of one column of the exposure and two of the covariates. Column 0 is constant."""

    exposure: int
    first: int
    second: int = 0


@dataclass(frozen=True)
class Design:
    """Each of the regression's k columns is one of the exposure's times a factor.

    powers     (k,)  which of the exposure's; 0 is none. The first column is constant
    owners     (k,)  the covariates that each factor is a function of
    shrinkage  (k,)  each coefficient's ridge penalty, as a multiple of its information
    """

    basis: Basis
    powers: Sequence[int]
    factors: Floats
    owners: Sequence[frozenset[str]]
    shrinkage: Floats

    @property
    def columns(self) -> Floats:
        """(n, k), at the rows' own exposure."""
        return np.insert(self.basis.columns, 0, 1, axis=1)[:, self.powers] * self.factors

    def multipliers(self, values: Sequence[float]) -> Floats:
        """What `factors` are multiplied by at each of these values of the exposure."""
        return np.insert(self.basis.at(np.array(values)), 0, 1, axis=1)[:, self.powers]

    def only(self, wanted: Callable[[int, frozenset[str]], bool]) -> "Design":
        """The columns whose power and owners are wanted."""
        kept = [at for at, power in enumerate(self.powers) if wanted(power, self.owners[at])]
        return replace(
            self,
            powers=[self.powers[at] for at in kept],
            factors=self.factors[:, kept],
            owners=[self.owners[at] for at in kept],
            shrinkage=self.shrinkage[kept],
        )

    def additive(self) -> "Design":
        """Without the terms in which the exposure meets a covariate."""
        return self.only(lambda power, owners: not (power and owners))


@dataclass(frozen=True)
class Problem:
    """What terms are chosen for: the regression of `y` on the exposure `x` and the covariates.

    ends       the two values of x that are compared
    needed     covariates that enter however few the rows are
    used       the rows that the comparison rests on
    steady     whether x is the same throughout each cluster
    events     how many terms the outcome can bear, in rows' worth
    mediators  covariates that may act together with the exposure, whatever the evidence
    """

    rows: Rows
    x: Floats
    y: Floats
    ends: tuple[float, float]
    covariates: Sequence[str]
    needed: Collection[str]
    used: Bools
    steady: bool
    events: float
    mediators: Collection[str] = ()

    def compared(self, columns: Floats, some: Bools) -> Floats:
        """Columns of `some` rows: less their group's mean, or as one row for a steady cluster."""
        clusters, groups = self.rows.clusters, self.rows.groups
        if self.steady and clusters is not None:
            return means_by(np.unique(clusters[some], return_inverse=True)[1], columns)
        if groups is None:
            return columns
        return columns - means_by(groups[some], columns)[groups[some]]

    def offsets(self, some: Bools) -> int:
        """The degrees of freedom that the groups of these rows take."""
        return 0 if self.rows.groups is None else len(np.unique(self.rows.groups[some]))


# The summary of the covariates belongs to all of them.
SUMMARY = frozenset(["\nsummary"])


class _Columns:
    """The columns of the covariates, and the squared t that a term needs with x and with y."""

    def __init__(self, problem: Problem, exposure: Floats) -> None:
        self.problem, self.exposure = problem, exposure
        self.values, self.owners = [np.ones(len(exposure))], [frozenset[str]()]
        self.bars: dict[Term, tuple[float, float]] = {}
        clusters, step = problem.rows.clusters, 1 + problem.used.sum() // (_MOST_ROWS + 1)
        if clusters is None or clusters.max() < _MOST_ROWS / 10:  # small ones stay whole
            clusters = np.arange(len(exposure))
        self.some = problem.used & (
            np.random.default_rng(0).permutation(len(clusters))[clusters] % step == 0
        )

    def add(self, owners: Iterable[str], block: Floats) -> list[int]:
        self.values += list(block.T)
        self.owners += [frozenset(owners)] * block.shape[1]
        return list(range(len(self.values) - block.shape[1], len(self.values)))

    def offer_curves(self, columns: list[int]) -> None:
        self.bars |= {Term(0, c): (4 + k / 2, 5 + k / 2) for k, c in enumerate(columns)}

    def of(self, terms: Iterable[Term], some: Bools | slice = slice(None)) -> Floats:
        exposure, values = self.exposure[some], [column[some] for column in self.values]
        return np.array([exposure[:, k] * values[a] * values[b] for k, a, b in terms]).T

    def selection(self, given: list[Term], offered: list[Term], target: Floats) -> Selection:
        problem, some = self.problem, self.some
        both = np.column_stack([self.of([*given, *offered], some), target[some]])
        both = problem.compared(both, some)
        return Selection(both[:, :-1], both[:, -1], len(given), problem.offsets(some))

    def selected(self, given: list[Term], target: Floats, side: int, most: float) -> list[Term]:
        """`given`, and what a forward search adds to it."""
        offered = [t for t, bars in self.bars.items() if t not in given and bars[side] < np.inf]
        bars = [self.bars[term][side] for term in offered]
        found = self.selection(given, offered, target).forward(bars, max(int(most), 2))
        return [*given, *(offered[at] for at in found)]


def choose_design(problem: Problem) -> Design:
    """Lines for all covariates if the rows can bear them, and the curves and products that help."""
    x, y = problem.x, problem.y
    units = len(problem.compared(x[problem.used, None], problem.used)) - problem.offsets(
        problem.used
    )
    wiggles, most = int(np.clip(max(units, 1) ** 0.5 // 3, 2, 10)), units / _ROWS_A_TERM
    basis = basis_of(x, wiggles)
    columns = _Columns(problem, np.insert(basis.columns, 0, 1, axis=1))
    size, line = columns.exposure.shape[1] - 1, columns.exposure[:, 1]
    terms, leading, optional = _offer_covariates(columns, min(wiggles, 8))
    if len(terms) + len(optional) <= 1 + units / _ROWS_A_LINE:
        terms += optional
    else:
        # Among so many, chance alone would pass low bars, and fit the noise of both ends.
        bar = np.log(len(optional) + len(columns.bars) + 1)
        columns.bars = {term: (a + bar, b + bar) for term, (a, b) in columns.bars.items()}
        columns.bars |= dict.fromkeys(optional, (1.5 * bar, 1.5 * bar))
        most = units / _ROWS_A_LINE / 3

    terms = columns.selected(terms, line, 0, most)
    changing = range(1, min(size, 3) + 1)
    # The exposure's own prediction is the one summary of the covariates that matters for bias.
    predicted = columns.of(terms) @ columns.selection(terms, [], line).coefficients
    if predicted.std() > 1e-6 and not problem.mediators:
        summary = columns.add(SUMMARY, basis_of(predicted.round(9), min(wiggles, 5)).columns)
        columns.offer_curves(summary[1:])
        columns.bars |= {Term(k, c): (np.inf, 4 + 2 * k) for k in changing for c in summary[:3]}
    for block in leading:
        columns.bars |= {
            Term(k, c): (np.inf, 6 if k + j == 1 else 10)
            for k in changing
            for j, c in enumerate(block[:2])
        }
        if columns.owners[block[0]] <= set(problem.mediators) and problem.events >= 30:
            terms.append(Term(1, block[0]))

    own = [Term(k + 1, 0) for k in range(size)]
    terms = columns.selected([*terms, *own], y, 1, most * min(problem.events / max(units, 1), 1))
    terms = [term for term in terms if term not in own]
    change = np.diff(basis.at(np.array(problem.ends)), axis=0)[0]
    shrinkage = _bends(columns.selection(terms, own, y).gains(), change) if size > 1 else [0.0]
    plain = [term for term in terms if not term.exposure]
    if 3 < (kept := len(shrinkage)) < size:
        # A whole spline with fewer knots follows a curve better than a finer one's first columns.
        basis = basis_of(x, kept)
        columns.exposure = np.insert(basis.columns, 0, 1, axis=1)
        change = np.diff(basis.at(np.array(problem.ends)), axis=0)[0]
        shrinkage = shrinkage[: (kept := len(change))]
    if kept > 1:
        plain = columns.selected(plain, columns.exposure[:, 1 : kept + 1] @ change[:kept], 0, most)
    crossed = [term for term in terms if 0 < term.exposure <= len(change)]
    terms = [*plain, *own[:kept], *crossed]
    return Design(
        basis,
        [term.exposure for term in terms],
        columns.of([term._replace(exposure=0) for term in terms]),
        [columns.owners[term.first] | columns.owners[term.second] for term in terms],
        np.r_[np.zeros(len(plain)), shrinkage, np.zeros(len(crossed))],
    )


def _bends(gains: Floats, change: Floats) -> list[float]:
    """The shrinkage of each of the exposure's columns that is kept.

    The best number of columns would leave a bias as large as the noise, so two more are taken.
    After a line they are shrunk, the less the more they gain, so that its interval stays narrow.
    """
    best = int((np.cumsum(gains - 4) - 3 * (np.arange(len(gains)) > 0)).argmax()) + 1
    if best > 1:
        return [0.0] * min(best + 2, len(gains))
    excess = np.linalg.norm(change[1:3]) / np.sqrt(_DOUBT) / max(abs(change[0]), 1e-12) - 1
    return [0.0, *(1.2 / (gains[1:3] - 1.2).clip(1e-9)).clip(max=max(excess, 0))]


def _offer_covariates(
    columns: _Columns, wiggles: int
) -> tuple[list[Term], list[list[int]], list[Term]]:
    """The needed lines, the columns of the covariates that may interact, and the other lines."""
    problem, rows = columns.problem, columns.problem.rows

    def tie(name: str) -> float:
        line = rows.values[name] - rows.values[name].mean()
        shapes = np.array([line, np.abs(line) - np.abs(line).mean()]) / line.std()
        return sum(np.sum((shapes @ end / (end.std() or 1)) ** 2) for end in (problem.x, problem.y))

    varying = [name for name in problem.covariates if np.ptp(rows.values[name])]
    ranked = sorted(varying, key=lambda name: (name not in problem.mediators, -tie(name)))
    curved = [name for name in ranked if name not in rows.categories][:_MOST_CURVED]
    optional: list[Term] = []
    terms, leading = [Term(0, 0)], []
    for name in ranked:
        values, categorical = rows.values[name], name in rows.categories
        # The rows in a mediator's tails would carry its part of the effect, so it is stiffer.
        most = min(wiggles, 5) if name in problem.mediators else wiggles
        basis = basis_of(values, most if name in curved else 1, categorical)
        block = columns.add([name], basis.columns)
        plain = block if categorical else block[:1]
        columns.offer_curves(block[len(plain) :])
        (terms if name in problem.needed else optional).extend(Term(0, c) for c in plain)
        if len(block) < 3 or not categorical:
            leading.append(block)
    leading = leading[:_MOST_CROSSED]
    columns.bars |= {Term(0, a[0], b[0]): (6, 10) for a, b in combinations(leading, 2)}
    return terms, leading, optional
