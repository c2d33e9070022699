"""How much better than a Gaussian a variable's residuals can be described.

A Gaussian likelihood with flexible curves prefers the wrong direction when the noise is not
Gaussian. These credits, in nats, correct that when orders are compared.
"""

import numpy as np

from nedag.arrays import Floats
from nedag.compiled import kernel

_PRICE = 3.0  # nats that a free-form density must gain before it counts
_SIZE_PRICE = 5.0  # and a noise whose size follows the fit
_BINS = 200
_BANDWIDTHS = (2.0, 4.0, 8.0)  # in bins
_REACH = 24
_BELLS = np.exp(-0.5 * (np.arange(-_REACH, _REACH + 1) / np.array(_BANDWIDTHS)[:, None]) ** 2)
_BELLS /= _BELLS.sum(axis=1, keepdims=True)
_STEPS = 32


@kernel
def centre(x: Floats) -> float:
    """Subtract the mean, and give the variance."""
    mean = square = 0.0
    for i in range(len(x)):
        mean += x[i] / len(x)
    for i in range(len(x)):
        x[i] -= mean
        square += x[i] ** 2
    return square / len(x) + 1e-12


@kernel
def _density(residuals: Floats, deviation: float) -> float:
    """The log likelihood of a leave-one-out kernel density, taken where the tails are drawn in."""
    n, middle, scale = len(residuals), 0.0, deviation
    for _ in range(2):
        shift = size = 0.0
        for i in range(n):
            clipped = min(max(residuals[i] - middle, -2.5 * scale), 2.5 * scale)
            shift += clipped
            size += abs(clipped)
        middle, scale = middle + shift / n, 1.25 * size / n + 1e-9
    counts, place, growth = np.zeros(_BINS + 1 + 2 * _REACH), np.empty(n), np.empty(n)
    for i in range(n):
        u = (residuals[i] - middle) / (3 * scale)
        growth[i] = 1 + u * u
        place[i] = (u / np.sqrt(growth[i]) + 1) * 0.4999 * _BINS + _REACH
    stretch, product = n * np.log(6 * scale / _BINS), 1.0
    for i in range(n):
        left = int(place[i])
        counts[left] += 1 - (place[i] - left)
        counts[left + 1] += place[i] - left
        product *= growth[i]
        if product > 1e200 or i == n - 1:
            stretch, product = stretch + 1.5 * np.log(product), 1.0
    best = -np.inf
    for bell in _BELLS:
        total = 0.0
        for b in range(_BINS + 1):
            if counts[b + _REACH] > 0:
                near, window = -bell[_REACH], counts[b:]
                for t in range(2 * _REACH + 1):
                    near += bell[t] * window[t]
                total += counts[b + _REACH] * np.log((max(near, 0.0) + 0.5 / _BINS) / n)
        best = max(best, total)
    return best - stretch


@kernel
def _best_shape(residuals: Floats) -> tuple[float, float]:
    """The log likelihood under the best normal distribution, and under the best of any shape."""
    variance = centre(residuals)
    normal = -0.5 * len(residuals) * (np.log(2 * np.pi * variance) + 1)
    return normal, max(normal, _density(residuals, np.sqrt(variance)) - _PRICE)


@kernel
def shape_credit(residuals: Floats, fitted: Floats) -> float:
    """The better of two noises of free shape: of one size, or of a size that follows the fit."""
    normal, best = _best_shape(residuals)
    n, reach = len(residuals), 1.5 * np.sqrt(centre(fitted))
    if reach < 1e-4:
        return best - normal
    step, rows, sizes = np.empty(n, np.int64), np.zeros(_STEPS), np.zeros(_STEPS)
    for i in range(n):
        step[i] = int((fitted[i] / np.sqrt(reach**2 + fitted[i] ** 2) + 1) * 0.4999 * _STEPS)
    whole = 1e-9
    for i in range(n):
        rows[step[i]] += 1
        sizes[step[i]] += abs(residuals[i])
        whole += abs(residuals[i]) / n
    # log E|residual| as a quadratic in the step, by Fisher scoring on orthogonal powers.
    powers, log_size = np.empty((3, _STEPS)), np.zeros(_STEPS)
    for p in range(3):
        for s in range(_STEPS):
            powers[p, s] = powers[p - 1, s] * s / _STEPS if p else 1.0
        for q in range(p + 1):
            inner = 1e-9
            for s in range(_STEPS):
                inner += rows[s] * powers[p, s] * powers[q, s]
            for s in range(_STEPS):
                own = powers[p, s]
                powers[p, s] = own - inner * powers[q, s] if q < p else own / np.sqrt(inner)
    factor = np.ones(_STEPS)
    for _ in range(4):
        for p in range(3):
            slope = 0.0
            for s in range(_STEPS):
                slope += powers[p, s] * (min(sizes[s] * factor[s] / whole, 4 * rows[s]) - rows[s])
            for s in range(_STEPS):
                log_size[s] += slope * powers[p, s]
        for s in range(_STEPS):
            log_size[s] = min(max(log_size[s], -8.0), 8.0)
            factor[s] = np.exp(-log_size[s])
    total = square = 0.0
    for s in range(_STEPS):
        total, square = total + rows[s] * log_size[s], square + rows[s] * log_size[s] ** 2
    # Only where the size plainly varies is a second density worth its time.
    if square - total**2 / n > _SIZE_PRICE:
        for i in range(n):
            residuals[i] *= factor[step[i]]
        best = max(best, _best_shape(residuals)[1] - total - _SIZE_PRICE)
    return best - normal
