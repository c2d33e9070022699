"""The paper's optimiser: an augmented Lagrangian on the strengths W = σ/ℓ.

It minimises (loss + λ‖W‖₁)/n + (ρ/2)·h² + α·h, where h(W) = tr((I + W∘W/d)^d) − d is zero only
for acyclic graphs. The parameters are (W, log ℓ, log noise), so all knowledge is box bounds.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, approx_fprime, minimize
from scipy.sparse.csgraph import connected_components

from nedag.arrays import Bools, Floats, Ints
from nedag.compiled import kernel
from nedag.constraints import Constraints, Parents, closure, parents_in
from nedag.model.basis import SIZE
from nedag.model.data import Data
from nedag.model.family import Family, Hyperparameters, fit_family
from nedag.paper.likelihood import Loss, Moments, exact_likelihood

_SPARSITY = 1.0  # λ
_GUIDED_RHO = 1e8  # at ρ = 1 the first solve is almost free, and forgets an initial graph
_STRONGEST, _SHORTEST, LONGEST = 10.0, 0.25, 300.0  # the box for σ/ℓ and ℓ
_LOG_NOISE_RANGE = (np.log(1e-5), np.log(4.0))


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


def optimised_order(data: Data, constraints: Constraints, candidates: Bools) -> Ints:
    """A start for the search. `candidates[k, j]` offers k → j, a few to a variable.

    The optimiser has a fixed number of steps. It only has to get near: the search moves on from it.
    """
    brief = Schedule(start=0.3, acyclic=1e-2, steps=6, tolerance=1e-3, negligible=0.03, rounds=6)
    d, rows = len(candidates), min(len(data.values), 1000)
    likelihood_of = Moments(data, candidates, width=6, rows=rows).likelihood
    optimum = optimise(likelihood_of, candidates, constraints, rows, brief)
    return constraints.order(strongest(optimum.strength, constraints, d * d), range(d))


def optimise(
    likelihood_of: Callable[[Parents], Loss],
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
    likelihood: Loss,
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
    x, out_of_steps = solve(
        objective,
        packed(state.strength[edges], state.lengthscale[edges], state.log_noise),
        packed(required[edges].astype(float), _SHORTEST, _LOG_NOISE_RANGE[0]),
        packed(_STRONGEST, LONGEST, _LOG_NOISE_RANGE[1]),
        np.concatenate([curvature, np.full(count, 4 / rows), np.full(d, 0.5)]),
        schedule.steps,
        schedule.tolerance,
    )
    strength, lengthscale = np.zeros((d, d)), np.ones((d, d))
    strength[edges], lengthscale[edges] = x[:count], np.exp(x[count : 2 * count])
    h = cyclicity(strength[edges] ** 2)[0]
    return Optimum(strength, lengthscale, x[2 * count :], h, out_of_steps)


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


def refit_exactly(data: Data, target: int, family: Family) -> Family:
    """An additive family of a number, with σ, ℓ and the noise from the exact likelihood.

    The priors are the model's, and a line stays one.
    """
    if data.variables[target].kind != "numeric" or family.posterior.equation.design.joint:
        return family
    parents, start, count = family.parents, family.fitted, len(family.parents)
    rows, line = data.family_rows(target, parents), np.isinf(start.lengthscales)
    likelihood = exact_likelihood(data, [(target, parents, rows)])

    def penalty(x: Floats) -> float:
        at = zip(
            parents, np.exp(x[:count]), np.where(line, np.inf, np.exp(x[count:-1])), strict=True
        )
        return -sum(data.bases[k].prior(SIZE).log_density(*own) for k, *own in at)

    def objective(x: Floats) -> tuple[float, Floats]:
        losses, gradient = likelihood(np.exp(x[:count]), x[count:-1], x[-1:])
        gradient[:count] *= np.exp(x[:count])
        return losses[0] + penalty(x), gradient + approx_fprime(x, penalty)

    x = np.log([*start.strengths, *start.lengthscales.clip(0, LONGEST), start.noise])
    reach = np.concatenate([np.full(count, 3.0), 3.0 * ~line, [1.0]])
    curvature = np.append(np.full(2 * count, 4.0), len(rows) / 2)
    x, out_of_steps = solve(objective, x, x - reach, x + reach, curvature, 200, 5e-3 / len(rows))
    strengths, lengthscales = np.exp(x[:-1]).reshape(2, count)
    lengthscales[line] = np.inf
    given = Hyperparameters(strengths, lengthscales, np.exp(x[-1]), out_of_steps)
    return fit_family(data, target, parents, given=given)


def solve(
    objective: Callable[[Floats], tuple[float, Floats]],
    start: Floats,
    low: Floats,
    high: Floats,
    curvature: Floats,
    steps: int,
    tolerance: float,
) -> tuple[Floats, bool]:
    """L-BFGS-B: the minimum, and whether the steps ran out. `objective` gives its gradient too.

    `curvature` is a rough second derivative in each parameter. Evening it out saves steps.
    """
    stretch = np.sqrt(curvature)

    def stretched(x: Floats) -> tuple[float, Floats]:
        value, gradient = objective(x / stretch)
        if not (np.isfinite(value) and np.isfinite(gradient).all()):
            raise FloatingPointError("The loss is not finite. This is a fault in NEDAG.")
        return value, gradient / stretch

    found = minimize(
        stretched,
        start.clip(low, high) * stretch,
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(low * stretch, high * stretch),
        options={"maxiter": steps, "maxfun": 2 * steps, "ftol": tolerance},
    )
    return (found.x / stretch).clip(low, high), found.status == 1


class Cyclicity:
    """h(W) by the binomial series. Only edges on a cycle take part, so it quickens as cycles go."""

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
