"""The whole score of one variable with one set of parents."""

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.compiled import kernel
from nedag.search.arrays import Moments, Sample
from nedag.search.curves import LEAST_NOISE, cost, fit, overfit, solve
from nedag.search.joint import joint_gain
from nedag.search.levels import count_gain, logit_gain
from nedag.search.noise import centre, shape_credit

FEWEST_ROWS = 30  # for a density or a joint block
_MOST_CELLS = 5000
_WIDEST_JOINT = 11
_COUNT_REFUND = 2.0  # a table of counts pays about this much more for a parent than a line does


@kernel
def _gather(sample: Sample, columns: Ints, rows: Ints) -> Floats:
    """Those features on those rows, centred."""
    x = np.empty((len(columns), len(rows)))
    for a in range(len(columns)):
        own, row = sample.features[columns[a]], x[a]
        if len(rows) == len(own):
            for i in range(len(rows)):
                row[i] = own[i]
        else:
            for i in range(len(rows)):
                row[i] = own[rows[i]]
        centre(row)
    return x


@kernel
def _lines(moments: Moments, parents: Ints, widest: int) -> tuple[Ints, Ints]:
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
def judge(
    moments: Moments,
    sample: Sample,
    target: int,
    parents: Ints,
    prices: Floats,
    joint: bool,
    gains: Floats,
) -> tuple[float, float, bool]:
    """(score, noise credit, additive). `gains` gets what each parent adds to the additive score.

    Where `additive` is true those gains are exact. A family with a gain below its price is then
    about to lose that parent, and gets no credit.
    """
    count, start, outputs = len(parents), moments.start, moments.outputs[target]
    gained, paid, columns, root, half = fit(moments, target, parents, gains)
    score, levels = gained - paid, sample.levels[target]
    cells = float(levels) if sample.counted[target] else np.inf
    doomed = False
    for i in range(count):
        cells *= sample.levels[parents[i]] if sample.counted[parents[i]] else np.inf
        doomed |= gains[i] < prices[i]
    by_counts = -np.inf
    if cells < _MOST_CELLS:
        by_counts, counted = count_gain(sample, target, parents)
        by_counts = by_counts * (moments.rows[target] + 1) / counted + _COUNT_REFUND * count
        if count < 2 or cells - levels < 6 * len(columns) * outputs * levels / (levels - 1):
            return by_counts, 0.0, False
    joint = joint and count > 1 and outputs == 1
    # A parent may have no columns, as one that is constant within subjects has none.
    if not len(columns) if levels else not joint and (doomed or not sample.dense[target]):
        return score, 0.0, True

    rows, n = np.empty(sample.features.shape[1], np.int64), 0
    for i in range(len(rows)):
        rows[n] = i
        n += sample.own[target, i]
    if n < 5:
        return score, 0.0, True
    rows, scale = rows[:n], max((moments.rows[target] + 1) / n, 1.0)
    x, weights = _gather(sample, columns, rows), solve(root, half, len(columns))
    z = _gather(sample, np.arange(start[target], start[target] + outputs), rows)
    residuals, gaussian = z.copy(), 0.0
    for c in range(outputs):
        for a in range(len(x)):
            for i in range(n):
                residuals[c, i] -= weights[c, a] * x[a, i]
        gaussian -= 0.5 * n * np.log(centre(residuals[c]) / centre(z[c]) + LEAST_NOISE)
    left, together = residuals[0], 0.0
    if joint and n >= FEWEST_ROWS:
        lines, owner = _lines(moments, parents, _WIDEST_JOINT)
        before = centre(left)
        together = joint_gain(x, _gather(sample, lines, rows), owner, count, left)
        gaussian += 0.5 * n * np.log(before / centre(left))
    score += scale * together
    fitted = np.empty((len(x) + (together > 0), n)) if levels else np.empty((1, n))
    for i in range(n):
        fitted[0, i] = z[0, i] - left[i]
    credit = 0.0
    if sample.dense[target] and n >= FEWEST_ROWS and (levels or together > 0 or not doomed):
        for i in range(n):
            left[i] += sample.spread[target, rows[i]]
            z[0, i] += sample.spread[target, rows[i]]
        credit = shape_credit(left, fitted[0])
        if levels:  # both are measured from no parents, where ties earn nothing
            credit -= shape_credit(z[0], np.zeros(n))
    if not levels:
        return score, scale * credit, together == 0
    level = np.empty(n, np.int64)
    for i in range(n):
        level[i] = sample.level[target, rows[i]]
    for a in range(len(x)):
        for i in range(n):
            fitted[len(fitted) - 1 - a, i] = x[a, i]
    coding = sample.coding[target, :levels, :outputs].copy()
    by_logit = logit_gain(fitted, level, coding) - gaussian
    if sample.dense[target]:
        return score, scale * max(by_logit, credit), together == 0
    # Curves may have been chosen only for the logit's own bend, which straight odds give freely.
    lines, straight = _lines(moments, parents, start[-1])[0], -np.inf
    if len(lines) < len(columns):
        straight = scale * logit_gain(_gather(sample, lines, rows), level, coding)
        straight -= outputs * overfit(len(lines), moments.rows[target])
        for k in parents:
            straight -= cost(outputs * (1 if moments.nested[k] else start[k + 1] - start[k]))
    return max(score + scale * by_logit, by_counts, straight), 0.0, False
