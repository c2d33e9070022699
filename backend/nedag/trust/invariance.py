"""Is a link the same in two groups of rows?

The test is of a target's residuals against its source's features times the group, with every other
regressor free to differ. A regression also changes when a cause is missing from it, or when it runs
against the true direction. So, after Wang, Squires, Belyaeva and Uhler (2018), a link differs only
if no plausible regression finds it the same: its p-value is the largest of theirs.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from nedag.arrays import Bools, Floats, Ints
from nedag.model.data import Data
from nedag.model.logit import laplace
from nedag.trust.dependence import Regression, p_value

Arrow = tuple[int, int]
Graph = set[Arrow]
Parents = tuple[int, ...]

_FEWEST_ROWS = 10  # beyond those that the regressors use up
_MOST_ROWS = 2500  # of each group
_PENALTY = 2.5  # the χ² that a feature of the pooled curve must gain
_SHARES = (0.6, 0.2, 0.2)  # of the pooled curve, a line, and any curve
_SETTLED = 0.2  # from here on, a larger p-value would change nothing
_HELPS = 0.05
_VOTE = 1.1
_REVERSIBLE = 0.8  # the share of a link's evidence that its reverse must have, to be plausible
_LOG_ODDS = np.array([[-1.5], [1.5]])  # a contrast so wide that the weights' prior is weak


class Test(NamedTuple):
    """`evidence` is the nats beyond chance that the link gains, with a curve in each group."""

    p: float
    evidence: float


class Invariance:
    """`graphs` were learned on the pooled rows and on each group. `group` is of the context."""

    def __init__(self, data: Data, group: int, graphs: Sequence[Graph]) -> None:
        self.second: Bools = data.values[:, group] > data.values[:, group].min()
        self._context = tuple(
            int(k) for k in np.flatnonzero(data.context & data.usable) if k != group
        )
        self._graphs = graphs
        # A mean may have moved before its effects arose, or afterwards, as by a batch.
        centred = data.values.copy(order="F")
        numeric = [v.kind == "numeric" for v in data.variables] & data.usable
        for rows in (self.second, ~self.second):
            cells = np.ma.masked_invalid(centred[np.ix_(rows, numeric)])
            centred[np.ix_(rows, numeric)] -= cells.mean(axis=0).filled(0)
        self._views = data, replace(data, values=centred)
        self._test = cache(self._regression)

    def links(self) -> dict[Arrow, Test | None]:
        """The test of each pair that a graph links, or None where it cannot be tested.

        Where the graphs differ on its direction, the evidence decides, and a near tie their vote.
        """
        votes = Counter(arrow for graph in self._graphs for arrow in sorted(graph))
        ranked = sorted(votes, key=lambda arrow: self._evidence(arrow) * _VOTE ** votes[arrow])
        arrows = {frozenset(arrow): arrow for arrow in ranked}
        return {arrow: self._link(*arrow) for arrow in arrows.values()}

    def _causes(self, source: int, target: int) -> list[Parents]:
        """Sets that may be the target's other causes: those of any graph, and then of each."""
        sets = [{k for k, j in graph if j == target} - {source} for graph in self._graphs]
        return list(dict.fromkeys(tuple(sorted(each)) for each in (set().union(*sets), *sets)))

    def _evidence(self, arrow: Arrow) -> float:
        found = self._test(0, *arrow, self._causes(*arrow)[0])
        return -np.inf if found is None else found.evidence

    def _link(self, k: int, j: int) -> Test | None:
        tests = [(k, j, given) for given in self._causes(k, j)]
        if (first := self._test(0, *tests[0])) is None:
            return None
        has_causes = self._views[0].can_have_parents[k]
        if (
            first.p < _SETTLED
            and has_causes
            and self._evidence((j, k)) > _REVERSIBLE * first.evidence
        ):
            tests.append((j, k, self._causes(j, k)[0]))
        largest = first.p
        for test in tests:
            for view in (0, 1):
                if largest < _SETTLED and (found := self._test(view, *test)):
                    largest = max(largest, found.p)
        return first._replace(p=largest)

    def _regression(self, view: int, source: int, target: int, given: Parents) -> Test | None:
        data = self._views[view]
        whole = data.own[:, target] & ~np.isnan(data.values[:, [source, *given]]).any(axis=1)
        groups = [np.flatnonzero(whole & own)[:_MOST_ROWS] for own in (~self.second, self.second)]
        if min(map(len, groups)) < _FEWEST_ROWS + len(given):
            return None
        rows = np.concatenate(groups)
        second = self.second[rows, None]
        sides = np.hstack([second, ~second]).astype(float)
        width = int(np.clip(min(map(len, groups)) ** 0.33, 2, 8))

        def features(k: int, most: int) -> Floats:
            basis = data.bases[k]
            most = basis.rank if basis.kind == "categorical" else min(most, basis.rank)
            return basis.features(data.values[rows, k], most)

        room = len(rows) // (3 * (1 + len(given)))
        common = [features(k, 1) for k in self._context]
        common += [features(k, min(width + 3, room)) for k in given]
        apart = [second * features(k, min(width, room // 3 or 1)) for k in given]
        others = np.hstack([sides, *common, *apart])
        own, tested = features(source, width + 3), second * features(source, width)
        if data.variables[target].kind == "numeric":
            # A bend that the shared curves miss looks like a difference where the groups lie apart.
            finer = [features(k, 3 * width + 3) for k in (*given, source)]
            known = np.hstack([others, own, tested])
            others = np.hstack([others, *_helpful(data.values[rows, target, None], known, finer)])
        clusters = None if data.subjects is None else data.subjects[rows]
        found = []
        for y, weights in _responses(data, target, rows, np.hstack([others, own]), tested, sides):
            regression = Regression(len(rows))
            regression.add(weights * others)
            before, spent = (regression.residuals(y) ** 2).sum(), regression.freedom
            shape = _shape(regression, y, weights * own)
            regression.add(weights * own)
            if regression.freedom < _FEWEST_ROWS or not regression.news(weights * tested).size:
                continue
            # A link may grow or fade in the shape that it has, tilt, or change in any way.
            parts = [second * (own @ shape), tested[:, :1], tested]
            parts = parts if data.bases[source].kind == "numeric" else [tested]
            p = _combined([_p(regression, y, weights * x, clusters) for x in parts])
            regression.add(weights * tested)
            spent -= regression.freedom
            after = (regression.residuals(y) ** 2).sum() + 1e-12
            found.append((p, len(rows) / 2 * np.log(before / after + 1e-12) - spent / 2))
        if not found:
            return None
        return Test(min(len(found) * min(found)[0], 1.0), max(nats for _, nats in found))


def _helpful(y: Floats, known: Floats, offers: list[Floats]) -> Iterator[Floats]:
    """What each offer adds to the known regressors, if that clearly helps to predict y."""
    regression = Regression(len(y))
    regression.add(known)
    for offer in offers:
        added = regression.news(offer).shape[1]
        if 0 < added < regression.freedom / 3 and regression.test(y, offer) < _HELPS:
            regression.add(offer)
            yield offer[:, -added:]


def _responses(
    data: Data, target: int, rows: Ints, x: Floats, tested: Floats, sides: Floats
) -> Iterator[tuple[Floats, Floats]]:
    """What to regress, times weights that even out its noise, and those weights.

    A level of a category gives the residuals of a logit, in which the groups' odds differ freely.
    """
    y = data.values[rows, target, None]
    if data.variables[target].kind == "numeric":
        free = Regression(len(rows))
        free.add(np.hstack([x, tested]))
        room = sides.T @ (1 - (free.basis**2).sum(axis=1, keepdims=True))
        variances = (sides.T @ free.residuals(y) ** 2 + 1e-9) / (room + 1e-3)
        weights = sides @ variances**-0.5
        yield weights * y, weights
        return
    levels = np.unique(y)
    for level in levels[1:] if len(levels) == 2 else levels:
        counts = np.hstack([y != level, y == level]) * 1.0
        chances = laplace(x, _LOG_ODDS, counts).chances[:, 1:]
        weights = np.sqrt(chances * (1 - chances)).clip(1e-3)
        yield ((y == level) - chances) / weights, weights


def _shape(regression: Regression, y: Floats, x: Floats) -> Floats:
    """The weights of the pooled curve, on as many leading features as pay their way."""
    left, x = regression.residuals(y), regression.residuals(x)
    z = (np.linalg.qr(x)[0].T @ left)[:, 0]
    gains = np.cumsum(z**2 * regression.freedom / ((left**2).sum() + 1e-12) - _PENALTY)
    size = 1 + int(gains.argmax())
    weights = np.zeros((x.shape[1], 1))
    weights[:size] = np.linalg.lstsq(x[:, :size], left, rcond=1e-6)[0]
    return weights


def _combined(p: Sequence[float]) -> float:
    """Liu and Xie's Cauchy combination, which holds however the tests are correlated."""
    angles = np.pi * np.clip(p, 1e-300, 0.99)
    return float(np.arctan2(1, np.average(1 / np.tan(angles), weights=_SHARES[: len(p)])) / np.pi)


def _p(regression: Regression, y: Floats, x: Floats, clusters: Ints | None) -> float:
    """Where rows share a subject, the difference must also hold from subject to subject."""
    if not (news := regression.news(x)).size or not regression.news(y).size:
        return 1.0
    p = regression.test(y, x)
    if clusters is None:
        return p
    places = np.unique(clusters, return_inverse=True)[1]
    scores = np.zeros((places.max() + 1, news.shape[1]))
    np.add.at(scores, places, regression.residuals(y) * news)
    if len(scores) < news.shape[1] + 2:
        return 1.0
    ones = np.ones(len(scores))
    explained = ones @ scores @ np.linalg.lstsq(scores, ones)[0]
    return max(p, float(p_value(explained, 1, news.shape[1], len(scores))))
