"""Parents that act together: their products, and bumps around a few rows on all of them at once."""

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.compiled import kernel
from nedag.search.curves import LEAST_NOISE, cost, extend, solve
from nedag.search.noise import centre

JOINT_PRICE = 3.0
_CENTRES = 40
_LENGTHSCALE = 0.8  # times the root of the number of parents
_AMPLITUDES = (0.5, 3.0, 20.0)  # in noise deviations
_MOST_PRODUCTS = 3
_HINT = 5.0  # nats


@kernel
def _hinted(points: Floats, owner: Ints, residuals: Floats) -> bool:
    """Whether the residuals follow a·b, a·b² or a²·b for two parents: a quick test to go on."""
    n, bounded, nats = len(residuals), np.empty(points.shape), 0.0
    for a in range(len(points)):
        for i in range(n):
            bounded[a, i] = points[a, i] / np.sqrt(1 + 0.3 * points[a, i] ** 2)
    for a in range(len(points)):
        square = 0.0
        for i in range(n):
            square += bounded[a, i] ** 2 / n
        for b in range(len(points)):
            if owner[a] != owner[b]:
                plain = plain_spread = curved = curved_spread = 1e-12
                for i in range(n):
                    product = residuals[i] * bounded[b, i]
                    one, two = product * bounded[a, i], product * (bounded[a, i] ** 2 - square)
                    plain, plain_spread = plain + one, plain_spread + one * one
                    curved, curved_spread = curved + two, curved_spread + two * two
                nats += 0.5 * max(0.5 * plain**2 / plain_spread - 1.5, 0.0)
                nats += max(0.5 * curved**2 / curved_spread - 1.5, 0.0)
    return nats > _HINT


@kernel
def joint_gain(x: Floats, points: Floats, owner: Ints, count: int, residuals: Floats) -> float:
    """What the block gains beside the additive features x, beyond its price; 0 if nothing.

    `points` are the coordinates of `count` parents, and `owner` says whose. If the block gains,
    its fit is taken out of `residuals`.
    """
    additive, n = x.shape
    if not _hinted(points, owner, residuals):
        return 0.0
    pairs = [(a, b) for a in range(len(points)) for b in range(a) if owner[a] != owner[b]]
    size = additive + (len(pairs) if len(pairs) <= _MOST_PRODUCTS else 0)
    last = size + min(_CENTRES, n // 4)
    table, sharpness = np.empty((last + 1, n)), 1 / (8 * _LENGTHSCALE**2 * count)
    for a in range(last + 1):
        row = table[a]
        for i in range(n):
            row[i] = x[a, i] if a < additive else residuals[i] if a == last else 1.0
        if additive <= a < size:
            for b in pairs[a - additive]:
                for i in range(n):
                    row[i] *= points[b, i]
        if size <= a < last:
            for b in range(len(points)):
                middle = points[b, a - size]
                for i in range(n):
                    row[i] += sharpness * (points[b, i] - middle) ** 2
            for i in range(n):
                row[i] = 1 / row[i] ** 4  # a rational quadratic: much like an RBF, and quicker
        if additive <= a < last:
            centre(row)
    gram, columns = np.dot(table, table.T), np.arange(last)
    root, half = np.empty((last, last)), np.empty((1, last))
    extend(gram, columns, 0, size, last, root, half)
    before, left, floor = gram[last, last], gram[last, last], LEAST_NOISE * n
    for a in range(size):
        before, left = before - (a < additive) * half[0, a] ** 2, left - half[0, a] ** 2
    price, ridge = JOINT_PRICE + (cost(size - additive) if size > additive else 0.0), 0.0
    best = max(-0.5 * (n - size) * np.log((max(left, 0.0) + floor) / (before + floor)) - price, 0.0)
    weights = solve(root, half, size if best > 0 else 0)
    for amplitude in _AMPLITUDES:
        for a in range(size, last):
            gram[a, a] += amplitude**-2 - ridge
        ridge, after, paid = amplitude**-2, left, price
        extend(gram, columns, size, last, last, root, half)
        for a in range(size, last):
            after -= half[0, a] ** 2
            paid += np.log(amplitude / (root[a, a] + 1e-12))
        gain = -0.5 * (n - size) * np.log((max(after, 0.0) + floor) / (before + floor)) - paid
        if gain > best:
            best, weights = gain, solve(root, half, last)
    for a in range(weights.shape[1]):
        for i in range(n):
            residuals[i] -= weights[0, a] * table[a, i]
    return best
