"""What a family's fit is worth on the rows that lack some of its parents."""

import numpy as np

from nedag.arrays import Bools, Floats


def partial_rows(z: Floats, effects: Floats, seen: Bools, whole: Bools) -> tuple[float, float]:
    """The nats gained on the rows outside `whole`, and how many whole rows they are worth.

    `effects` and `seen` are (parents, rows). Each row is predicted from the effects that it has,
    as if the effects and z were jointly normal.
    """
    table = np.vstack([effects, z])
    table = table - table[:, whole].mean(axis=1, keepdims=True)
    count = len(effects)
    covariance = np.cov(table[:, whole]) + 1e-7 * np.eye(count + 1)
    patterns, pattern = np.unique(seen[:, ~whole].T, axis=0, return_inverse=True)
    patterns = np.vstack([patterns, np.ones(count, dtype=bool)])
    inner = np.where(patterns[:, :, None] & patterns[:, None], covariance[:-1, :-1], np.eye(count))
    against = patterns * covariance[-1, :-1]
    weights = np.linalg.solve(inner, against[..., None])[..., 0]
    explained = (weights * against).sum(axis=1)
    total, rows = covariance[-1, -1], table[:, ~whole]
    left = (total - explained[pattern]).clip(1e-7)
    errors = rows[-1] - (weights[pattern].T * rows[:-1]).sum(axis=0)
    gain = 0.5 * (np.log(total / left) - errors**2 / left + rows[-1] ** 2 / total).sum()
    return gain, explained[pattern].sum() / max(explained[-1], 1e-12)
