"""M(ℓ) for many blocks of one width at once, from one matrix product a source."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from nedag.arrays import Floats
from nedag.model.basis import Basis


def blocks_of(basis: Basis, width: int) -> int:
    """How many blocks an edge from this variable fills."""
    return -(-basis.rank // width) if basis.kind == "categorical" else 1


class BlockPriors:
    """The blocks of some edges, each given by its source."""

    def __init__(self, edges: Sequence[Basis], width: int) -> None:
        sources = {basis: place for place, basis in enumerate(dict.fromkeys(edges))}
        size = max((basis.grid.size for basis in sources if basis.kind == "numeric"), default=1)
        self._maps, lags = np.zeros((len(sources), size, width**2)), np.zeros((len(sources), size))
        fixed = {}
        for basis, place in sources.items():
            variances = np.zeros(blocks_of(basis, width) * width)
            if basis.kind == "numeric":
                self._maps[place, : basis.grid.size] = basis.prior_map(width)
                lags[place, : basis.grid.size] = basis.lags
            else:
                variances = basis.prior(1.0, len(variances)).diagonal()
            fixed[basis] = variances.reshape(-1, width, 1) * np.eye(width)
        source = [sources[basis] for basis in edges for _ in fixed[basis]]
        taken: Counter[int] = Counter()
        slot = []
        for place in source:
            slot.append(taken[place])
            taken[place] += 1
        self._place = (np.array(source, dtype=np.int64), np.array(slot, dtype=np.int64))
        self._slots = (len(sources), max(taken.values(), default=0))
        self._fixed = np.concatenate([np.zeros((0, width, width)), *(fixed[b] for b in edges)])
        self._exponent = -0.5 * lags[self._place[0]] ** 2

    def __call__(self, log_lengthscale: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
        """Each block's M, and the function that takes a gradient in M to one in log ℓ."""
        square = np.exp(2 * log_lengthscale)[:, None]
        fall = np.expm1(self._exponent / square)
        kernel = square * fall

        def towards_scale(slope: Floats) -> Floats:
            flat = slope.reshape(len(slope), self._maps.shape[2])
            by_lag = self._through(flat, self._maps.swapaxes(1, 2))
            return 2 * np.einsum("bg,bg->b", by_lag, kernel - self._exponent * (fall + 1))

        shape = self._through(kernel, self._maps).reshape(self._fixed.shape) + self._fixed
        return shape, towards_scale

    def _through(self, rows: Floats, maps: Floats) -> Floats:
        by_source = np.zeros((*self._slots, rows.shape[1]))
        by_source[self._place] = rows
        return (by_source @ maps)[self._place]
