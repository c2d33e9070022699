"""h(W) = tr((I + W∘W/d)^d) − d on a sparse graph, by the binomial series."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from nedag.arrays import Floats, Ints
from nedag.compiled import kernel


class Cyclicity:
    """For fixed edges. Only those that lie on a cycle take part, so it quickens as cycles go."""

    def __init__(self, sources: Ints, targets: Ints, d: int) -> None:
        graph = sparse.csr_array((np.ones(len(sources)), (sources, targets)), (d, d))
        part = connected_components(graph, connection="strong")[1]
        self._d, self._cyclic = d, part[sources] == part[targets]
        ends = np.concatenate([sources[self._cyclic], targets[self._cyclic]])
        nodes, ends = np.unique(ends, return_inverse=True)
        self._size, self._ends = len(nodes), ends.astype(np.int64).reshape(2, -1)

    def __call__(self, squares: Floats) -> tuple[float, Floats]:
        """h, and its derivative in each edge's W²."""
        slopes = np.zeros(len(squares))
        h, slopes[self._cyclic] = _series(self._ends, squares[self._cyclic], self._size, self._d)
        return h, slopes


@kernel
def _series(ends: Ints, squares: Floats, size: int, d: int) -> tuple[float, Floats]:
    """Term k of (I + A/d)^(d−1) adds to the derivative, and its product with A to h."""
    term, following = np.zeros((size, size)), np.zeros((size, size))
    for node in range(size):
        term[node, node] = 1.0
    h, slopes = 0.0, np.zeros(len(squares))
    for k in range(d):
        following[:] = 0.0
        largest = 0.0
        for edge in range(len(squares)):
            source, target = ends[0, edge], ends[1, edge]
            slopes[edge] += term[target, source]
            h += squares[edge] * term[target, source] / (k + 1)
            weight = squares[edge] * (d - 1 - k) / (d * (k + 1))
            into, row, total = following[source], term[target], 0.0
            for node in range(size):
                into[node] += weight * row[node]
                total += row[node]
            largest = max(largest, weight * total)
        if largest < 1e-9 * h + 1e-30 or h > 1e100:
            break
        term, following = following, term
    return h, slopes
