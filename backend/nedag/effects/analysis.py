"""Run the estimator on every imputed table, for a mean, a follow-up, mediators or an instrument."""

from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nedag.arrays import Bools, Floats, Ints
from nedag.dataset import EVENT
from nedag.effect_answer import Interval
from nedag.effects import follow_up
from nedag.effects.design import choose_design
from nedag.effects.estimator import Estimator, Fit
from nedag.effects.question import Asked, Scale
from nedag.effects.regression import Inestimable, Kind, Link, Statistic, Summary
from nedag.effects.rows import AMOUNT, Rows
from nedag.fitted.public import FEWEST_ROWS

Summaries = Iterator[tuple[Hashable, Summary]]

_DOSES = 25
_NOTHING = 1e-6


@dataclass(frozen=True)
class Findings:
    """The pooled estimates by name, and the first table's estimator for the diagnostics.

    The effect is null where an instrument is too weak to bound it.
    """

    effect: Interval
    summaries: dict[Hashable, Summary]
    estimator: Estimator

    def interval(self, key: Hashable) -> Interval | None:
        return self.summaries[key].interval() if key in self.summaries else None

    def series(self, name: Hashable) -> dict[float, Interval]:
        """The estimates whose key is this name and a number."""
        pairs = (key for key in self.summaries if isinstance(key, tuple) and key[0] == name)
        return {key[1]: self.summaries[key].interval() for key in pairs}


@dataclass(frozen=True)
class Analysis:
    """One comparison. Without `details` only the effect is estimated.

    needed   covariates that are never left out
    between  later variables that may confound the mediators, which are in `through`
    """

    tables: Sequence[Rows]
    asked: Asked
    covariates: Sequence[str]
    needed: Collection[str] = ()
    details: bool = False
    through: Sequence[str] = ()
    between: Sequence[str] = ()

    def where(self, kept: Sequence[Bools]) -> "Analysis":
        """In some rows of each table."""
        tables = [rows.where(some) for rows, some in zip(self.tables, kept, strict=True)]
        return replace(self, tables=tables)

    def run(self) -> Findings:
        """Raises `Inestimable`. The first table settles whose effect it is."""
        first = self._estimator(self.tables[0], self.asked)
        asked = replace(self.asked, among=first.among)
        found = [dict(self._summaries(first))]
        found += [dict(self._summaries(self._estimator(rows, asked))) for rows in self.tables[1:]]
        pooled = {
            key: Summary.pooled([each[key] for each in found])
            for key in found[0]
            if all(key in each for each in found)
        }
        if asked.instrument:
            return Findings(_fieller(pooled, np.diff(asked.contrast)[0]), pooled, first)
        return Findings(pooled["effect"].interval(), pooled, first)

    def _estimator(self, rows: Rows, asked: Asked) -> Estimator:
        y, events = rows.values[asked.outcome.name], float(len(rows))
        if len(rows) < 6:
            raise Inestimable(f"It takes 6 usable rows, and there are {len(rows)}.")
        if asked.horizon is not None and rows.status is not None:
            y, events = follow_up.martingale_residuals(y, rows.status), np.sum(rows.status == EVENT)
        elif asked.level is not None:
            y = asked.measured(y)
            events = min(y.sum(), len(y) - y.sum())
        elif len(np.unique(y[asked.compares(rows.values[asked.exposure.name])])) < 2:
            raise Inestimable("The outcome is the same in all usable rows.")
        if asked.instrument:  # it takes the exposure's place, as a number
            z = rows.values[asked.instrument]
            if not np.ptp(z):
                raise Inestimable("The instrument is the same in all usable rows.")
            variable = replace(asked.exposure.variable, name=asked.instrument)
            scale = Scale(replace(variable, kind="numeric", levels=()), z)
            ends = (z.mean() + z.min()) / 2, (z.mean() + z.max()) / 2
            asked = replace(asked, exposure=scale, contrast=ends, among="overlap")
        return Estimator(rows, asked, self.covariates, self.needed, y, events)

    def _summaries(self, estimator: Estimator) -> Summaries:
        if self.asked.instrument:
            return self._instrumented(estimator)
        if self.asked.horizon is None or estimator.rows.status is None:
            return self._means(estimator)
        return self._followed(estimator, estimator.rows.status, self.asked.horizon)

    def _means(self, estimator: Estimator) -> Summaries:
        asked, rows = self.asked, estimator.rows
        outcome, risk = rows.values[asked.outcome.name], asked.level is not None
        y, transform = asked.measured(outcome), asked.outcome.variable.transform
        link: Link = "logit" if risk else "log" if transform and y.min() >= 0 else "identity"
        fit = estimator.fit(y, link)
        start, end = (_bounded(fit.mean(value), link, y.mean()) for value in estimator.ends)
        if risk and not estimator.levelled and start.value == end.value:
            raise Inestimable(
                "The outcome is the same in all rows near the two values. Choose others."
            )
        yield "effect", Summary.of(end - start, rows, "risk difference" if risk else "plain")
        if not self.details:
            return
        kind: Kind = "risk" if risk else "plain"
        yield from (
            ("at_from", Summary.of(start, rows, kind)),
            ("at_to", Summary.of(end, rows, kind)),
        )
        if risk:
            yield from _ratios(start, end, rows)
        elif transform == "log" or AMOUNT in rows.values:
            logs = estimator.fit(rows.values.get(AMOUNT, outcome), "identity")
            low, high = map(logs.mean, estimator.ends)
            yield "fold_change", Summary.of(high - low, rows, "log")
        if not estimator.levelled:
            for dose in self._doses():
                yield ("dose", dose), Summary.of(fit.mean(dose), rows, kind)
        if self.through:
            indirect = self._indirect(estimator, y, link)
            yield "indirect", Summary.of(indirect, rows)
            yield "direct", Summary.of(end - start - indirect, rows)

    def _doses(self) -> list[float]:
        x, doses = self.asked.exposure.seen, self.asked.exposure.common
        if len(doses) > _DOSES or np.isin(x, doses).mean() < 0.9:
            tail = np.clip(FEWEST_ROWS / len(x), 0.025, 0.25)
            ends = [*np.quantile(x, [tail, 1 - tail]), *self.asked.contrast]
            doses = np.linspace(min(ends), max(ends), _DOSES)
        return doses.tolist()

    def _indirect(self, estimator: Estimator, y: Floats, link: Link) -> Statistic:
        """The natural indirect effect, by two regressions in turn.

        The first predicts each row's outcome from its own mediators, had it the exposure's second
        value. The exposure's effect on that prediction is the part through the mediators.
        """
        later, problem = [*self.through, *self.between], estimator.problem
        problem = replace(
            problem,
            covariates=[*problem.covariates, *later],
            needed={*problem.needed, *later},
            mediators=self.through,
        )
        first = estimator.fit(y, link, choose_design(problem))
        held = np.array([owners.isdisjoint(self.between) for owners in first.design.owners])
        predicted, gradients = first.predicted(estimator.ends[1], first.design.factors * held)
        design = choose_design(replace(estimator.problem, y=predicted))
        start, end = map(estimator.fit(predicted, link, design).mean, estimator.ends)
        change = end - start
        return change + first.regression.statistic(0, change.weights @ gradients).mapped(0, 1)

    def _followed(self, estimator: Estimator, status: Ints, horizon: float) -> Summaries:
        rows, times = estimator.rows, estimator.rows.values[self.asked.outcome.name]
        cuts = follow_up.cuts_of(times, status, horizon)
        curves = follow_up.curves(estimator, times, status, cuts)
        yield "effect", Summary.of(curves[1][-1] - curves[0][-1], rows)
        if not self.details:
            return
        start, end = (curve[-2] for curve in curves)
        yield "risk_difference", Summary.of(end - start, rows, "risk difference")
        for key, curve in zip(("at_from", "at_to"), curves, strict=True):
            for time, risk in zip(cuts[1:], curve, strict=False):
                yield (key, float(time)), (summary := Summary.of(risk, rows, "risk"))
            yield key, summary
        yield from follow_up.hazard_ratio(estimator, times, status)

    def _instrumented(self, estimator: Estimator) -> Summaries:
        """The instrument's slopes on the two ends, and their sum, which gives their covariance."""
        rows, asked = estimator.rows, self.asked
        design = estimator.design.additive().only(lambda power, _: power < 2)
        ends = (asked.measured(rows.values[asked.outcome.name]), rows.values[asked.exposure.name])
        fits = (Fit(estimator, design, y, "identity", rows.weights) for y in ends)
        reduced, first = (fit.mean(estimator.ends[1]) - fit.mean(estimator.ends[0]) for fit in fits)
        for key, slope in (("reduced", reduced), ("first", first), ("both", reduced + first)):
            yield key, Summary.of(slope, rows)


def _bounded(mean: Statistic, link: Link, usual: float) -> Statistic:
    """What a flat prior leaves of a group's zeros, or of its lack of them, is nothing."""
    if link == "logit" and not _NOTHING < mean.value < 1 - _NOTHING:
        return replace(mean, value=round(mean.value))
    return mean.mapped(0, 0) if link == "log" and mean.value < 10 * _NOTHING * usual else mean


def _ratios(start: Statistic, end: Statistic, rows: Rows) -> Summaries:
    """Of the two risks, so the odds ratio is nearer 1 than a logistic coefficient."""
    if start.value and end.value:
        yield "risk_ratio", Summary.of(end.log() - start.log(), rows, "log")
        if max(start.value, end.value) < 1:
            yield "odds_ratio", Summary.of(end.log_odds() - start.log_odds(), rows, "log")


def _fieller(slopes: dict[Hashable, Summary], change: float) -> Interval:
    """The effects that the Anderson-Rubin test does not reject. It holds for a weak instrument."""
    reduced, first = slopes["reduced"], slopes["first"]
    covariance = (slopes["both"].variance - reduced.variance - first.variance) / 2
    bar = max(reduced.critical, first.critical) ** 2
    a = first.value**2 - bar * first.variance
    b = first.value * reduced.value - bar * covariance
    c = reduced.value**2 - bar * reduced.variance
    if a <= 0:
        return Interval()
    ends = change * (b + np.array([-1, 1]) * np.sqrt(max(b**2 - a * c, 0))) / a
    found = (change * reduced.value / first.value, ends.min(), ends.max())
    estimate, low, high = (float(f"{end:.8g}") for end in found)
    return Interval(estimate=estimate, low=low, high=high)
