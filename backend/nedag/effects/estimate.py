"""One estimate: the means at two values of the exposure, and how they differ."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import expit, logit

from nedag.arrays import Floats
from nedag.dataset import Transform
from nedag.effect_answer import Interval
from nedag.effects.design import choose_design
from nedag.effects.regression import Mean, Regression
from nedag.effects.rows import Rows
from nedag.effects.selection import Selection

_FEWEST_ROWS = 15
_LEAST_LEFT = 1e-4


class Inestimable(Exception):
    """The rows cannot give an estimate. The message is a sentence that says why."""


class Estimate:
    """The effect of moving the exposure over `contrast`. The outcome may have a `transform`."""

    def __init__(
        self, rows: Rows, contrast: tuple[float, float], transform: Transform | None
    ) -> None:
        _ensure_enough(rows, contrast)
        self.rows, self.contrast, self._transform = rows, contrast, transform
        design = choose_design(rows, contrast)
        self.regression = Regression(rows, design)
        if self.regression.freedom < 5:
            raise Inestimable("There are too few rows for all that must be adjusted for.")
        self.adjusted_for = set(design.owners) - {""}

        # How the exposure follows from the covariates, for overlap and sensitivity.
        plain = [at for at, power in enumerate(design.powers) if not power]
        self.covariates: Floats = design.factors[:, plain]
        self.owners = [design.owners[at] for at in plain]
        start, end = contrast
        self.dose: Floats = (
            (rows.x == end) / np.mean(rows.x == end) - (rows.x == start) / np.mean(rows.x == start)
            if rows.levelled
            else rows.x
        )
        weights = Selection(self.covariates, self.dose, len(plain)).weights()
        self.expected_dose: Floats = self.covariates @ weights
        if np.var(self.dose - self.expected_dose) < _LEAST_LEFT * np.var(self.dose):
            raise Inestimable(
                "The exposure follows entirely from what must be adjusted for, so no like rows "
                "differ in it."
            )
        self._start, self._end = (self._mean(value) for value in contrast)

    def difference(self) -> Interval:
        """In the outcome's own units."""
        return self._interval(self._end - self._start)

    def at(self, values: Sequence[float]) -> list[Interval]:
        """The mean outcome, or the risk, at each value."""
        means = [self._mean(value) for value in values]
        if self.rows.binary:
            return [self._interval(_log_odds(mean), expit) for mean in means]
        less = float(self._transform == "log1p")
        return [self._interval(mean, lambda value: value - less) for mean in means]

    def risk_ratio(self) -> Interval:
        """Of the two risks."""
        return self._interval(_log(self._end) - _log(self._start), np.exp)

    def odds_ratio(self) -> Interval:
        """Of the two risks, so for the population: it is nearer 1 than a logistic coefficient."""
        return self._interval(_log_odds(self._end) - _log_odds(self._start), np.exp)

    def fold_change(self) -> Interval:
        """The ratio of the geometric means of a logged outcome."""
        start, end = (self.regression.mean(value) for value in self.contrast)
        return self._interval(end - start, np.exp)

    def _mean(self, value: float) -> Mean:
        return self.regression.mean(value, unlogged=self._transform is not None)

    def _interval(self, mean: Mean, undo: Callable[[float], float] = float) -> Interval:
        margin = self.regression.margin(mean)
        with np.errstate(over="ignore"):
            ends = [float(undo(mean.value + side * margin)) for side in (0, -1, 1)]
        estimate, low, high = (min(float(f"{end:.8g}"), 1e300) for end in ends)
        return Interval(estimate=estimate, low=low, high=high)


def _ensure_enough(rows: Rows, contrast: tuple[float, float]) -> None:
    if len(rows.x) < _FEWEST_ROWS:
        raise Inestimable(f"It takes {_FEWEST_ROWS} usable rows, and there are {len(rows.x)}.")
    if rows.subjects is not None and len(np.unique(rows.subjects)) < 3:
        raise Inestimable("The rows come from fewer than three subjects.")
    if np.ptp(rows.y) == 0:
        raise Inestimable("The outcome is the same in all usable rows.")
    for value in contrast:
        within = rows.x.min() <= value <= rows.x.max()
        if np.sum(rows.x == value) < 2 if rows.levelled else not within:
            raise Inestimable("The usable rows do not reach both values of the exposure.")


def _log(risk: Mean) -> Mean:
    return risk.mapped(np.log(risk.value), 1 / risk.value)


def _log_odds(risk: Mean) -> Mean:
    return risk.mapped(logit(risk.value), 1 / (risk.value * (1 - risk.value)))
