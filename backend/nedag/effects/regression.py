"""Fit the outcome, and average its prediction over the rows at a value of the exposure.

n rows, k columns, G subjects (or n). A `Mean` carries what its error is made of, so the error of
any smooth function of means follows by the delta method.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg import cholesky, solve, solve_triangular
from scipy.special import expit, stdtrit

from nedag.arrays import Floats, Ints
from nedag.effects.design import Design
from nedag.effects.rows import Rows

# On the log odds for one SD of a column. It is felt only where the levels separate completely.
_PRIOR_SD = 3.0
_MOST_LEVERAGE = 0.9


@dataclass(frozen=True)
class Mean:
    """`gradient` (k,) is for the coefficients, and `spread` (n,) each row's part in the average."""

    value: float
    gradient: Floats
    spread: Floats

    def mapped(self, value: float, slope: float) -> "Mean":
        """A function of the mean, from its value and slope there."""
        return Mean(value, slope * self.gradient, slope * self.spread)

    def __sub__(self, other: "Mean") -> "Mean":
        return Mean(
            self.value - other.value, self.gradient - other.gradient, self.spread - other.spread
        )


def logistic(columns: Floats, y: Floats) -> Floats:
    """The coefficients of a logistic regression whose first column is constant."""
    prior = _prior(columns.shape[1], binary=True)

    def loss(weights: Floats) -> float:
        odds = columns @ weights
        return float(np.sum(np.logaddexp(0, odds) - y * odds) + prior @ weights**2 / 2)

    weights = np.zeros(len(prior))
    for _ in range(50):
        risk = expit(columns @ weights)
        slope = columns.T @ (y - risk) - prior * weights
        step = solve((columns.T * (risk * (1 - risk))) @ columns + np.diag(prior), slope)
        if step @ slope < 1e-8:
            break
        before = loss(weights)
        while loss(weights + step) > before:
            step /= 2
        weights = weights + step
    return weights


def _prior(size: int, binary: bool) -> Floats:
    return np.r_[1e-6, np.full(size - 1, _PRIOR_SD**-2 if binary else 1e-6)]


class Regression:
    """Least squares, or logistic for two levels, with errors that assume neither is exact."""

    def __init__(self, rows: Rows, design: Design) -> None:
        self.rows, self.design = rows, design
        self.columns = columns = design.at(rows.x) * design.factors
        prior = np.diag(_prior(columns.shape[1], rows.binary))
        if rows.binary:
            self._weights = logistic(columns, rows.y)
            fitted = expit(columns @ self._weights)
            root = np.sqrt((fitted * (1 - fitted)).clip(1e-12))
        else:
            self._weights = solve(columns.T @ columns + prior, columns.T @ rows.y, assume_a="pos")
            fitted, root = columns @ self._weights, np.ones(len(columns))
        self._residuals = (rows.y - fitted) / root
        weighted = columns * root[:, None]
        self._factor = cholesky(weighted.T @ weighted + prior, lower=True)
        self._whitened = solve_triangular(self._factor, weighted.T, lower=True).T
        self.freedom = max(len(columns) - float(np.sum(self._whitened**2)), 1.0)
        self._noise = 1.0 if rows.binary else self._residuals @ self._residuals / self.freedom
        self._together, self._held_out = _held_out(self._whitened, self._residuals, rows.subjects)

    def mean(self, value: float, unlogged: bool = False) -> Mean:
        """The mean outcome with the exposure at `value`, as fitted or else with its log undone."""
        factors, multipliers = self.design.factors, self.design.at(np.array([value]))[0]
        each = factors @ (multipliers * self._weights)
        slopes = np.ones(len(each))
        if self.rows.binary:
            each = expit(each)
            slopes = each * (1 - each)
        elif unlogged:
            each = slopes = np.exp(each)
        n, average = len(each), float(each.mean())
        mean = Mean(average, slopes @ factors * multipliers / n, (each - average) / n)
        if not unlogged:
            return mean
        # The mean of a product is more than the product at the mean: Duan's smearing factor.
        noise = np.exp(self._residuals)
        smear = float(noise.mean())
        return Mean(
            smear * average,
            smear * mean.gradient - average * noise @ self.columns / n,
            smear * mean.spread + average * (noise - smear) / n,
        )

    def margin(self, mean: Mean) -> float:
        """Half the width of a 95% interval."""
        direction = solve_triangular(self._factor, mean.gradient, lower=True)
        influence = self._whitened @ direction
        variance = np.sum((self._together @ (influence * self._held_out + mean.spread)) ** 2)
        if self.rows.subjects is None:  # a small group may by chance show no noise at all
            variance = max(variance, self._noise * direction @ direction)
        # The fewer subjects an estimate rests on, the less is known of its error (Satterthwaite).
        shares = self._together @ influence**2 + 1e-100
        freedom = min(shares.sum() ** 2 / np.sum(shares**2), len(shares) - 1, self.freedom)
        return float(stdtrit(max(freedom, 1), 0.975) * np.sqrt(variance))


def _held_out(
    whitened: Floats, residuals: Floats, subjects: Ints | None
) -> tuple[sparse.csr_array, Floats]:
    """(G, n) to sum over subjects, and nearly the residuals of a fit without each subject.

    For single rows these are exact, and the errors are HC3.
    """
    n = len(residuals)
    who = np.arange(n) if subjects is None else np.unique(subjects, return_inverse=True)[1]
    together = sparse.csr_array((np.ones(n), (who, np.arange(n))))
    counts = np.bincount(who)
    centres = together @ whitened / counts[:, None]
    between = (counts * np.sum(centres**2, axis=1)).clip(max=_MOST_LEVERAGE)
    within = np.sum((whitened - centres[who]) ** 2, axis=1).clip(max=_MOST_LEVERAGE)
    means = (together @ residuals / counts)[who]
    return together, means / (1 - between[who]) + (residuals - means) / (1 - within)
