"""Other libraries' learners, with their published settings but for DAGMA's step count.

Each takes (n, d) values and returns weights whose entry [k, j] is the edge k → j. An undirected
edge has both entries. A peer's library is imported only when that peer is loaded.
"""

import contextlib
import io
import random
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.simulate import Array

Peer = Callable[[Array, int], Array]


def _empty() -> Peer:
    return lambda values, seed: np.zeros((values.shape[1],) * 2)


def _from_endpoints(marks: Array) -> Array:
    """causal-learn marks the tail of k → j as [k, j] = −1; two arrowheads are left undirected."""
    return ((marks == -1) | ((marks == 1) & (marks.T == 1))).astype(float)


def _boss() -> Peer:
    from causallearn.search.PermutationBased.BOSS import boss

    def run(values: Array, seed: int) -> Array:
        random.seed(seed)
        return _from_endpoints(boss(values, verbose=False).graph)

    return run


def _flop() -> Peer:
    from flopsearch import flop

    def run(values: Array, seed: int) -> Array:
        """As in its authors' example. It takes no seed."""
        standard = (values - values.mean(axis=0)) / values.std(axis=0)
        return (flop(standard, 2.0, restarts=50) != 0).astype(float)

    return run


def _pc() -> Peer:
    from causallearn.search.ConstraintBased.PC import pc

    return lambda values, seed: _from_endpoints(pc(values, show_progress=False).G.graph)


def _direct_lingam() -> Peer:
    from lingam import DirectLiNGAM

    return lambda values, seed: DirectLiNGAM(random_state=seed).fit(values).adjacency_matrix_.T


@contextlib.contextmanager
def _torch_in_double(seed: int) -> Iterator[None]:
    """Both neural peers need torch's default type changed, and would leave it so."""
    import torch

    before = torch.get_default_dtype()
    torch.set_default_dtype(torch.float64)
    torch.manual_seed(seed)
    try:
        yield
    finally:
        torch.set_default_dtype(before)


def _notears_mlp() -> Peer:
    with _torch_in_double(0):
        from castle.algorithms import NotearsNonlinear

    def run(values: Array, seed: int) -> Array:
        with _torch_in_double(seed):
            model = NotearsNonlinear()
            model.learn(values)
        return np.asarray(model.weight_causal_matrix) * np.asarray(model.causal_matrix)

    return run


def _dagma_mlp() -> Peer:
    from dagma.nonlinear import DagmaMLP, DagmaNonlinear

    def run(values: Array, seed: int) -> Array:
        with _torch_in_double(seed), contextlib.redirect_stderr(io.StringIO()):
            model = DagmaNonlinear(DagmaMLP(dims=[values.shape[1], 10, 1]))
            # A tenth of the published steps, each ten times as long: those take over 20 minutes.
            return model.fit(values, warm_iter=5_000, max_iter=8_000, lr=0.002)

    return run


PEERS: dict[str, Callable[[], Peer]] = {
    "empty": _empty,
    "boss": _boss,
    "flop": _flop,
    "pc": _pc,
    "direct-lingam": _direct_lingam,
    "notears-mlp": _notears_mlp,
    "dagma-mlp": _dagma_mlp,
}
# CPU seconds after which a run is ended.
CAPS = dict.fromkeys(PEERS, 60) | {"notears-mlp": 1200, "dagma-mlp": 1200}
