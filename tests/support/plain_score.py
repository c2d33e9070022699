"""The additive score in plain NumPy, from the rows. Tests hold the compiled one against it."""

from collections.abc import Sequence

import numpy as np

from nedag.arrays import Floats
from nedag.search.gram import CURVE_COST, LEAST_NOISE


def additive_score(outputs: Floats, blocks: Sequence[Floats], curves: int) -> float:
    """The nats that least squares gains on these blocks of features, less what the weights cost.

    `outputs` and each block have a row for each of the table's. `curves` counts the numeric parents
    that use more than their line.
    """
    rows, count = len(outputs) - 1, outputs.shape[1]
    design = np.hstack([np.ones((len(outputs), 1)), *blocks])
    left = outputs - design @ np.linalg.lstsq(design, outputs)[0]
    gain = -0.5 * rows * np.log(left.var(axis=0) / outputs.var(axis=0) + LEAST_NOISE).sum()
    size, weights = design.shape[1] - 1, np.array([count * block.shape[1] for block in blocks])
    overfit = count * size * (size + 12) / (2 * (rows - size - 2))
    return float(
        gain - overfit - (weights / 2 + 2.2 * weights**0.5 - 0.9).sum() - CURVE_COST * curves
    )
