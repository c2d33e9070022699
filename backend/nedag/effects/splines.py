"""A variable as a few columns of a regression."""

from collections.abc import Callable

import numpy as np
from scipy.interpolate import BSpline
from scipy.linalg import eigh

from nedag.arrays import Floats

_MOST_ROWS = 20_000


def curve_basis(x: Floats, most: int) -> Callable[[Floats], Floats]:
    """Up to `most` cubic splines, uncorrelated over `x` and of variance 1.

    The first is a line and the rest grow wigglier, so any leading columns form a coarser basis.
    """
    x = x[:: 1 + len(x) // _MOST_ROWS]
    distinct = np.unique(x)
    centre, scale = x.mean(), x.std() or 1.0
    most = min(most, len(distinct) - 1)
    if most < 2:
        return lambda at: ((at - centre) / scale)[:, None]

    inner = np.quantile(x, np.linspace(0, 1, most + 1)[1:-1], method="nearest")
    inner = np.unique(inner[(inner > distinct[0]) & (inner < distinct[-1])])
    knots = np.r_[[distinct[0]] * 4, inner, [distinct[-1]] * 4]
    splines = BSpline(knots, np.eye(len(knots) - 4), 3)

    def raw(at: Floats) -> Floats:
        line = (at - centre) / scale
        return np.column_stack([np.ones(len(at)), line, splines(at.clip(knots[0], knots[-1]))])

    rows = raw(x)
    # Keep what each spline adds to the line, and order the combinations by how much they bend.
    beyond_line = np.vstack([-rows[:, :2].T @ rows[:, 2:] / len(x), np.eye(len(knots) - 4)])
    variances, vectors = eigh(np.cov(rows @ beyond_line, rowvar=False, bias=True))
    kept = variances > 1e-9 * variances[-1]
    white = vectors[:, kept] / np.sqrt(variances[kept])
    bends = np.diff(white, 2, axis=0)
    _, smoothest = eigh(bends.T @ bends)
    table = np.column_stack([np.eye(len(knots) - 2)[1], beyond_line @ white @ smoothest])
    return lambda at: raw(at) @ table[:, :most]


def level_basis(x: Floats, first: tuple[float, ...] = ()) -> Callable[[Floats], Floats]:
    """An indicator of variance 1 for each level but one. The `first` levels come first."""
    levels, counts = np.unique(x, return_counts=True)
    order = sorted(range(len(levels)), key=lambda at: (levels[at] not in first, counts[at]))[:-1]
    shares = counts[order] / len(x)
    return lambda at: ((at[:, None] == levels[order]) - shares) / np.sqrt(shares * (1 - shares))
