"""How far an estimate can be trusted: overlap, and an unmeasured common cause."""

import numpy as np
from scipy.linalg import pinvh

from nedag.arrays import Floats
from nedag.effect_answer import Sensitivity
from nedag.effects.estimate import Estimate
from nedag.effects.regression import logistic

_FAR = 3.0  # in log odds for levels, and in residual SDs for numbers


def share_without_overlap(estimate: Estimate) -> float:
    """The share of rows whose likes hardly ever have one of the two values."""
    rows, (start, end) = estimate.rows, estimate.contrast
    if not rows.levelled:
        expected = estimate.expected_dose
        farthest = np.maximum(abs(expected - start), abs(expected - end))
        return float(np.mean(farthest > _FAR * np.std(rows.x - expected)))
    rare = np.zeros(len(rows.x), dtype=bool)
    for level in (start, end):
        has = rows.x == level
        odds = estimate.covariates @ logistic(estimate.covariates, has.astype(float))
        rare |= odds < min(0, np.log(has.sum() / (~has).sum())) - _FAR
    return float(rare.mean())


def sensitivity(estimate: Estimate) -> Sensitivity:
    """The robustness value (Cinelli and Hazlett, 2020) and E-value (VanderWeele and Ding, 2017)."""
    regression = estimate.regression
    start, end = (regression.mean(value) for value in estimate.contrast)
    change = end - start
    t = 1.96 * abs(change.value) / max(regression.margin(change), 1e-100)
    found = Sensitivity(
        robustness_value=_robustness(t, regression.freedom),
        robustness_value_interval=_robustness(max(t - 1.96, 0), regression.freedom),
    )
    if estimate.rows.binary:
        ratio = estimate.risk_ratio()
        found.e_value = _e_value(ratio.estimate or 1)
        found.e_value_interval = _e_value(float(np.clip(1, ratio.low, ratio.high)))

    owned = [at for at, owner in enumerate(estimate.owners) if owner]
    if owned:
        owners = ["", *(estimate.owners[at] for at in owned)]
        covariates = estimate.covariates[:, [0, *owned]]
        exposure = regression.columns[:, np.flatnonzero(regression.design.powers)]
        of_exposure = _partial_shares(covariates, owners, estimate.dose)
        of_outcome = _partial_shares(np.hstack([covariates, exposure]), owners, estimate.rows.y)
        found.strongest = max(of_exposure, key=lambda name: of_exposure[name] * of_outcome[name])
        found.strongest_exposure = of_exposure[found.strongest]
        found.strongest_outcome = of_outcome[found.strongest]
    return found


def _robustness(t: float, freedom: float) -> float:
    return round(2 / (1 + (1 + 4 * freedom / t**2) ** 0.5), 4) if t > 1e-9 else 0.0


def _e_value(ratio: float) -> float:
    ratio = max(ratio, 1 / ratio)
    return round(ratio + (ratio * (ratio - 1)) ** 0.5, 3)


def _partial_shares(columns: Floats, owners: list[str], target: Floats) -> dict[str, float]:
    """What each covariate explains of the variance that the other columns leave."""
    inverse = pinvh(columns.T @ columns + 1e-6 * np.eye(columns.shape[1]))
    weights = inverse @ (columns.T @ target)
    left = np.sum((target - columns @ weights) ** 2) + 1e-100
    shares = {}
    for name in filter(None, dict.fromkeys(owners)):
        own = [at for at, owner in enumerate(owners) if owner == name]
        gain = weights[own] @ pinvh(inverse[np.ix_(own, own)]) @ weights[own]
        shares[name] = round(float(gain / (gain + left)), 4)
    return shares
