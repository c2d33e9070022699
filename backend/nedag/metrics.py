"""How close a learned graph is to the true one.

Graphs are square matrices whose entry [k, j] is non-zero for the edge k → j. An estimate may hold
both [k, j] and [j, k]: that is one undirected edge.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nedag.errors import NedagError

__all__ = ["Scores", "score"]


@dataclass(frozen=True)
class Scores:
    """Each estimated edge is correct, reversed or extra. A rate of nothing is 0.

    shd  missing + extra + reversed
    fdr  (reversed + extra) / estimated edges
    tpr  correct / true edges
    fpr  (reversed + extra) / truly non-adjacent pairs, as NOTEARS defines it
    bsf  balanced scoring function, from −1 to 1; a reversed edge is half found and half missed
    """

    shd: int
    fdr: float
    tpr: float
    fpr: float
    bsf: float
    correct: int
    reversed: int
    extra: int
    missing: int


def score(
    estimate: ArrayLike, truth: ArrayLike, undirected: Literal["reversed", "correct"] = "reversed"
) -> Scores:
    """Score `estimate`. `undirected` says how an undirected edge on a true adjacency counts."""
    found, true = _edges(estimate, "estimate"), _edges(truth, "truth")
    if found.shape != true.shape:
        raise NedagError(
            "invalid_graph",
            f"The estimate has {len(found)} variables and the truth has {len(true)}. "
            "Give both over the same variables, in the same order.",
        )
    if (true & true.T).any():
        raise NedagError(
            "invalid_graph", "The truth has an edge in both directions. Keep one of the two."
        )
    if undirected not in ("reversed", "correct"):
        raise NedagError(
            "invalid_settings", f'undirected is {undirected!r}. Use "reversed" or "correct".'
        )
    adjacent = found | found.T
    pointing = found if undirected == "correct" else found & ~found.T
    true_edges, found_edges = int(true.sum()), int(adjacent.sum()) // 2
    gaps = len(true) * (len(true) - 1) // 2 - true_edges
    correct = int((pointing & true).sum())
    turned = int((adjacent & true).sum()) - correct
    extra, missing = found_edges - correct - turned, true_edges - correct - turned
    return Scores(
        shd=missing + extra + turned,
        fdr=_rate(turned + extra, found_edges),
        tpr=_rate(correct, true_edges),
        fpr=_rate(turned + extra, gaps),
        bsf=_balance([(correct - missing, true_edges), (gaps - 2 * extra, gaps)]),
        correct=correct,
        reversed=turned,
        extra=extra,
        missing=missing,
    )


def _edges(graph: ArrayLike, what: str) -> NDArray[np.bool_]:
    remedy = "Give a square matrix of numbers with a zero diagonal, such as nx.to_numpy_array's."
    try:
        matrix = np.asarray(graph, dtype=float)
    except (TypeError, ValueError) as error:
        raise NedagError("invalid_graph", f"The {what} is not a matrix. {remedy}") from error
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise NedagError("invalid_graph", f"The {what} has shape {matrix.shape}. {remedy}")
    if np.isnan(matrix).any() or matrix.diagonal().any():
        raise NedagError("invalid_graph", f"The {what} has a NaN or a self-loop. {remedy}")
    return matrix != 0


def _rate(part: int, whole: int) -> float:
    return part / whole if whole else 0.0


def _balance(halves: list[tuple[int, int]]) -> float:
    """Mean of (right − wrong) / total over edges and gaps. An empty or full truth has one half."""
    rates = [net / total for net, total in halves if total]
    return sum(rates) / len(rates) if rates else 1.0
