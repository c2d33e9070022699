"""Whether a linear relation between columns is exact, but for the digits that were written."""

import numpy as np

from nedag.tables.column import Floats

_SAMPLE = 2000
_SINGLE_PRECISION_DIGITS = 7


def spread_rows(count: int, most: int = _SAMPLE) -> slice:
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


def is_exact(terms: Floats, weights: Floats) -> bool:
    """Whether `terms @ weights` is constant to within the rounding of the terms (n, k)."""
    slack = sum(abs(w) * rounding_steps(term) for w, term in zip(weights, terms.T, strict=True))
    residuals = terms @ weights
    # Half a step each is the bound for the true weights; fitted ones need a little more.
    return bool((np.abs(residuals - residuals.mean()) <= 0.65 * slack).all())
