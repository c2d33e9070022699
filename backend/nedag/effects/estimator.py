"""The one estimator: a regression of the outcome, weighted by a model of the exposure.

Its predictions are averaged over the rows that the effect is wanted for. The mean is right if
either model is (Robins, Sued, Lei-Gomez and Rotnitzky, 2007). A numeric exposure gets no weights,
which would be wild. Its model's terms enter the regression instead, which is as robust for a
slope (Robins, Mark and Newey, 1992).
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from nedag.arrays import Bools, Floats
from nedag.effect_answer import Among
from nedag.effects.design import SUMMARY, Design, Problem, Selection, choose_design
from nedag.effects.question import Asked
from nedag.effects.regression import Inestimable, Link, Regression, Statistic, coefficients
from nedag.effects.rows import Rows, is_steady, means_by

_RARE = 3.0  # how far a level's log odds are below even, or below its usual ones
_FAR = 4.0  # how far a number is from its prediction, in residual SDs
FEW_UNMATCHED = 0.05
_MOST_UNMATCHED = 0.75
_LEAST_LEFT = 1e-4
_WEAK = 1 / 9  # the precision of a prior on the log odds for one SD of a column


class Estimator:
    """The exposure's side of one comparison, and the terms for the regression of `y`.

    x           (n,)  the exposure; for levels, 1 at the second of the two and else 0
    ends              the two values of `x` that are compared
    used        (n,)  False for rows at a third level, which are only averaged over
    weights     (n,)  in the regression
    target      (n,)  in the average; they sum to 1
    unmatched         the share of the target whose likes hardly ever have one of the two values
    expected    (n,)  the exposure's linear prediction
    """

    def __init__(
        self,
        rows: Rows,
        asked: Asked,
        covariates: Sequence[str],
        needed: Collection[str],
        y: Floats,
        events: float,
    ) -> None:
        self.rows, self.levelled, self.events = rows, asked.exposure.levelled, events
        exposure = rows.values[asked.exposure.name]
        self.x, self.ends, self.used = exposure, asked.contrast, asked.compares(exposure)
        if self.levelled:
            self.x, self.ends = (exposure == asked.contrast[1]).astype(float), (0.0, 1.0)
        self._steady = rows.clusters is not None and is_steady(exposure, rows.clusters)
        self._ensure_both_values()
        self.problem = Problem(
            rows,
            self.x,
            y,
            self.ends,
            [*covariates, *rows.context],
            {*needed, *rows.context},
            self.used,
            self._steady,
            events,
        )
        self.design = choose_design(self.problem)
        causes = self.design.only(lambda power, owners: not power and owners != SUMMARY).factors
        both = self.problem.compared(np.column_stack([causes, self.x])[self.used], self.used)
        slopes = Selection(both[:, :-1], both[:, -1], causes.shape[1]).coefficients
        left = both[:, -1] - both[:, :-1] @ slopes
        if left.var() <= _LEAST_LEFT * self.x[self.used].var():
            raise Inestimable(
                "The exposure follows entirely from what is adjusted for, so no like rows differ "
                "in it. Leave out any column that only restates it."
            )
        self.expected: Floats = causes @ slopes
        if rows.groups is not None:
            offsets = means_by(
                rows.groups, (self.x - self.expected)[:, None], self.used.astype(float)
            )
            self.expected = self.expected + offsets[rows.groups, 0]

        if self.levelled:
            end = self._propensity(causes, self.x == 1)
            third = not self.used.all()
            chances = [
                self._propensity(causes, self.used & (self.x == 0)) if third else 1 - end,
                end,
            ]
            rare = [
                logit(chance) < min(0, logit(np.mean(exposure == value))) - _RARE
                for chance, value in zip(chances, asked.contrast, strict=True)
            ]
        else:
            distances = [(value - self.expected) / left.std() for value in self.ends]
            chances = [np.exp(-(distance**2).clip(max=200) / 2) for distance in distances]
            rare = [np.abs(distance) > _FAR for distance in distances]
        self._weigh(asked.among, chances, rare)

    def fit(self, y: Floats, link: Link, design: Design | None = None) -> "Fit":
        """The weighted regression of an outcome."""
        return Fit(self, design or self.design, y, link, self.weights)

    def precision(self, design: Design, link: Link, information: float) -> Floats:
        """Each coefficient's prior. Covariates are held the firmer, the fewer the events are."""
        owned = np.array([bool(owners) for owners in design.owners], dtype=bool)
        firm = 0 if link == "identity" else max(_WEAK, owned.sum() / max(self.events, 1))
        # A level with no events has a risk of 0, but a slope that separates them must stay finite.
        slope = (np.array(design.powers) > 0) & ~owned & (link == "logit" and not self.levelled)
        return firm * owned + _WEAK * slope + information * design.shrinkage

    def _ensure_both_values(self) -> None:
        units = np.arange(len(self.x)) if self.rows.clusters is None else self.rows.clusters
        for value in self.ends:
            if self.levelled:
                if len(np.unique(units[self.used & (self.x == value)])) < 2:
                    what = f"independent units ({self.rows.clustered})" * bool(self.rows.clustered)
                    raise Inestimable(
                        f"It takes at least two {what or 'rows'} at each value of the exposure."
                    )
            elif len(np.unique(units)) < 3 or not self.x.min() <= value <= self.x.max():
                raise Inestimable("Too few independent rows reach both values of the exposure.")

    def _propensity(self, causes: Floats, has: Bools) -> Floats:
        """Shrunk by empirical Bayes, so that in a randomised trial the weights stay near equal."""
        rows, y = self.rows, has.astype(float)
        if rows.groups is not None:  # given its share of the exposure, a group's offset is moot
            share = means_by(rows.groups, y[:, None])[rows.groups]
            causes = np.hstack([causes, (share - share.mean()) / (share.std() + 1e-9)])
        if (k := causes.shape[1] - 1) == 0:
            return np.full(len(y), y.mean())
        both = np.column_stack([causes, y])
        both = means_by(rows.clusters, both) if self._steady and rows.clusters is not None else both
        explained = both[:, :-1] @ Selection(both[:, :-1], both[:, -1], k + 1).coefficients
        signal = max(len(both) * explained.var() / both[:, -1].var() - k, 0.1)
        precision = np.r_[0, np.full(k, max(_WEAK, len(y) * y.var() * k / signal / 2))]
        odds = causes @ coefficients(causes, y, "logit", rows.weights, precision)
        return expit(odds.clip(-30, 30))

    def _weigh(self, among: Among | None, chances: list[Floats], rare: list[Bools]) -> None:
        """Tilt the rows to those whom the effect is wanted for (Li, Morgan and Zaslavsky, 2018)."""
        sampling, (start, end) = self.rows.weights, chances
        tilts: dict[Among, Floats] = {
            "all": np.ones(len(start)),
            "exposed": end,
            "overlap": start * end / (start + end),
        }
        exposed = sampling * (self.x if self.levelled else end)
        unmatched: dict[Among, float] = {
            "all": float(np.average(rare[0] | rare[1], weights=sampling)),
            "exposed": float(np.average(rare[0], weights=exposed)),
            "overlap": 0.0,
        }
        fitting = (a for a in tilts if unmatched[a] <= FEW_UNMATCHED)
        self.among: Among = among or next(a for a in fitting if self.levelled or a != "exposed")
        self.unmatched, self.all_unmatched = unmatched[self.among], unmatched["all"]
        if self.unmatched > _MOST_UNMATCHED:
            raise Inestimable(
                f"For {self.unmatched:.0%} of those it is wanted for, like rows hardly ever have "
                "one of the two values. Ask among the exposed, or where the groups overlap."
            )
        tilt = tilts[self.among]
        self.weights: Floats = sampling * self.used
        target = exposed if self.among == "exposed" else sampling * tilt
        if self.levelled:
            for value, chance in zip(self.ends, chances, strict=True):
                arm = self.used & (self.x == value)
                inverse = (tilt / chance)[arm]
                own = sampling[arm] * inverse.clip(max=inverse.mean() * np.sqrt(arm.sum()))
                self.weights[arm] = own * own.sum() / (own @ own)  # in all, its effective size
        self.target: Floats = target / target.sum()


class Fit:
    """A regression on an estimator's rows, and its mean prediction at a value of the exposure."""

    def __init__(
        self, estimator: Estimator, design: Design, y: Floats, link: Link, weights: Floats
    ) -> None:
        rows, used = estimator.rows, np.flatnonzero(estimator.used)
        self._target = estimator.target
        self.design = design = with_offsets(design, estimator, weights)
        self._centre = float(y[used].mean()) if link == "identity" else 0.0
        self._scale = {"identity": y[used].std(), "log": y[used].mean(), "logit": 1}[link] or 1.0
        variance = y[used].var() if link == "logit" else 1
        self.regression = Regression(
            rows,
            used,
            design.columns[used],
            (y[used] - self._centre) / self._scale,
            link,
            weights[used],
            estimator.precision(design, link, variance * weights.sum()),
        )

    def predicted(self, value: float, factors: Floats) -> tuple[Floats, Floats]:
        """(n,) each row's mean at this value, and (n, k) its gradient in the coefficients."""
        columns = factors * self.design.multipliers([value])
        family = self.regression.family
        mean = family.fitted(columns @ self.regression.coefficients)
        slope = self._scale * family.variance(mean)
        return self._centre + self._scale * mean, slope[:, None] * columns

    def mean(self, value: float) -> Statistic:
        """Over the target, with the exposure at `value`."""
        each, gradients = self.predicted(value, self.design.factors)
        mean = float(self._target @ each)
        found = self.regression.statistic(
            mean, self._target @ gradients, self._target * (each - mean)
        )
        return replace(found, weights=found.weights / self._scale)


def with_offsets(design: Design, estimator: Estimator, weights: Floats) -> Design:
    """Each group's mean of every column stands in for its offset (Mundlak, 1978)."""
    if (groups := estimator.rows.groups) is None:
        return design
    columns = design.columns
    means = means_by(groups, columns, weights)[groups]
    varying = (columns - means)[estimator.used].var(axis=0) > 1e-9
    more = means[:, varying & (means[estimator.used].var(axis=0) > 1e-9)]
    return replace(
        design,
        powers=[*design.powers, *[0] * more.shape[1]],
        factors=np.hstack([design.factors, more]),
        owners=[*design.owners, *[SUMMARY] * more.shape[1]],
        shrinkage=np.r_[design.shrinkage, np.zeros(more.shape[1])],
    )
