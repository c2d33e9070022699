"""The additive score of a family, from the Gram matrix alone.

A parent is a few more columns of a Cholesky factor. Each prefix of them has a closed-form gain,
(n/2)·log(rss before / rss after), and pays for its number of weights. The best prefix counts, so a
straight edge costs one column. Straight edges score alike in all graphs that imply the same
independences.
"""

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.compiled import kernel
from nedag.search.features import Moments

LEAST_NOISE = 1e-6  # as a share of the variance: an exact copy must not score without bound
CURVE_COST = 2.0
_COLLINEAR = 1e-8
_SWEEPS = 2
_HOPELESS = 6.5  # nats below its best prefix, at which a parent gets no rougher features


@kernel
def cost(weights: int) -> float:
    """The nats that this many free weights pay: chance beats it about equally often for any."""
    return 0.5 * weights + 2.2 * np.sqrt(weights) - 0.9


@kernel
def overfit(columns: int, rows: float) -> float:
    """What chance gains beyond that, once the columns are no longer few beside the rows."""
    return columns * (columns + 12) / (2 * max(rows - columns - 2, 1e-3))


@kernel
def extend(
    gram: Floats,
    columns: Ints,
    low: int | np.int64,
    high: int,
    first: int,
    root: Floats,
    half: Floats,
) -> None:
    """Rows `low` to `high` of the factor of `columns`, which holds reciprocals on its diagonal.

    `half` gets the outputs, the features from `first` on, in the factor's coordinates.
    """
    for i in range(low, high):
        own = columns[i]
        left = gram[own, own]
        for j in range(i):
            total = gram[own, columns[j]]
            for t in range(j):
                total -= root[i, t] * root[j, t]
            root[i, j] = total * root[j, j]
            left -= root[i, j] ** 2
        root[i, i] = 1 / np.sqrt(left) if left > _COLLINEAR * (gram[own, own] + 1) else 0.0
        for c in range(len(half)):
            total = gram[own, first + c]
            for t in range(i):
                total -= root[i, t] * half[c, t]
            half[c, i] = total * root[i, i]


@kernel
def solve(root: Floats, half: Floats, size: int) -> Floats:
    """The weights, (outputs, size)."""
    weights = np.empty((len(half), size))
    for c in range(len(half)):
        for i in range(size - 1, -1, -1):
            total = half[c, i]
            for t in range(i + 1, size):
                total -= root[t, i] * weights[c, t]
            weights[c, i] = total * root[i, i]
    return weights


@kernel
def explained(gram: Floats, first: int, half: Floats, size: int, rows: float) -> float:
    """The log likelihood that the first `size` columns gain."""
    share = 1.0
    for c in range(len(half)):
        total = 0.0
        for t in range(size):
            total += half[c, t] ** 2
        share *= max(1 - total / (gram[first + c, first + c] + 1e-9), 0.0) + LEAST_NOISE
    return -0.5 * rows * np.log(share) - len(half) * overfit(size, rows)


@kernel
def _add_parent(
    gram: Floats,
    columns: Ints,
    size: int,
    width: int,
    nested: bool,
    first: int,
    rows: float,
    root: Floats,
    half: Floats,
) -> tuple[float, int]:
    """Extend the factor by a parent's columns, which follow the first `size`: (gain, width)."""
    before, best, chosen = explained(gram, first, half, size, rows), -np.inf, width
    for used in range(1, width + 1):
        extend(gram, columns, size + used - 1, size + used, first, root, half)
        if nested or used == width:
            gain = explained(gram, first, half, size + used, rows) - before - cost(used * len(half))
            gain -= CURVE_COST if nested and used > 1 else 0.0
            if gain > best:
                best, chosen = gain, used
            elif gain < best - _HOPELESS:
                break
    return best, chosen


@kernel
def fit(
    moments: Moments, target: int, parents: Ints, gains: Floats
) -> tuple[float, float, Ints, Floats, Floats]:
    """Choose each parent's width given the others', and put what it adds in `gains`.

    Gives the log likelihood gained, its cost, the columns used, and `extend`'s root and half. The
    last two have room for one more parent.
    """
    gram, start = moments.grams[moments.gram_of[target]], moments.start
    first, rows, count = start[target], moments.rows[target], len(parents)
    widths, room = np.empty(count, np.int64), 0
    for k in range(len(start) - 1):
        room = max(room, start[k + 1] - start[k])
    for i in range(count):
        full = start[parents[i] + 1] - start[parents[i]]
        widths[i] = 1 if moments.nested[parents[i]] else full
        room += full
    columns, root = np.empty(room, np.int64), np.empty((room, room))
    half, valid, size = np.empty((moments.outputs[target], room)), 0, 0
    for _ in range(_SWEEPS if count > 1 else 1):
        changed = False
        for i in range(count):
            # The others come first. The factor stands as far as the columns are the same.
            size = 0
            for other in range(count + 1):
                if other != i:
                    k = parents[i if other == count else other]
                    for column in range(start[k], start[k + 1]):
                        if other == count or column - start[k] < widths[other]:
                            if size < valid and columns[size] != column:
                                valid = size
                            columns[size] = column
                            size += 1
            k = parents[i]
            full = start[k + 1] - start[k]
            size -= full
            extend(gram, columns, min(valid, size), size, first, root, half)
            gains[i], width = _add_parent(
                gram, columns, size, full, moments.nested[k], first, rows, root, half
            )
            changed |= width != widths[i]
            widths[i] = width
            size = valid = size + width
        if not changed:
            break
    paid = 0.0
    for i in range(count):
        paid += cost(widths[i] * len(half))
        paid += CURVE_COST if moments.nested[parents[i]] and widths[i] > 1 else 0.0
    return explained(gram, first, half, size, rows), paid, columns[:size], root, half


@kernel
def prospects(moments: Moments, target: int, parents: Ints, least: Floats) -> Floats:
    """What each other variable would add; −∞ where a quick estimate is far below its `least`."""
    gram, start = moments.grams[moments.gram_of[target]], moments.start
    first, rows = start[target], moments.rows[target]
    _, _, used, root, half = fit(moments, target, parents, np.empty(len(parents)))
    size, columns = len(used), np.empty(len(root), np.int64)
    weights, signal, left = solve(root, half, size), np.zeros(len(gram)), np.empty(len(gram))
    for i in range(size):
        columns[i] = used[i]
    for c in range(len(half)):
        for column in range(len(gram)):
            left[column] = gram[first + c, column]
        for i in range(size):
            weight, row = weights[c, i], gram[used[i]]
            for column in range(len(gram)):
                left[column] -= weight * row[column]
        noise = max(left[first + c], 0.0) + LEAST_NOISE * (gram[first + c, first + c] + 1)
        for column in range(len(gram)):
            signal[column] += 0.5 * left[column] ** 2 / noise
    gains = np.empty(len(least))
    for k in range(len(least)):
        gains[k], full = -np.inf, start[k + 1] - start[k]
        if k == target or full == 0 or least[k] == np.inf:
            continue
        for i in range(full):
            columns[size + i] = start[k] + i
        extend(gram, columns, size, size + 1, first, root, half)
        # The more the parents already say of a variable, the more its signal understates it.
        hope, total, width = 0.5 + rows * root[size, size] ** 2, 0.0, 0
        for i in range(full):
            total += signal[start[k] + i]
            if hope * total - cost((i + 1) * len(half)) > least[k] or root[size, size] == 0:
                width = i + 1 if moments.nested[k] else full
        if width:
            nested = moments.nested[k]
            gains[k] = _add_parent(gram, columns, size, width, nested, first, rows, root, half)[0]
    for k in parents:
        gains[k] = -np.inf
    return gains
