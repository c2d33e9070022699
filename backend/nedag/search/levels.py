"""The likelihood of a variable with few values: yes or no, a category, a stage or a count.

A density cannot describe such a variable. It would always fit best as a root, where its values
are sharpest, and so be called a cause. Both scores here are measured from its frequencies.
"""

from math import lgamma

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.compiled import kernel
from nedag.search.arrays import Sample
from nedag.search.curves import extend

_STEPS = 16
_CONVERGED = 0.1  # nats
_PRIOR_ROWS = 10.0


@kernel
def logit_gain(x: Floats, level: Ints, coding: Floats) -> float:
    """A multinomial logit on centred predictors x (any, rows): log odds = α + coding·W·x.

    One output makes it an ordered model. It starts from discriminant analysis and goes on by BFGS,
    on predictors and outputs that have been given unit variance.
    """
    (size, n), (levels, outputs) = x.shape, coding.shape
    share, prior = np.full(levels, 1e-12), 0.0
    for i in range(n):
        share[level[i]] += 1 / n
    root, codes = np.empty((size, size)), np.empty((levels, outputs))
    extend(np.dot(x, x.T) / n, np.arange(size), 0, size, 0, root, np.empty((0, size)))
    white = np.empty((size, n))
    for a in range(size):
        for i in range(n):
            white[a, i] = x[a, i] * root[a, a]
        for b in range(a):
            for i in range(n):
                white[a, i] -= root[a, b] * root[a, a] * white[b, i]
    for c in range(outputs):
        mean, square = 0.0, 1e-12
        for v in range(levels):
            mean, square = mean + share[v] * coding[v, c], square + share[v] * coding[v, c] ** 2
        for v in range(levels):
            codes[v, c] = (coding[v, c] - mean) / np.sqrt(max(square - mean**2, 1e-12))
    point, count = np.zeros(outputs * size + levels), outputs * size + levels
    for c in range(outputs):
        left = 1.02
        for a in range(size):
            for i in range(n):
                point[c * size + a] += codes[level[i], c] * white[a, i] / n
            left -= point[c * size + a] ** 2
        for a in range(size):
            point[c * size + a] /= max(left, 0.1)
    for v in range(levels):
        prior += n * share[v] * np.log(share[v])

    # The two-loop recursion, with every step remembered.
    steps, changes, kept = np.empty((_STEPS, count)), np.empty((_STEPS, count)), 0
    best, slope = _likelihood(white, level, codes, share, point)
    way, length, pulls = slope.copy(), 1.0, np.empty(_STEPS)
    for _ in range(_STEPS):
        value, new = _likelihood(white, level, codes, share, point + length * way)
        if value < best:
            length /= 4
            continue
        steps[kept], changes[kept] = length * way, slope - new
        point, slope, best, length = point + length * way, new, value, 1.0
        kept += np.dot(steps[kept], changes[kept]) > 1e-12
        way = slope.copy()
        for k in range(kept - 1, -1, -1):
            pulls[k] = np.dot(steps[k], way) / np.dot(steps[k], changes[k])
            way -= pulls[k] * changes[k]
        if kept:
            last = changes[kept - 1]
            way *= np.dot(steps[kept - 1], last) / np.dot(last, last)
        for k in range(kept):
            way += (pulls[k] - np.dot(changes[k], way) / np.dot(steps[k], changes[k])) * steps[k]
        if n * np.dot(way, slope) < _CONVERGED:
            break
    return max(best - prior, 0.0)


@kernel
def _likelihood(
    x: Floats, level: Ints, codes: Floats, share: Floats, point: Floats
) -> tuple[float, Floats]:
    """The log likelihood, and its slope a row. `point` holds W, then the scaled offsets."""
    (size, n), (levels, outputs) = x.shape, codes.shape
    first = outputs * size
    odds, total = np.dot(codes, np.dot(point[:first].reshape(outputs, size), x)), np.zeros(n)
    for v in range(levels):
        own, offset = odds[v], np.log(share[v]) + point[first + v] / np.sqrt(share[v])
        for i in range(n):
            # exp, as a power that the processor takes for several rows at once
            power = 1 + min(max(own[i] + offset, -300.0), 300.0) / 2**20
            for _ in range(20):
                power *= power
            own[i] = power
            total[i] += power
    value, product, slope = 0.0, 1.0, np.empty(len(point))
    for i in range(n):
        product *= odds[level[i], i] / total[i] + 1e-12
        if product < 1e-200 or i == n - 1:
            value, product = value + np.log(product), 1.0
    for v in range(levels):
        own, excess = odds[v], 0.0
        for i in range(n):
            own[i] = (level[i] == v) - own[i] / total[i]
            excess += own[i]
        slope[first + v] = excess / (n * np.sqrt(share[v]))
    slope[:first] = np.dot(np.dot(codes.T, odds), x.T).ravel() / n
    return value, slope


@kernel
def _dirichlet(counts: Ints, cells: Floats, levels: Floats) -> float:
    """The log marginal likelihood of a table of counts (BDe).

    The prior takes the variables to be independent, with these shares of their cells and levels.
    A uniform one would link any two rare events.
    """
    total = 0.0
    for cell in range(len(cells)):
        rows, prior = 0, _PRIOR_ROWS * cells[cell]
        for v in range(len(levels)):
            count = counts[cell * len(levels) + v]
            if count:
                rows += count
                total += lgamma(prior * levels[v] + count) - lgamma(prior * levels[v])
        if rows:
            total += lgamma(prior) - lgamma(prior + rows)
    return total


@kernel
def count_gain(sample: Sample, target: int, parents: Ints) -> tuple[float, int]:
    """What the parents' joint cells gain, and on how many rows."""
    level, levels, cells = sample.level, sample.levels[target], np.ones(1)
    cell, shares = np.zeros(level.shape[1], np.int32), sample.shares[target, :levels]
    for k in parents:
        width, coarser = np.int32(sample.levels[k]), cells
        cells = np.empty(len(coarser) * width)
        for place in range(len(cells)):
            cells[place] = coarser[place // width] * sample.shares[k, place % width]
        for i in range(len(cell)):
            cell[i] = cell[i] * width + level[k, i]
    counts, alone, rows = np.zeros(len(cells) * levels, np.int64), np.zeros(levels, np.int64), 0
    for i in range(len(cell)):
        counts[cell[i] * levels + level[target, i]] += sample.own[target, i]
    for place in range(len(counts)):
        alone[place % levels] += counts[place]
        rows += counts[place]
    return _dirichlet(counts, cells, shares) - _dirichlet(alone, np.ones(1), shares), rows
