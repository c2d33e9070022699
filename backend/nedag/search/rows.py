"""The score of a family whose parents the Gram matrix has chosen, corrected on the rows.

A density cannot describe a variable with levels. It would always fit best as a root, where its
values are sharpest, and so be called a cause. It gets a logit or a table of counts, both measured
from its frequencies. Parents that act together get their products, and bumps on them all.
"""

from math import lgamma

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.compiled import kernel
from nedag.search.features import Moments, Sample, Singles
from nedag.search.gram import LEAST_NOISE, cost, extend, fit, overfit, solve
from nedag.search.noise import centre, shape_credit

GRAM, ROWS, JOINT = 0, 1, 2  # how deep a score looks
FEWEST_ROWS = 30  # for a density or a joint block
JOINT_PRICE = 3.0
_MOST_CELLS = 5000
_COUNT_REFUND = 2.0  # a table of counts pays about this much more for a parent than a line does
_PRIOR_ROWS = 10.0
_NEWTON_STEPS = 8
_CENTRES = 40
_LENGTHSCALE = 0.8  # times the root of the number of parents
_AMPLITUDES = (0.5, 3.0, 20.0)  # in noise deviations
_MOST_PRODUCTS = 3
_WIDEST_JOINT = 11  # features of a category
_HINT = 5.0  # nats


@kernel
def score_family(
    moments: Moments,
    sample: Sample,
    target: int,
    parents: Ints,
    prices: Floats,
    depth: int,
    gains: Floats,
) -> tuple[float, float, float]:
    """(additive Gaussian score, correction, noise credit). `gains` gets each parent's in the first.

    An additive family with a gain below its price is about to lose that parent: it gets no credit.
    """
    count, start, outputs = len(parents), moments.start, moments.outputs[target]
    gained, paid, columns, root, half = fit(moments, target, parents, gains)
    score, levels, logit = gained - paid, sample.levels[target], sample.logit[target]
    if depth == GRAM:
        return score, 0.0, 0.0
    cells, dense = float(levels) if sample.counted[target] else np.inf, sample.dense[target]
    doomed, rival = False, -np.inf  # what another kind of score gains over the Gaussian one
    for i in range(count):
        cells *= sample.levels[parents[i]] if sample.counted[parents[i]] else np.inf
        doomed |= gains[i] < prices[i]
    if cells < _MOST_CELLS:
        nats, counted = _count_gain(sample, target, parents)
        rival = nats * (moments.rows[target] + 1) / counted + _COUNT_REFUND * count - score
        small = cells - levels < 6 * len(columns) * outputs * levels / (levels - 1)
        if logit and (count < 2 or small):
            return score, rival, 0.0

    rows, n = np.empty(sample.features.shape[1], np.int64), 0
    for i in range(len(rows)):
        rows[n] = i
        n += sample.own[target, i]
    joint = depth == JOINT and count > 1 and outputs == 1 and n >= FEWEST_ROWS
    # A parent may have no columns, as one that is constant within subjects has none.
    logit, dense = logit and len(columns) > 0 and n >= 5, dense and n >= FEWEST_ROWS
    if not (logit or joint or (dense and not doomed)):
        return score, max(rival, 0.0), 0.0
    rows, scale = rows[:n], max((moments.rows[target] + 1) / n, 1.0)
    fitted, left = _fitted(sample, start[target], columns, solve(root, half, len(columns)), rows)
    together = gaussian = credit = 0.0
    if joint:
        for i in range(n):
            fitted[0, i] += left[0, i]
        together = _joint_gain(moments, sample, parents, columns, rows, left[0])
        for i in range(n):
            fitted[0, i] -= left[0, i]
    correction = together
    if logit:
        for c in range(outputs):
            total = 0.0
            for i in range(n):
                total += (fitted[c, i] + left[c, i]) ** 2 / n
            gaussian -= 0.5 * n * np.log(centre(left[c]) / (total + 1e-12) + LEAST_NOISE)
        correction += _logit_gain(sample, target, fitted, rows) - gaussian
        # Curves may have been chosen only for the logit's own bend, which straight odds get free.
        lines = _lines(moments, parents, len(columns))[0]
        if len(lines) < len(columns):
            gram = moments.grams[moments.gram_of[target]]
            extend(gram, lines, np.int64(0), len(lines), start[target], root, half)
            fitted = _fitted(sample, start[target], lines, solve(root, half, len(lines)), rows)[0]
            straight = scale * _logit_gain(sample, target, fitted, rows)
            straight -= outputs * overfit(len(lines), moments.rows[target])
            for k in parents:
                straight -= cost(outputs * (1 if moments.nested[k] else start[k + 1] - start[k]))
            rival = max(rival, straight - score)
    elif dense and (together > 0 or not doomed):
        for i in range(n):
            left[0, i] += sample.spread[target, rows[i]]
        credit = shape_credit(left[0], fitted[0])
    return score, max(scale * correction, rival), scale * credit


@kernel
def _lines(moments: Moments, parents: Ints, widest: int | np.int64) -> tuple[Ints, Ints]:
    """Each parent's line, or its levels unless they are too many; and whose each column is."""
    start, used = moments.start, 0
    lines, owner = np.empty(start[-1], np.int64), np.empty(start[-1], np.int64)
    for k in parents:
        width = min(start[k + 1] - start[k], 1 if moments.nested[k] else start[-1])
        for column in range(start[k], start[k] + (width if width <= widest else 0)):
            lines[used], owner[used] = column, k
            used += 1
    return lines[:used], owner[:used]


@kernel
def _fitted(
    sample: Sample, first: int, columns: Ints, weights: Floats, rows: Ints
) -> tuple[Floats, Floats]:
    """The fitted values and the residuals, each (outputs, rows) and centred."""
    fitted, left = np.empty((len(weights), len(rows))), np.empty((len(weights), len(rows)))
    for c in range(len(weights)):
        total, own = np.zeros(sample.features.shape[1], np.float32), sample.features[first + c]
        for a in range(len(columns)):
            weight, feature = np.float32(weights[c, a]), sample.features[columns[a]]
            for i in range(len(total)):
                total[i] += weight * feature[i]
        for i in range(len(rows)):
            fitted[c, i], left[c, i] = total[rows[i]], own[rows[i]] - total[rows[i]]
        centre(fitted[c])
        centre(left[c])
    return fitted, left


@kernel
def _logit_gain(sample: Sample, target: int, fitted: Floats, rows: Ints) -> float:
    """A multinomial logit on the linear discriminants, with a slope and an offset a level."""
    (outputs, n), levels = fitted.shape, sample.levels[target]
    # The discriminants are coding · (I − R)⁻¹ · fitted, where R is the fitted values' covariance.
    gram = np.zeros((outputs + levels, outputs + levels))
    for a in range(outputs):
        for b in range(a + 1):
            total = 1.02 * (a == b)
            for i in range(n):
                total -= fitted[a, i] * fitted[b, i] / n
            gram[a, b] = gram[b, a] = total
        for v in range(levels):
            gram[a, outputs + v] = sample.coding[target, v, a]
    root, half = np.empty((outputs, outputs)), np.empty((levels, outputs))
    extend(gram, np.arange(outputs), np.int64(0), outputs, outputs, root, half)
    weights, x = solve(root, half, outputs), np.zeros((levels, n))
    for v in range(levels):
        for c in range(outputs):
            for i in range(n):
                x[v, i] += weights[v, c] * fitted[c, i]
    level, counts, sums = np.empty(n, np.int64), np.zeros(levels), np.zeros(levels)
    for i in range(n):
        level[i] = v = sample.level[target, rows[i]]
        counts[v] += 1
        sums[v] += x[v, i]
    point, step, prior = np.ones((levels, 2)), np.zeros((levels, 2)), 0.0
    for v in range(levels):
        point[v, 0] = np.log((counts[v] + 1e-9) / n) - 0.5 * sums[v] / (counts[v] + 1e-9)
        prior += counts[v] * np.log((counts[v] + 1e-9) / n)
    best, length, odds = -np.inf, 0.0, np.empty((levels, n))
    for _ in range(_NEWTON_STEPS):
        totals, value, product = np.zeros(n), 0.0, 1.0
        for v in range(levels):
            offset, slope = point[v, 0] + length * step[v, 0], point[v, 1] + length * step[v, 1]
            for i in range(n):
                # exp, as a power that the processor takes for several rows at once
                power = 1 + min(max(offset + slope * x[v, i], -300.0), 300.0) / 2**10
                for _ in range(10):
                    power *= power
                odds[v, i] = power
                totals[i] += power
        for i in range(n):
            totals[i] = 1 / totals[i]
            product *= odds[level[i], i] * totals[i] + 1e-12
            if product < 1e-200 or i == n - 1:
                value, product = value + np.log(product), 1.0
        if value < best:
            length /= 3
            continue
        if value < best + 0.2:
            return max(value - prior, 0.0)
        for v in range(levels):
            excess, moment, flat, mixed, steep = counts[v], sums[v], 1e-3, 0.0, 1e-3
            for i in range(n):
                chance = odds[v, i] * totals[i]
                spread = chance * (1 - chance)
                excess, moment = excess - chance, moment - chance * x[v, i]
                flat, mixed = flat + spread, mixed + spread * x[v, i]
                steep += spread * x[v, i] ** 2
            point[v, 0] += length * step[v, 0]
            point[v, 1] += length * step[v, 1]
            step[v, 0] = (steep * excess - mixed * moment) / (flat * steep - mixed**2)
            step[v, 1] = (flat * moment - mixed * excess) / (flat * steep - mixed**2)
        best, length = value, 1 - 1 / levels  # each level's step also moves the others' chances
    return max(best - prior, 0.0)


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
def _count_gain(sample: Sample, target: int, parents: Ints) -> tuple[float, int]:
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


@kernel
def _gather(sample: Sample, columns: Ints, rows: Ints, into: Singles) -> None:
    """Those features on those rows, centred."""
    for a in range(len(columns)):
        own, row, mean = sample.features[columns[a]], into[a], np.float32(0)
        for i in range(len(rows)):
            row[i] = own[rows[i]]
            mean += row[i]
        for i in range(len(rows)):
            row[i] -= mean / np.float32(len(rows))


@kernel
def _hinted(points: Singles, owner: Ints, residuals: Floats) -> bool:
    """Whether the residuals follow a·b, a·b² or a²·b for two parents: a quick test to go on."""
    n, nats = len(residuals), 0.0
    bounded, scaled = np.empty(points.shape, np.float32), np.empty(points.shape, np.float32)
    for a in range(len(points)):
        for i in range(n):
            bounded[a, i] = points[a, i] / np.sqrt(np.float32(1 + 0.3 * points[a, i] ** 2))
            scaled[a, i] = bounded[a, i] * residuals[i]
    for a in range(len(points)):
        square = np.float32(0)
        for i in range(n):
            square += bounded[a, i] * bounded[a, i] / np.float32(n)
        for b in range(len(points)):
            if owner[a] != owner[b]:
                plain = plain_spread = curved = curved_spread = np.float32(1e-12)
                for i in range(n):
                    one = scaled[b, i] * bounded[a, i]
                    two = one * bounded[a, i] - scaled[b, i] * square
                    plain, plain_spread = plain + one, plain_spread + one * one
                    curved, curved_spread = curved + two, curved_spread + two * two
                nats += 0.5 * max(float(0.5 * plain**2 / plain_spread - 1.5), 0.0)
                nats += max(float(0.5 * curved**2 / curved_spread - 1.5), 0.0)
    return nats > _HINT


@kernel
def _joint_gain(
    moments: Moments, sample: Sample, parents: Ints, columns: Ints, rows: Ints, residuals: Floats
) -> float:
    """What a joint block gains beside the additive `columns`, beyond its price; 0 if nothing.

    If the block gains, its fit is taken out of `residuals`.
    """
    lines, owner = _lines(moments, parents, np.int64(_WIDEST_JOINT))
    additive, n, used = len(columns), len(rows), len(lines)
    points = np.empty((used, n), np.float32)
    _gather(sample, lines, rows, points)
    if not _hinted(points, owner, residuals):
        return 0.0
    pairs = [(a, b) for a in range(used) for b in range(a) if owner[a] != owner[b]]
    size = additive + (len(pairs) if len(pairs) <= _MOST_PRODUCTS else 0)
    last = size + min(_CENTRES, n // 4)
    table = np.ones((last + 1, n), np.float32)
    sharpness = np.float32(1 / (8 * _LENGTHSCALE**2 * len(parents)))
    _gather(sample, columns, rows, table)
    for a in range(additive, last):
        row, mean = table[a], np.float32(0)
        if a < size:
            one, other = pairs[a - additive]
            for i in range(n):
                row[i] = points[one, i] * points[other, i]
        else:
            for b in range(used):
                middle = points[b, a - size]
                for i in range(n):
                    row[i] += sharpness * (points[b, i] - middle) * (points[b, i] - middle)
            for i in range(n):  # a rational quadratic: much like an RBF, and quicker
                row[i] = np.float32(1) / (row[i] * row[i] * row[i] * row[i])
        for i in range(n):
            mean += row[i]
        for i in range(n):
            row[i] -= mean / np.float32(n)
    for i in range(n):
        table[last, i] = residuals[i]
    gram, every = np.dot(table, table.T).astype(np.float64), np.arange(last)
    for a in range(last):
        gram[a, a] *= 1 + 1e-5  # above the rounding of single precision
    root, half = np.empty((last, last)), np.empty((1, last))
    extend(gram, every, np.int64(0), size, last, root, half)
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
        extend(gram, every, size, last, last, root, half)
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
