"""A penalised GLM from statsmodels, and the influence functions that give every interval.

n rows, k columns. The error of any smooth function of estimates follows by the delta method, and
clusters, strata and imputations enter in `Summary` alone.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.special import stdtrit
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM

from nedag.arrays import Floats, Ints
from nedag.effect_answer import Interval
from nedag.effects.rows import Rows, means_by, summing, totals_by

Link = Literal["identity", "log", "logit"]
Kind = Literal["plain", "log", "risk", "risk difference"]

_FAMILIES = {"identity": families.Gaussian, "log": families.Poisson, "logit": families.Binomial}
_FLAT = 1e-6  # a prior's precision that only keeps a coefficient finite
_MOST_LEVERAGE = 0.9
_MANY = 50


class Inestimable(Exception):
    """The rows cannot give an estimate. The message is a sentence that says why."""


@dataclass(frozen=True)
class Statistic:
    """`influence` (n,) is each row's part in its error, and `weights` its slope in each outcome."""

    value: float
    influence: Floats
    weights: Floats

    def mapped(self, value: float, slope: float) -> "Statistic":
        """A function of it, from that function's value and slope here."""
        return Statistic(value, slope * self.influence, slope * self.weights)

    def log(self) -> "Statistic":
        return self.mapped(np.log(self.value), 1 / self.value)

    def log_odds(self) -> "Statistic":
        return self.log() - self.mapped(1 - self.value, -1).log()

    def __add__(self, other: "Statistic") -> "Statistic":
        return Statistic(
            self.value + other.value, self.influence + other.influence, self.weights + other.weights
        )

    def __sub__(self, other: "Statistic") -> "Statistic":
        return self + other.mapped(-other.value, -1)


@dataclass(frozen=True)
class Summary:
    """An estimate, its variance, that variance's degrees of freedom, and its error's skewness."""

    value: float
    variance: float
    freedom: float
    kind: Kind = "plain"
    skewness: float = 0.0

    @classmethod
    def of(cls, statistic: Statistic, rows: Rows, kind: Kind = "plain") -> "Summary":
        """Clusters are taken as drawn with replacement within their strata."""
        clusters = np.arange(len(rows)) if rows.clusters is None else rows.clusters
        totals = totals_by(clusters, statistic.influence)
        # The fewer clusters an estimate rests on, the less is known of its error (Satterthwaite).
        shares = totals_by(clusters, statistic.weights**2)
        freedom = min(_effective(shares), len(totals) - 1)
        if rows.strata is not None:  # a stratum's only cluster is compared with the whole
            stratum = np.zeros(len(totals), dtype=np.int64)
            stratum[clusters] = rows.strata
            sizes = np.bincount(stratum)[stratum]
            centred = totals - means_by(stratum, totals[:, None])[stratum, 0]
            totals = np.where(sizes > 1, centred * np.sqrt(sizes / (sizes - 1).clip(1)), totals)
            freedom = min(freedom, np.sum(np.where(sizes > 1, 1 - 1 / sizes, 1)))
        variance = float(totals @ totals)
        if kind.startswith("risk"):  # a group with no events is not free of error (Agresti, Caffo)
            variance += shares.sum() ** 2 / (1 if kind == "risk" else 2)
        skewness = 0.0
        if kind == "plain" and variance and len(totals) >= _MANY:  # fewer show no shape of tails
            skewness = float(np.sum((totals / np.sqrt(variance)) ** 3))
            freedom = min(freedom, 2 * _effective(totals**2) + 2)
        return cls(float(statistic.value), variance, max(freedom, 1), kind, skewness)

    @classmethod
    def pooled(cls, each: Sequence["Summary"]) -> "Summary":
        """Over imputations, by Rubin's rules."""
        if (m := len(each)) == 1:
            return each[0]
        values, variances, freedoms = np.array([(s.value, s.variance, s.freedom) for s in each]).T
        between = (1 + 1 / m) * values.var(ddof=1)
        total = variances.mean() + between
        freedom = 1 / (1 / freedoms.mean() + (between / (total or 1)) ** 2 / (m - 1))
        skewness = float(np.mean([s.skewness for s in each]))
        return cls(values.mean(), total, max(freedom, 1), each[0].kind, skewness)

    @property
    def critical(self) -> float:
        """The multiple of the standard error that spans a 95% interval."""
        return float(stdtrit(self.freedom, 0.975))

    def interval(self) -> Interval:
        """A logarithm's is undone. A risk's is Wilson's, on as many rows as give its variance."""
        value, margin = self.value, self.critical * np.sqrt(self.variance)
        ends = value + margin * np.array([0, -1, 1])
        # A sample that missed a long tail looks too sure, so that side is longer (Johnson, 1978).
        reach = self.skewness * (2 * self.critical**2 + 1) / 6 * np.sqrt(self.variance)
        ends[1 if reach < 0 else 2] += reach
        if self.kind == "log":
            ends = np.exp(ends.clip(-300, 300))
        elif self.kind == "risk difference":
            ends = ends.clip(-1, 1)
        elif self.kind == "risk" and margin:
            spread, variance = value * (1 - value), (margin / 1.96) ** 2
            n = (spread + np.sqrt(spread**2 + 4 * variance)) / (2 * variance)
            pull = 1.96**2 / (2 * n)
            half = np.sqrt(2 * pull * spread + pull**2)
            ends[1:] = ((value + pull + half * np.array([-1, 1])) / (1 + 2 * pull)).clip(0, 1)
        estimate, low, high = (float(f"{end:.8g}") for end in ends)
        return Interval(estimate=estimate, low=low, high=high)


def _effective(shares: Floats) -> float:
    """Kish's effective number."""
    shares = shares / (shares.max() or 1) + 1e-100
    return float(shares.sum() ** 2 / (shares @ shares))


def coefficients(
    columns: Floats,
    y: Floats,
    link: Link,
    weights: Floats,
    precision: Floats,
    offset: Floats | None = None,
) -> Floats:
    """The posterior mode. Each prior enters as one more row (Greenland and Mansournia, 2015)."""
    family, k = _FAMILIES[link](), columns.shape[1]
    centre = family.link.inverse(np.zeros(k))
    model = GLM(
        np.r_[y, centre],
        np.vstack([columns, np.eye(k)]),
        family,
        offset=None if offset is None else np.r_[offset, np.zeros(k)],
        var_weights=np.r_[weights, (precision + _FLAT) / family.variance(centre)],
        hasconst=True,
    )
    start = None if link == "log" else np.zeros(k)
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        try:
            fit = model.fit(start, 60, "newton", 1e-4, scale=1.0, disp=False, skip_hessian=True)
        except np.linalg.LinAlgError:
            fit = None
    if fit is None or not fit.mle_retvals["converged"] or not np.isfinite(fit.params).all():
        raise Inestimable("The regression did not converge. Adjust for fewer variables.")
    return np.asarray(fit.params)


class Regression:
    """A GLM with its canonical link. Record i belongs to row `owners[i]`, and some rows have none.

    Influences use residuals as if each cluster were left out: HC3, and nearly CR3.
    """

    def __init__(
        self,
        rows: Rows,
        owners: Ints,
        columns: Floats,
        y: Floats,
        link: Link,
        weights: Floats,
        precision: Floats,
        offset: Floats | None = None,
    ) -> None:
        self._n, self._owners, self.family = len(rows), owners, _FAMILIES[link]()
        self.coefficients = coefficients(columns, y, link, weights, precision, offset)
        fitted = self.family.fitted(columns @ self.coefficients + (0 if offset is None else offset))
        self.residuals: Floats = y - fitted
        root = np.sqrt(weights * self.family.variance(fitted))
        weighted = columns * root[:, None]
        information = weighted.T @ weighted
        # A prior that hardly binds has no say in the error, or no events would look certain.
        information[np.diag_indices_from(information)] += (
            precision + 1e-10 * information.diagonal() + 1e-14
        )
        self._factor = cholesky(information, lower=True)
        whitened = solve_triangular(self._factor, weighted.T, lower=True).T
        if len(y) - np.sum(whitened**2) < 2.5:
            raise Inestimable("There are too few rows for all that must be adjusted for.")
        self._columns, self._weights = columns, weights
        # Strata have their own correction for few clusters.
        clusters = owners
        if rows.clusters is not None and rows.strata is None:
            clusters = rows.clusters[owners]
        scores = _held_out(whitened, weights * self.residuals / root, root, clusters)
        self._residuals = scores * root / weights

    def statistic(self, value: float, gradient: Floats, spread: Floats | float = 0.0) -> Statistic:
        """A function of the coefficients. `spread` is any part that rows have in it besides."""
        half = solve_triangular(self._factor, gradient, lower=True)
        direction = solve_triangular(self._factor.T, half)
        weights = self._weights * (self._columns @ direction)
        influence = totals_by(self._owners, weights * self._residuals, self._n) + spread
        sizes = np.bincount(self._owners, minlength=self._n).clip(1)
        return Statistic(value, influence, totals_by(self._owners, weights, self._n) / sizes)

    def linear(self, gradient: Floats) -> Statistic:
        """A combination of the coefficients."""
        return self.statistic(float(gradient @ self.coefficients), gradient)


def _held_out(whitened: Floats, residuals: Floats, root: Floats, clusters: Ints) -> Floats:
    """Each cluster's mean residual, and then each row's rest, over one less its leverage."""
    unit = root / np.sqrt(np.bincount(clusters, root**2))[clusters]
    project = summing(clusters, unit)
    centres, shared = project @ whitened, unit * (project @ residuals)[clusters]
    between = np.sum(centres**2, axis=1)[clusters]
    within = np.sum(whitened**2, axis=1) - unit**2 * between
    within += 2 * unit * (unit * between - np.einsum("ij,ij->i", whitened, centres[clusters]))
    between, within = (1 - leverage.clip(0, _MOST_LEVERAGE) for leverage in (between, within))
    return shared / between + (residuals - shared) / within
