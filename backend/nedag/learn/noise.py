"""How much better than a Gaussian a variable's residuals can be described.

A Gaussian likelihood with flexible curves prefers the wrong direction when the noise is not
Gaussian. These credits, in nats, correct that when orders are compared.
"""

import numpy as np

from nedag.arrays import Floats

_PRICE = 3.0  # nats that a free-form density must gain before it counts
_SIZE_PRICE = 5.0  # and a noise whose size follows the fit
_BINS = 512
_REACH = 6.0
_BANDWIDTHS = (0.04, 0.08, 0.16)
_BIN = 2 * _REACH / _BINS
_KERNELS = [
    kernel / kernel.sum()
    for kernel in (np.exp(-0.5 * (np.arange(-30, 31) * _BIN / h) ** 2) for h in _BANDWIDTHS)
]


def gaussian(residuals: Floats) -> float:
    """The log likelihood under the best normal distribution."""
    return -0.5 * len(residuals) * (np.log(2 * np.pi * max(residuals.var(), 1e-12)) + 1)


def shape_credit(residuals: Floats, fitted: Floats) -> float:
    """The better of two noises of free shape: of one size, or of a size that follows the fit."""
    credit = _density_credit(residuals)
    if fitted.std() < 1e-6:
        return credit
    log_size = _log_size(residuals, np.tanh((fitted - fitted.mean()) / (2 * fitted.std())))
    even = residuals * np.exp(-log_size)
    # Only where the size plainly varies is a second density worth its time.
    if log_size.var() * len(even) < _SIZE_PRICE:
        return credit
    evening = gaussian(even) - log_size.sum() - gaussian(residuals)
    return max(credit, _density_credit(even) + evening - _SIZE_PRICE)


def _log_size(residuals: Floats, level: Floats) -> Floats:
    """log E|residual| as a quadratic in `level`, by Fisher scoring."""
    design, size = np.array([np.ones_like(level), level, level**2]), np.abs(residuals)
    projection = np.linalg.solve(design @ design.T + 1e-6 * np.eye(3), design)
    weights = np.array([np.log(size.mean() + 1e-9), 0.0, 0.0])
    for _ in range(4):
        weights += projection @ ((size * np.exp(-weights @ design)).clip(0, 8) - 1)
    return weights @ design


def _density_credit(residuals: Floats) -> float:
    """The gain of a leave-one-out kernel density, estimated where asinh has drawn the tails in."""
    n = len(residuals)
    low, middle, high = np.partition(residuals, [n // 10, n // 2, n - 1 - n // 10])[
        [n // 10, n // 2, n - 1 - n // 10]
    ]
    scale = max(0.6 * (high - low), 1e-6)
    u = (residuals - middle) / scale
    place = (np.arcsinh(u).clip(-_REACH, _REACH - 2 * _BIN) + _REACH) / _BIN
    left = place.astype(np.int64)
    share = place - left
    counts = np.bincount(left, 1 - share, _BINS) + np.bincount(left + 1, share, _BINS)
    best = -np.inf
    for kernel in _KERNELS:
        others = (np.convolve(counts, kernel, "same") - kernel.max()).clip(0) / _BIN
        best = max(best, counts @ np.log((others + 0.5 / _REACH) / n))
    stretch = n * np.log(scale) + 0.5 * np.log1p(u * u).sum()
    return max(0.0, best - stretch - gaussian(residuals) - _PRICE)


def spread_ties(z: Floats, rng: np.random.Generator) -> Floats:
    """Offsets that spread tied values out, since ties would look like a very sharp density.

    A tied value is spread over the gap to its neighbours, or until it is no denser than the peak
    of a normal distribution.
    """
    offsets, seen = np.zeros(len(z)), ~np.isnan(z)
    levels, level, counts = np.unique(z[seen], return_inverse=True, return_counts=True)
    if len(levels) > 1:
        widths = np.maximum(np.gradient(levels), counts / seen.sum() / 0.4) * (counts > 1)
        offsets[seen] = widths[level] * rng.uniform(-0.5, 0.5, len(level))
    return offsets
