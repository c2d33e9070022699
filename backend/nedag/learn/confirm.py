"""Stage 4: keep a learned edge only if it holds up, on the values and on their ranks."""

import numpy as np

from nedag.arrays import Floats
from nedag.learn.evidence import Evidence, Judge


def confirm(
    judges: list[Judge], target: int, parents: tuple[int, ...], prices: Floats, may_interact: bool
) -> tuple[tuple[int, ...], Evidence]:
    """Drop the least supported parent until every judge accepts the rest.

    `prices` is the threshold for each source, 0 if required. The evidence is the first judge's.
    """
    while parents:
        own = prices[list(parents)]
        found = []
        for judge in judges:
            found.append(judge.evidence(target, parents, may_interact))
            margins = np.where(own > 0, found[-1].nats - own, np.inf)
            if margins.min() < 0:
                parents = tuple(np.delete(parents, margins.argmin()).tolist())
                break
        else:
            return parents, found[0]
    return parents, Evidence(np.zeros(0))
