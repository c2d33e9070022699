"""Least squares on a Gram matrix, one column at a time."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import solve

from nedag.arrays import Floats

_NOTHING_NEW = 1e-6


class Selection:
    """The first `given` columns are in the regression of `target`, and the rest are on offer."""

    def __init__(self, columns: Floats, target: Floats, given: int) -> None:
        both = np.column_stack([columns, target])
        gram = both.T @ both / len(target)
        ridged = gram[:given, :given] + 1e-9 * np.eye(given)
        self._weights: Floats = solve(ridged, gram[:given, given:], assume_a="pos")
        # The Gram matrix of what the regression leaves of each offer, and last of the target.
        self._left = gram[given:, given:] - gram[given:, :given] @ self._weights
        self._freedom = max(len(target) - given, 1)

    def weights(self) -> Floats:
        """The target's coefficients on the given columns."""
        return self._weights[:, -1]

    def forward(self, bars: Sequence[float], most: int) -> list[int]:
        """Take offers while one's squared t statistic is above its bar."""
        taken: list[int] = []
        while bars and len(taken) < most:
            merits = self._squared_t() / bars
            if merits.max() <= 1:
                break
            taken.append(int(merits.argmax()))
            self._take(taken[-1])
        return taken

    def best_length(self) -> int:
        """How many of the offers to take in their order, at a price of 3 in squared t for each."""
        gains = []
        for at in range(len(self._left) - 1):
            gains.append(self._squared_t()[at] - 3)
            self._take(at)
        return int(np.cumsum(gains).argmax()) + 1

    def _squared_t(self) -> Floats:
        new = self._left.diagonal()[:-1]
        explained = self._left[-1, :-1] ** 2 / np.where(new > _NOTHING_NEW, new, np.inf)
        return self._freedom * explained / max(self._left[-1, -1], 1e-12)

    def _take(self, at: int) -> None:
        if (variance := self._left[at, at]) > _NOTHING_NEW:
            self._left = self._left - np.outer(self._left[at], self._left[at] / variance)
            self._freedom = max(self._freedom - 1, 1)
