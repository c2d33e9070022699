"""The paper's optimiser: an augmented Lagrangian on the strengths W = σ/ℓ.

It minimises (loss + λ‖W‖₁)/n + (ρ/2)·h² + α·h, where h(W) = tr((I + W∘W/d)^d) − d is zero only
for acyclic graphs. The parameters are (W, log ℓ, log noise), so all knowledge is box bounds.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nedag.arrays import Bools, Floats
from nedag.constraints import Constraints, Parents, closure, parents_in
from nedag.model.grid import LINEAR, SHORTEST
from nedag.model.strengths import STRONGEST
from nedag.paper.cyclicity import Cyclicity
from nedag.paper.likelihood import Likelihood
from nedag.paper.solver import solve

_SPARSITY = 1.0  # λ
_GUIDED_RHO = 1e8  # at ρ = 1 the first solve is almost free, and forgets an initial graph
LOG_NOISE_RANGE = (np.log(1e-5), np.log(4.0))


@dataclass(frozen=True)
class Schedule:
    """Where W starts, when h is small enough, and how closely each inner problem is solved."""

    start: float
    acyclic: float
    steps: int
    tolerance: float
    negligible: float
    largest_rho: float = 1e16
    rounds: int = 100


@dataclass
class Optimum:
    """`strength` and `lengthscale` are (d, d), with [k, j] for k → j."""

    strength: Floats
    lengthscale: Floats
    log_noise: Floats
    cyclicity: float = np.inf
    out_of_steps: bool = False


def optimise(
    likelihood_of: Callable[[Parents], Likelihood],
    candidates: Bools,
    constraints: Constraints,
    rows: int,
    schedule: Schedule,
    on_step: Callable[[float, Optimum], None] | None = None,
) -> Optimum:
    known = constraints.required | constraints.initial
    state = Optimum(
        strength=np.where(known, 1.0, schedule.start) * candidates,
        lengthscale=np.ones(candidates.shape),
        log_noise=np.zeros(len(candidates)),
    )
    rho, alpha = (_GUIDED_RHO if constraints.initial.any() else 1.0), 0.0
    for _ in range(schedule.rounds):
        if state.cyclicity <= schedule.acyclic or rho > schedule.largest_rho:
            break
        # The gradient in W vanishes at 0, so an edge that has reached 0 leaves the computation.
        live = state.strength > schedule.negligible
        before = state.cyclicity
        likelihood = likelihood_of(parents_in(live))
        state = _step(likelihood, state, live, constraints.required, rho, alpha, rows, schedule)
        alpha += rho * state.cyclicity
        if state.cyclicity > before / 4:
            rho *= 10
        done = np.log(np.clip(state.cyclicity, schedule.acyclic, 1)) / np.log(schedule.acyclic)
        if on_step is not None:
            on_step(float(done), state)
    return state


def _step(
    likelihood: Likelihood,
    state: Optimum,
    live: Bools,
    required: Bools,
    rho: float,
    alpha: float,
    rows: int,
    schedule: Schedule,
) -> Optimum:
    targets, sources = np.nonzero(live.T)
    edges, count, d = (sources, targets), len(sources), len(live)
    cyclicity = Cyclicity(sources, targets, d)

    def objective(x: Floats) -> tuple[float, Floats]:
        strength = x[:count]
        losses, gradient = likelihood(strength, x[count : 2 * count], x[2 * count :])
        h, paths = cyclicity(strength**2)
        if h > 1e30:  # h would overflow when squared; this cap keeps a line search finite
            h, paths = 1e30 * (1 + np.log(h / 1e30)), paths * (1e30 / h)
        gradient[:count] += _SPARSITY + rows * (rho * h + alpha) * 2 * strength * paths
        loss = (losses.sum() + _SPARSITY * strength.sum()) / rows
        return loss + 0.5 * rho * h**2 + alpha * h, gradient / rows

    def packed(strength: Floats | float, scale: Floats | float, noise: Floats | float) -> Floats:
        parts = zip((strength, np.log(scale), noise), (count, count, d), strict=True)
        return np.concatenate([np.broadcast_to(part, size) for part, size in parts])

    square = state.strength[edges] ** 2
    h, paths = cyclicity(square)
    penalty = 2 * (alpha + rho * h) * paths + 4 * rho * square * paths**2
    curvature = 4 / (square + 0.1) / rows + penalty.clip(0, 1e12)
    found = solve(
        objective,
        packed(state.strength[edges], state.lengthscale[edges], state.log_noise),
        packed(required[edges].astype(float), SHORTEST, LOG_NOISE_RANGE[0]),
        packed(STRONGEST, LINEAR, LOG_NOISE_RANGE[1]),
        np.concatenate([curvature, np.full(count, 4 / rows), np.full(d, 0.5)]),
        schedule.steps,
        schedule.tolerance,
    )
    strength, lengthscale = np.zeros((d, d)), np.ones((d, d))
    strength[edges], lengthscale[edges] = found.x[:count], np.exp(found.x[count : 2 * count])
    h = cyclicity(strength[edges] ** 2)[0]
    return Optimum(strength, lengthscale, found.x[2 * count :], h, found.out_of_steps)


def strongest(strength: Floats, constraints: Constraints, most: int) -> Bools:
    """The required edges, then the strongest allowed ones that close no cycle, `most` in all."""
    edges, reach = constraints.required.copy(), closure(constraints.before)
    np.fill_diagonal(reach, True)
    open_strength = strength * (constraints.allowed & ~edges)
    room = most - int(edges.sum())
    for flat in np.argsort(-open_strength, axis=None, kind="stable"):
        source, target = divmod(int(flat), len(edges))
        if room <= 0 or open_strength[source, target] <= 0:
            break
        if not reach[target, source]:
            edges[source, target] = True
            reach[reach[:, source]] |= reach[target]
            room -= 1
    return edges
