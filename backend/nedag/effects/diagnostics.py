"""How far an estimate can be trusted: balance, unplaced variables and an unmeasured cause."""

import warnings
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import orth
from scipy.stats import chi2
from statsmodels.regression.linear_model import OLS, RegressionResults

from nedag.arrays import Floats
from nedag.effect_answer import Balance, Interval, Sensitivity
from nedag.effects.design import basis_of
from nedag.effects.estimator import Estimator
from nedag.effects.question import Asked
from nedag.effects.rows import Rows


def _columns(rows: Rows, name: str, curves: int = 1) -> Floats:
    """A variable's basis, with zeros in its gaps."""
    x = rows.values[name]
    if not (seen := ~np.isnan(x)).any():
        return np.zeros((len(x), 1))
    basis = basis_of(x[seen], curves, name in rows.categories and bool(np.ptp(x[seen])))
    columns = np.zeros((len(x), basis.columns.shape[1]))
    columns[seen] = basis.columns
    return columns


class Move(NamedTuple):
    """What adjusting for one more variable does to the slope, in its standard errors.

    It is `tied` if it goes with the exposure beyond chance.
    """

    name: str
    size: float
    tied: bool


def moves(rows: Rows, asked: Asked, adjusted: Sequence[str], names: Sequence[str]) -> list[Move]:
    """A quick least-squares screen of the unplaced `names`, largest move first."""
    x, y = rows.values[asked.exposure.name], rows.values[asked.outcome.name]
    kept = ~np.isnan(x + y) & asked.compares(x)
    rows, x, y = (
        rows.where(kept),
        x[kept],
        y[kept] if asked.level is None else asked.measured(y[kept]),
    )
    if (n := len(rows)) < 6:
        return [Move(name, 0, False) for name in names]
    lines = [_columns(rows, name) for name in [*adjusted, *rows.context]]
    given = orth(np.hstack([np.ones((n, 1)), *lines])[:, : n // 2])
    x, y = (end - given @ (given.T @ end) for end in (x, y))
    x, y = (end / (np.linalg.norm(end) or 1) for end in (x, y))
    error, found = np.sqrt(max(1 - (x @ y) ** 2, 1e-12) / n), []
    for name in names:
        block = _columns(rows, name, int(np.clip(n // 50, 1, 3)))
        block = orth(block - given @ (given.T @ block))
        a, b = x @ block, y @ block
        size = (x @ y - a @ b) / max(1 - a @ a, 1e-9) - x @ y
        found.append(Move(name, size / error, bool(n * a @ a > chi2.isf(0.01, max(len(a), 1)))))
    return sorted(found, key=lambda move: -abs(move.size))


def balance(estimator: Estimator, names: Collection[str]) -> Iterator[Balance]:
    """For a category it is that of the level that differs most.

    A numeric exposure's rows are split at its median, and afterwards at its prediction.
    """
    rows, x, used = estimator.rows, estimator.x, estimator.used
    high = higher = x == 1
    if not estimator.levelled:
        high, higher = (
            own >= np.median(own[own > own.min()]) for own in (x, x - estimator.expected)
        )

    def difference(columns: Floats, side: Floats, weights: Floats) -> Floats:
        one, other = (np.average(columns, 0, weights * used * s) for s in (side, 1 - side))
        return one - other

    for name in names:
        values = rows.values[name][:, None]
        columns = 1.0 * (values == np.unique(values)) if name in rows.categories else values
        spread = np.sqrt((columns[used & high].var(0) + columns[used & ~high].var(0)) / 2)
        before, after = (
            difference(columns, 1.0 * side, weights) / np.where(spread > 0, spread, np.inf)
            for side, weights in ((high, rows.weights), (higher, estimator.weights))
        )
        worst = [round(float(max(sizes, key=abs)), 4) for sizes in (before, after)]
        yield Balance(variable=name, before=worst[0], after=worst[1])


def sensitivity(estimator: Estimator, y: Floats, ratio: Interval | None) -> Sensitivity:
    """The robustness value (Cinelli and Hazlett, 2020) and E-value (VanderWeele and Ding, 2017).

    The first is defined by least squares and its classical t, whatever gave the interval.
    """
    design = estimator.design.additive()
    clear = max(np.array(design.powers)[design.shrinkage == 0])
    design = design.only(lambda power, _: power <= clear)
    columns = design.columns
    problem, both = estimator.problem, np.column_stack([columns, y])[estimator.used]
    both = both if estimator.rows.groups is None else problem.compared(both, problem.used)
    both[:, 0] = 1
    columns, y = both[:, :-1], both[:, -1]
    change = np.diff(design.multipliers(estimator.ends), axis=0)[0]
    fit = _least_squares(y, columns)
    freedom = max(fit.df_resid - problem.offsets(problem.used), 2)
    error = np.sqrt(change @ fit.normalized_cov_params @ change * fit.ssr / freedom)
    t = abs(change @ fit.params) / max(error, 1e-100)
    found = Sensitivity(
        robustness_value=_robustness(t, freedom),
        robustness_value_interval=_robustness(t - 1.96, freedom),
    )
    if ratio and ratio.estimate:
        found.e_value = _e_value(ratio.estimate)
        found.e_value_interval = _e_value(float(np.clip(1, ratio.low, ratio.high)))

    names = [name for name in problem.covariates if {name} in design.owners]
    if names:
        plain = [at for at, power in enumerate(design.powers) if not power]
        dose = _least_squares(columns @ change, columns[:, plain])

        def share(of: RegressionResults, name: str) -> float:
            """Of what the other columns leave. The plain columns come first in both fits."""
            own = [at for at in plain if design.owners[at] == {name}]
            inverse = np.linalg.pinv(of.normalized_cov_params[np.ix_(own, own)])
            gain = of.params[own] @ inverse @ of.params[own]
            return round(float(gain / (gain + of.ssr + 1e-100)), 4)

        found.strongest = max(names, key=lambda name: share(dose, name) * share(fit, name))
        found.strongest_exposure = share(dose, found.strongest)
        found.strongest_outcome = share(fit, found.strongest)
    return found


def _least_squares(y: Floats, columns: Floats) -> RegressionResults:
    with warnings.catch_warnings(action="ignore"):  # covariates may be collinear
        return OLS(y, columns, hasconst=True).fit()


def _robustness(t: float, freedom: float) -> float:
    return round(2 / (1 + (1 + 4 * freedom / t**2) ** 0.5), 4) if t > 1e-9 else 0.0


def _e_value(ratio: float) -> float:
    ratio = max(ratio, 1 / ratio)
    return round(ratio + (ratio * (ratio - 1)) ** 0.5, 3)
