"""The likelihood of a variable with few values: yes or no, a category, a stage or a count.

A density cannot describe such a variable. It would always fit best as a root, where its values
are sharpest, and so be called a cause. Both scores here are measured from its frequencies.
"""

from math import lgamma

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.compiled import kernel
from nedag.learn.search.arrays import Sample
from nedag.learn.search.curves import extend, solve

_STEPS = 8
_PRIOR_ROWS = 10.0


@kernel
def logit_gain(x: Floats, level: Ints, coding: Floats) -> float:
    """A multinomial logit on centred predictors x (any, rows): log odds = α + coding·W·x.

    One output makes it an ordered model. It starts from discriminant analysis, and each step takes
    the rows' mean curvature for that of every row.
    """
    (size, n), (levels, outputs) = x.shape, coding.shape
    share, mean = np.zeros(levels), np.zeros(outputs)
    for i in range(n):
        share[level[i]] += 1 / n
    table, prior = np.empty((size + outputs, n)), 0.0
    for v in range(levels):
        prior += n * share[v] * np.log(share[v] + 1e-12)
        for c in range(outputs):
            mean[c] += share[v] * coding[v, c]
    for a in range(size + outputs):
        for i in range(n):
            table[a, i] = x[a, i] if a < size else coding[level[i], a - size] - mean[a - size]
    gram, columns = np.dot(table, table.T), np.arange(size + outputs)
    root, half = np.empty((size, size)), np.empty((outputs, size))
    extend(gram, columns, 0, size, size, root, half)
    step, weights = solve(root, half, size), np.zeros((outputs, size))
    shift, offset = np.zeros(levels), np.empty(levels)
    for v in range(levels):
        offset[v] = np.log(share[v] + 1e-12)
    for c in range(outputs):
        left = gram[size + c, size + c]
        for a in range(size):
            left -= half[c, a] ** 2
        for a in range(size):
            step[c, a] *= n / (left + 0.02 * n)
    odds, total, best, length = np.empty((levels, n)), np.empty(n), prior, 1.0
    tried, residuals = np.empty((outputs, size)), table[size:]
    for _ in range(_STEPS):
        for c in range(outputs):
            for a in range(size):
                tried[c, a] = weights[c, a] + length * step[c, a]
        index = np.dot(tried, x)
        for i in range(n):
            total[i] = 0.0
        for v in range(levels):
            own = odds[v]
            for i in range(n):
                own[i] = offset[v] + length * shift[v]
            for c in range(outputs):
                for i in range(n):
                    own[i] += (coding[v, c] - mean[c]) * index[c, i]
            for i in range(n):
                # exp, as a power that the processor takes for several rows at once
                power = 1 + min(max(own[i], -300.0), 300.0) / 65536
                for _ in range(16):
                    power *= power
                own[i] = power
                total[i] += power
        # Scale each level's odds until it is expected as often as it is seen.
        found = np.empty(levels)
        for v in range(levels):
            expected = 1e-9
            for i in range(n):
                expected += odds[v, i] / total[i]
            found[v] = (n * share[v] + 1e-9) / expected
        for i in range(n):
            total[i] = 0.0
        for v in range(levels):
            for i in range(n):
                odds[v, i] *= found[v]
                total[i] += odds[v, i]
        value, product = 0.0, 1.0
        for i in range(n):
            product *= odds[level[i], i] / total[i] + 1e-9
            if product < 1e-200 or i == n - 1:
                value, product = value + np.log(product), 1.0
        if value < best:
            length /= 3
            continue
        best, gained = value, value - best
        if gained < 0.05:
            break
        for v in range(levels):
            offset[v] += length * shift[v] + np.log(found[v])
            shift[v] = 0.5 * np.log(found[v])
        curvature, length = np.empty(outputs), 1.0
        for c in range(outputs):
            for i in range(n):
                residuals[c, i] = coding[level[i], c]
            for v in range(levels):
                for i in range(n):
                    residuals[c, i] -= coding[v, c] * odds[v, i] / total[i]
            square = 1e-3 * n
            for i in range(n):
                square += residuals[c, i] ** 2
            curvature[c] = square / n
        slopes = np.dot(residuals, x.T)
        for c in range(outputs):
            for a in range(size):
                weights[c, a], half[c, a] = tried[c, a], slopes[c, a] / curvature[c]
                for t in range(a):
                    half[c, a] -= root[a, t] * half[c, t]
                half[c, a] *= root[a, a]
        step = solve(root, half, size)
    return best - prior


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
