"""The amplitude at which one block of features gains most, with the noise profiled out.

A block's *view* is the Gram matrix [[zᵀz, bᵀ], [b, A]] of the target and the block's features,
which have a unit prior, once everything else is projected out. At an amplitude of a noise
deviations the block gains −½[log det C + (n−1)·log(1 − a²·bᵀC⁻¹b / zᵀz)] nats, with C = I + a²A.
Reflections that leave z alone make the view tridiagonal, and then each a costs one short loop.
"""

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.compiled import kernel

_SMALLEST, _LARGEST = 1e-3, 2000.0
_COARSE, _HALVINGS = 16, 8


@kernel
def best_amplitudes(views: Floats, ranks: Ints, rows: float, ceiling: float) -> Floats:
    """(views, 2): each one's best gain and its log amplitude. `ranks` counts their features.

    The amplitude times the noise deviation that it leaves stays under `ceiling`.
    """
    best = np.empty((len(views), 2))
    for index in range(len(views)):
        view, rank = views[index].copy(), ranks[index]
        _tridiagonalise(view, rank + 1)
        low, high = np.log(_SMALLEST), np.log(_LARGEST)
        step, top, at = (high - low) / _COARSE, -np.inf, low
        for point in range(_COARSE + 1):
            gain = _gain(view, rank, rows, ceiling, low + point * step)
            if gain > top:
                top, at = gain, low + point * step
        for _ in range(_HALVINGS):
            step /= 2
            for tried in (max(at - step, low), min(at + step, high)):
                gain = _gain(view, rank, rows, ceiling, tried)
                if gain > top:
                    top, at = gain, tried
        best[index, 0], best[index, 1] = top, at
    return best


@kernel
def _tridiagonalise(matrix: Floats, size: int) -> None:
    """Householder's method, in place. The diagonal and the entries just above it are the result."""
    spare = np.empty(size)
    for k in range(size - 2):
        v, w, norm = matrix[k, k + 1 : size], spare[k + 1 :], 0.0
        for i in range(len(v)):
            norm += v[i] * v[i]
        if norm < 1e-200:
            continue
        length = np.sqrt(norm) if v[0] > 0 else -np.sqrt(norm)
        v[0] += length
        scale, along = 1 / (length * v[0]), 0.0
        for i in range(len(v)):
            row, total = matrix[k + 1 + i, k + 1 : size], 0.0
            for j in range(len(v)):
                total += row[j] * v[j]
            w[i] = scale * total
            along += w[i] * v[i]
        for i in range(len(v)):
            w[i] -= 0.5 * scale * along * v[i]
        for i in range(len(v)):
            row, own_v, own_w = matrix[k + 1 + i, k + 1 : size], v[i], w[i]
            for j in range(len(v)):
                row[j] -= own_v * w[j] + own_w * v[j]
        v[0] = -length


@kernel
def _gain(view: Floats, rank: int, rows: float, ceiling: float, log_amplitude: float) -> float:
    square, explained, log_det, product = np.exp(2 * log_amplitude), 0.0, 0.0, 1.0
    for i in range(rank, 0, -1):
        pivot = 1 + square * max(view[i, i] - explained, 0.0)
        explained = square * view[i - 1, i] ** 2 / pivot
        product *= pivot
        if product > 1e200:
            log_det, product = log_det + np.log(product), 1.0
    share = min(explained / view[0, 0], 1 - 1e-7)
    if square * view[0, 0] * (1 - share) > ceiling**2 * rows:
        return -np.inf
    return -0.5 * (log_det + np.log(product) + (rows - 1) * np.log1p(-share))
