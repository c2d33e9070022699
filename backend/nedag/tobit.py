"""Values that are known only to lie beyond a limit, as "<1.7" is (Tobin, 1958)."""

import numpy as np
from scipy.stats import norm, truncnorm

from nedag.arrays import Floats

_MOST_STEPS = 500


def beyond_limits(
    x: Floats,
    limits: Floats,
    predictors: Floats | None = None,
    rng: np.random.Generator | None = None,
) -> Floats:
    """`x` with each censored value replaced by its expectation, or with `rng` by a draw.

    `limits` is NaN for an exact value. Elsewhere `x` says only on which side of it the value lies.
    The model is a normal regression on `predictors`, for x or for log x, whichever is likelier.
    Nothing may be missing.
    """
    censored, side = ~np.isnan(limits), np.nan_to_num(np.sign(x - limits))
    bounds = np.where(censored, limits, x)
    design = np.column_stack([np.ones(len(x)), *([] if predictors is None else [predictors])])
    mean, sd, likelihood = _fit(bounds, side, design)
    logged = False
    if (bounds > 0).all():
        log_mean, log_sd, log_likelihood = _fit(np.log(bounds), side, design)
        if logged := log_likelihood - np.log(x[~censored]).sum() > likelihood:
            mean, sd, bounds = log_mean, log_sd, np.log(bounds)
    mean, side = mean[censored], side[censored]
    z = side * (bounds[censored] - mean) / sd
    if rng is not None:
        drawn = mean + side * sd * truncnorm.rvs(z, np.inf, random_state=rng)
        found = np.exp(drawn) if logged else drawn
    elif logged:
        found = np.exp(mean + sd**2 / 2 + norm.logsf(z - side * sd) - norm.logsf(z))
    else:
        found = mean + side * sd * _hazard(z)
    filled = x.copy()
    filled[censored] = found
    return filled


def _hazard(z: Floats) -> Floats:
    return np.exp(norm.logpdf(z) - norm.logsf(z))


def _fit(bounds: Floats, side: Floats, design: Floats) -> tuple[Floats, float, float]:
    """Each row's mean, the noise and the log-likelihood, by expectation maximisation."""
    censored, solver = side != 0, np.linalg.pinv(design)
    y, sign, spread, sd = bounds.copy(), side[censored], 0.0, 0.0
    least = 1e-6 * float(bounds.std()) or 1.0
    for _ in range(_MOST_STEPS):
        mean, before = design @ (solver @ y), sd
        sd = max(float(np.sqrt((np.square(y - mean).sum() + spread) / len(y))), least)
        z = sign * (bounds - mean)[censored] / sd
        if abs(sd - before) < 1e-6 * sd:
            break
        hazard = _hazard(z)
        y[censored] = mean[censored] + sign * sd * hazard
        spread = sd**2 * float(np.maximum(1 + z * hazard - hazard**2, 0).sum())
    exact = norm.logpdf(bounds[~censored], mean[~censored], sd).sum()
    return mean, sd, float(exact + norm.logsf(z).sum())
