"""Time to an event: the estimator's regression, on one record for each stretch of time at risk.

A pooled logistic model gives the curves. The exposure's effect may differ in every stretch, so
hazards may cross, and censoring may depend on whatever is adjusted for. K stretches, n rows.
"""

from collections.abc import Hashable, Iterator

import numpy as np
from scipy.special import expit

from nedag.arrays import Floats, Ints
from nedag.dataset import CENSORED, COMPETING, EVENT
from nedag.effects.estimator import Estimator, with_offsets
from nedag.effects.regression import Inestimable, Regression, Statistic, Summary
from nedag.effects.rows import totals_by

_EVENTS_A_STRETCH = 8
_MOST_STRETCHES = 20
_STEP = 1e-6
_FAINT = 1e-3  # the precision of a prior that keeps a stretch with no events finite


def martingale_residuals(times: Floats, status: Ints) -> Floats:
    """The event, less the Nelson-Aalen hazard up to it: an outcome to choose terms by."""
    _, place, counts = np.unique(times, return_inverse=True, return_counts=True)
    at_risk = counts[::-1].cumsum()[::-1]
    return (status == EVENT) - np.cumsum(np.bincount(place, status == EVENT) / at_risk)[place]


def cuts_of(times: Floats, status: Ints, last: float) -> Floats:
    """(K + 1,) the ends of stretches from 0 to `last`, with about as many events in each."""
    events = times[(status != CENSORED) & (times <= last)]
    if not (status[times <= last] == EVENT).any():
        raise Inestimable("No event happens up to the horizon. Choose a later one.")
    count = int(np.clip(len(events) // _EVENTS_A_STRETCH, 3, _MOST_STRETCHES))
    inner = np.quantile(events, np.arange(1, count) / count, method="nearest")
    return np.unique(np.r_[0, inner, last])


class _Records:
    """Record i is row `owners[i]` in `stretch[i]`, of which it was at risk for `share[i]`."""

    def __init__(self, estimator: Estimator, times: Floats, status: Ints, cuts: Floats) -> None:
        times = np.maximum(times, 1e-3 * cuts[1])
        at_risk = (times[:, None] > cuts[:-1]) & estimator.used[:, None]
        self.owners, self.stretch = np.nonzero(at_risk)
        self.share = (times[self.owners] - cuts[self.stretch]) / np.diff(cuts)[self.stretch]
        self.status = np.where(self.share <= 1, status[self.owners], CENSORED)
        self.share = self.share.clip(max=1)
        self.stretches = np.eye(len(cuts) - 1)[self.stretch]


def curves(
    estimator: Estimator, times: Floats, status: Ints, cuts: Floats
) -> list[list[Statistic]]:
    """At each of the two values: the risk at the end of every stretch, and then the mean time."""
    records, count = _Records(estimator, times, status, cuts), len(cuts) - 1
    design = with_offsets(estimator.design, estimator, estimator.weights)
    design = design.only(lambda power, owners: bool(owners) or power > 1)
    line = design.basis.columns[records.owners, :1]
    own = design.columns[records.owners]
    columns = np.hstack([records.stretches, records.stretches * line, own])
    precision = np.r_[
        np.full(2 * count, _FAINT), estimator.precision(design, "logit", estimator.events)
    ]
    # One who is censored within a stretch counts for the part that was seen, as in a life table.
    ended = records.status != CENSORED
    weights = estimator.weights[records.owners] * np.where(ended, 1, records.share)
    fits = []
    for cause, rest in ((EVENT, ended | True), (COMPETING, records.status != EVENT)):
        if (y := 1.0 * (records.status == cause)).any():
            given = (records.owners[rest], columns[rest], y[rest], "logit", weights[rest])
            fits.append(Regression(estimator.rows, *given, precision))  # type: ignore[arg-type]
    events = records.status == EVENT
    # How far into its stretch an event comes, on average.
    delay = np.bincount(records.stretch, events * records.share, count) + 1e-9
    delay /= np.bincount(records.stretch, events, count) + 2e-9

    def outcomes(odds: Floats) -> Floats:
        """(n, K + 1), from (causes, n, K) log odds."""
        hazards = expit(odds)
        staying = np.cumprod(np.prod(1 - hazards, axis=0), axis=1)
        steps = hazards[0] * np.column_stack([np.ones(len(staying)), staying[:, :-1]])
        lost = steps @ (cuts[-1] - cuts[:-1] - delay * np.diff(cuts))
        return np.column_stack([steps.cumsum(axis=1), cuts[-1] - lost])

    def at(value: float) -> list[Statistic]:
        dose, target = design.basis.at(np.array([value]))[0, 0], estimator.target
        own = design.factors * design.multipliers([value])
        parts = [np.split(fit.coefficients, [count, 2 * count]) for fit in fits]
        odds = np.array([a + dose * b + (own @ c)[:, None] for a, b, c in parts])
        each = outcomes(odds)
        means = target @ each
        found = [Statistic(m, target * (y - m), 0 * y) for m, y in zip(means, each.T, strict=True)]
        for cause, fit in enumerate(fits):
            by_stretch, by_row = [], np.zeros_like(each)
            for stretch in range(count):
                odds[cause, :, stretch] += _STEP
                slopes = target[:, None] * (outcomes(odds) - each) / _STEP
                odds[cause, :, stretch] -= _STEP
                by_stretch.append(slopes.sum(axis=0))
                by_row += slopes
            gradients = np.vstack([by_stretch, dose * np.array(by_stretch), own.T @ by_row])
            found = [s + fit.statistic(0, g) for s, g in zip(found, gradients.T, strict=True)]
        return found

    return [at(value) for value in estimator.ends]


def hazard_ratio(
    estimator: Estimator, times: Floats, status: Ints
) -> Iterator[tuple[Hashable, Summary]]:
    """Over the whole follow-up and given the covariates, as Cox's; and how it drifts with time."""
    rows, had = estimator.rows, (status == EVENT) & estimator.used
    if estimator.levelled and len(np.unique(estimator.x[had])) < 2:
        return
    cuts = cuts_of(times, np.where(had, EVENT, CENSORED), times[had].max() or times.max())
    records = _Records(estimator, times, status, cuts)
    design = with_offsets(estimator.design.additive(), estimator, rows.weights)
    design = design.only(lambda power, owners: bool(power or owners))
    own = design.columns[records.owners]
    y, weights = 1.0 * (records.status == EVENT), rows.weights[records.owners]
    fit = Regression(
        rows,
        records.owners,
        np.hstack([records.stretches, own]),
        y,
        "log",
        weights,
        np.r_[np.zeros(len(cuts) - 1), estimator.precision(design, "log", estimator.events)],
        np.log(records.share),
    )
    change = np.diff(design.multipliers(estimator.ends), axis=0)[0]
    ratio = fit.linear(np.r_[np.zeros(len(cuts) - 1), change])
    yield "hazard_ratio", Summary.of(ratio, rows, "log")

    # Schoenfeld's score for a trend in time.
    expected, x = weights * (y - fit.residuals), estimator.x[records.owners]
    totals = np.bincount(records.stretch, expected) + 1e-300
    x = x - (np.bincount(records.stretch, expected * x) / totals)[records.stretch]
    time = records.stretch - np.average(records.stretch, weights=expected * x**2 + 1e-300)
    scores = totals_by(records.owners, weights * fit.residuals * x * time, len(rows))
    yield "drift", Summary.of(Statistic(scores.sum(), scores, ratio.weights), rows)
