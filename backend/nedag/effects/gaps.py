"""Multiple imputation by chained equations, with donors matched on their predictions.

What is predicted of a variable is its part in the outcome, so that a U-shaped confounder keeps its
tie. Later variables help to predict a gap, though none is adjusted for.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from scipy.linalg import solve
from scipy.spatial import KDTree

from nedag.arrays import Floats
from nedag.effects.design import Selection, basis_of
from nedag.effects.question import MOST_LEVELS, Asked
from nedag.effects.regression import Inestimable
from nedag.effects.rows import Rows, means_by
from nedag.tobit import beyond_limits

_DONORS = 5
_SWEEPS = 3
_MOST_HELPERS = 12
_MOST_LINES = 25
_LARGE = 200_000  # cells


def imputations(
    rows: Rows, asked: Asked, names: Collection[str], others: Collection[str]
) -> list[Rows]:
    """Copies of the rows in which `names` have no gaps. The likeliest `others` predict them too."""
    gaps = np.any([np.isnan(rows.values[name]) for name in names], axis=0)
    for name in set(names).intersection(rows.limits):
        gaps |= ~np.isnan(rows.limits[name])
    if not gaps.any():
        return [rows]
    for name in names:
        if np.count_nonzero(~np.isnan(rows.values[name])) < _DONORS:
            raise Inestimable(f"{name} has hardly any values in these rows. Leave it out.")
    chain = _Chain(rows, asked, [*names, *_helpers(rows, names, others)])
    count = 5 if len(rows) * len(names) > _LARGE else int(np.clip(40 * gaps.mean(), 5, 10))
    rng = np.random.default_rng(0)
    return [chain.draw(rng) for _ in range(count)]


def _helpers(rows: Rows, names: Collection[str], others: Collection[str]) -> list[str]:
    """Those most correlated with a variable that has gaps, and that have values in those gaps."""

    def scores(name: str) -> Floats:
        x = rows.values[name]
        return np.nan_to_num((x - np.nanmean(x)) / (np.nanstd(x) or 1))

    lacking = [name for name in names if np.isnan(rows.values[name]).any()]
    gaps = np.any([np.isnan(rows.values[name]) for name in lacking], axis=0)
    usable = [
        name
        for name in others
        if lacking
        and (seen := ~np.isnan(rows.values[name]))[gaps].any()
        and seen.sum() >= 4 * _DONORS
    ]
    targets = np.array([scores(name) for name in lacking])
    return sorted(usable, key=lambda name: -np.abs(targets @ scores(name)).max())[:_MOST_HELPERS]


class _Chain:
    """`columns` holds every variable's basis, with zeros where it has a gap."""

    def __init__(self, rows: Rows, asked: Asked, names: list[str]) -> None:
        self.rows, self.asked = rows, asked
        self.gaps = {name: np.isnan(rows.values[name]) for name in names}
        self.bases, self.places, blocks = {}, {}, [np.ones((len(rows), 1))]
        # The outcome of a follow-up is its status too, and a weight may explain a gap.
        for design in (rows.status, np.log(rows.weights)):
            if design is not None and np.ptp(design):
                blocks.append(basis_of(design.astype(float), 1, design is rows.status).columns)
        self.design = list(range(sum(block.shape[1] for block in blocks)))
        for name in names:
            x, seen = rows.values[name], ~self.gaps[name]
            curves = int(np.clip(seen.sum() // 30, 1, 4))
            self.bases[name] = basis = basis_of(x[seen], curves, name in rows.categories)
            first = sum(block.shape[1] for block in blocks)
            blocks.append(np.zeros((len(rows), basis.columns.shape[1])))
            blocks[-1][seen] = basis.columns
            self.places[name] = list(range(first, first + blocks[-1].shape[1]))
        self.columns = np.hstack(blocks)
        self.order = sorted(
            (n for n in names if self.gaps[n].any() or n in rows.limits),
            key=lambda name: self.gaps[name].sum(),
        )
        self.predictors = {name: self._predictors(name) for name in self.order}
        self.indices = {name: self._index(name) for name in self.order}

    def _predictors(self, name: str) -> list[int]:
        """Both ends of the question, all lines if there is room, and whatever else predicts it."""
        seen, ends = ~self.gaps[name], {self.asked.exposure.name, self.asked.outcome.name}
        others = {other: places for other, places in self.places.items() if other != name}
        given = self.design + [c for other in others if other in ends for c in others[other]]
        lines = [
            column
            for other, places in others.items()
            if other not in ends
            for column in (places if other in self.rows.categories else places[:1])
        ]
        if len(lines) <= min(_MOST_LINES, seen.sum() / 5):
            given += lines
        offered = [c for places in others.values() for c in places if c not in given]
        for target in self.places[name][:2]:
            columns = self.columns[seen]
            search = Selection(columns[:, given + offered], columns[:, target], len(given))
            found = [offered[at] for at in search.forward([4] * len(offered), seen.sum() // 20)]
            given, offered = given + found, [c for c in offered if c not in found]
        return given

    def draw(self, rng: np.random.Generator) -> Rows:
        """The first sweep uses only what is complete by then, which is exact for dropout."""
        values, columns = dict(self.rows.values), self.columns.copy()
        for name in self.order:
            columns[:, self.places[name]] = 0
        for _ in range(_SWEEPS if len(self.order) > 1 else 1):
            for name in self.order:
                x, gaps = self.rows.values[name].copy(), self.gaps[name]
                predictors = self._with_design(name, columns)
                if name in self.rows.limits:
                    limits = self.rows.limits[name][~gaps]
                    x[~gaps] = beyond_limits(x[~gaps], limits, predictors[~gaps, 1:], rng)
                if gaps.any():
                    x[gaps] = self._matched(name, x, predictors, self._arms(name, values), rng)
                values[name] = x
                if len(self.order) > 1:
                    columns[:, self.places[name]] = self.bases[name].at(x)
        return replace(self.rows, values=values)

    def _arms(self, name: str, values: dict[str, Floats]) -> Floats:
        """A donor comes from the same level of the exposure, as the levels may differ in spread."""
        exposure = self.asked.exposure
        return np.nan_to_num(values[exposure.name]) * (exposure.levelled and name != exposure.name)

    def _with_design(self, name: str, columns: Floats) -> Floats:
        """Its predictors, their products with the exposure, and its cluster's other values."""
        predictors, seen = columns[:, self.predictors[name]], ~self.gaps[name]
        exposure = self.places[self.asked.exposure.name]
        if name != self.asked.exposure.name and 20 * predictors.shape[1] <= seen.sum():
            crossed = [c for c in self.predictors[name][1:] if c not in exposure]
            predictors = np.hstack([predictors, columns[:, crossed] * columns[:, exposure[:1]]])
        if (clusters := self.rows.clusters) is not None:
            own = self.columns[:, self.places[name][:1]]
            left = (own - predictors @ _ridge(predictors[seen], own[seen])) * seen[:, None]
            counts = np.bincount(clusters, seen)[clusters, None]
            totals = means_by(clusters, left, 1.0 * seen)[clusters] * counts
            predictors = np.hstack([predictors, (totals - left) / (counts - seen[:, None]).clip(1)])
        return predictors

    def _index(self, name: str) -> Floats | None:
        """Its part in the outcome in the rows that have it, unless that is a line."""
        outcome, x = self.asked.outcome.name, self.rows.values[name]
        own, categorical = self.places[name], name in self.rows.categories
        if name == outcome:
            return 1.0 * (x == self.asked.level) if categorical else None
        seen = ~(self.gaps[name] | self.gaps[outcome])
        y = self.columns[seen, self.places[outcome][0]] if self.places[outcome] else x[seen]
        given = [c for c in self.predictors[name] if c not in self.places[outcome]]
        columns = self.columns[seen][:, given + own]
        if seen.sum() < 2 * len(given + own):
            return None
        if not categorical and Selection(columns, y, len(given) + 1).gains().sum() < 3 * len(own):
            return None
        return self.columns[:, own] @ _ridge(columns, y)[len(given) :]

    def _matched(
        self, name: str, x: Floats, predictors: Floats, arms: Floats, rng: np.random.Generator
    ) -> Floats:
        """A donor's value. A measurement gets its own prediction and the donor's residual."""
        gaps, index = self.gaps[name], self.indices[name]
        seen, target = np.flatnonzero(~gaps), x if index is None else index
        donors = rng.choice(seen, len(seen))
        predicted = predictors @ _ridge(predictors[donors], target[donors])
        place = np.column_stack([predicted / (target[seen].std() or 1), 1e3 * arms])
        tree = KDTree(place[donors] + rng.normal(0, 1e-3, (len(donors), 2)))
        near = tree.query(place[gaps] + rng.normal(0, 1e-3, (gaps.sum(), 2)), _DONORS)[1]
        chosen = donors[near[np.arange(len(near)), rng.integers(_DONORS, size=len(near))]]
        if name in self.rows.categories or len(np.unique(x[seen])) <= MOST_LEVELS:
            return x[chosen]
        drawn = target[chosen] + predicted[gaps] - predicted[chosen]
        if index is not None:
            return x[seen[KDTree(index[seen, None]).query(drawn[:, None])[1]]]
        return drawn.clip(min=0 if x[seen].min() >= 0 else None)


def _ridge(columns: Floats, targets: Floats) -> Floats:
    gram = columns.T @ columns + np.diag(np.r_[0, np.full(columns.shape[1] - 1, 0.1)])
    return solve(gram, columns.T @ targets, assume_a="pos")
