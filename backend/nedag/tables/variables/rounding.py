"""Whether a linear relation between columns is exact, but for the digits that were written."""

import numpy as np

from nedag.arrays import Floats

_SAMPLE = 2000
_SINGLE_PRECISION_DIGITS = 7


def spread_rows(count: int, most: int = _SAMPLE) -> slice:
    """At most `most` of `count` rows, evenly spaced."""
    return slice(None, None, 1 + count // most)


def _is_multiple(values: Floats, steps: Floats | float) -> bool:
    ratio = values / steps
    return bool((np.abs(ratio - np.rint(ratio)) <= 1e-9 * np.abs(ratio)).all())


def rounding_steps(values: Floats) -> Floats:
    """Each value's last digit, from the column's count of decimals and of significant digits."""
    sizes = np.abs(values)
    powers = 10 ** np.floor(np.log10(np.maximum(sizes, 1e-290)))
    sample = spread_rows(len(values))
    digits = next(
        (d for d in range(3, 7) if _is_multiple(sizes[sample], powers[sample] / 10 ** (d - 1))),
        _SINGLE_PRECISION_DIGITS,
    )
    finest = powers.max() / 10 ** (_SINGLE_PRECISION_DIGITS - 1)
    step = min(powers.max(), 1.0)
    while step > finest * 1.5 and not _is_multiple(sizes[sample], step):
        step /= 10
    return np.maximum(step, powers / 10 ** (digits - 1))


def is_exact(terms: Floats, steps: Floats, weights: Floats) -> bool:
    """Whether `terms @ weights` is constant but for rounding. Terms and steps are (n, k).

    Whole numbers may be exact, as counts are, and then excuse no error. So the residuals must be
    as large as rounding the m finest terms would make them, for some m, and no larger.
    """
    residuals = terms @ weights
    residuals = np.abs(residuals - residuals.mean())
    observed = np.mean(residuals**2)
    if residuals.max() <= 1e-5 * (terms * weights).std(axis=0).min():
        return True
    slack = steps * np.abs(weights)
    slack = slack[:, np.argsort(slack.mean(axis=0))]
    expected = np.cumsum(np.mean(slack**2, axis=0)) / 12
    chance = 4 / np.sqrt(len(terms))
    plausible = (observed <= 2 * expected) & (observed >= np.clip(1 - chance, 0.1, 0.6) * expected)
    plausible[0] = True
    # Half a step is the bound under the true weights; fitted ones need a little more.
    bounds = 0.55 * np.cumsum(slack, axis=1) + chance * np.sqrt(observed)
    within = (residuals[:, None] <= bounds).all(axis=0)
    return bool((plausible & within).any())
