"""Tables drawn from a known graph. In every matrix, entry [k, j] is the edge k → j.

A seed fixes the graph and its mechanisms whatever the number of rows.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

import networkx as nx
import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import expit

Array = NDArray[np.float64]
Adjacency = NDArray[np.bool_]
Function = Callable[[Array], Array]  # (n, parents) -> (n,)
Mechanism = Literal["gp", "mlp", "sine", "linear"]
Noise = Literal["gaussian", "uniform", "exponential", "t", "lognormal"]

# Each has mean 0 and variance 1.
_NOISES: dict[str, Callable[[Generator, int], Array]] = {
    "gaussian": lambda rng, n: rng.standard_normal(n),
    "uniform": lambda rng, n: rng.uniform(-np.sqrt(3), np.sqrt(3), n),
    "exponential": lambda rng, n: rng.exponential(size=n) - 1,
    "t": lambda rng, n: rng.standard_t(3, n) / np.sqrt(3),
    "lognormal": lambda rng, n: (rng.lognormal(size=n) - np.exp(0.5)) / np.sqrt(np.e**2 - np.e),
}
_GP_STEP, _GP_REACH = 0.02, 60.0


@dataclass(frozen=True)
class System:
    """Variable j is `functions[j](its parents) + noise_scales[j] * noise`."""

    adjacency: Adjacency
    functions: list[Function]
    noise_scales: Array
    noise: Noise

    def draw(self, n: int, rng: Generator, do: Mapping[str, float | Array]) -> pd.DataFrame:
        d = len(self.adjacency)
        names = [f"x{j}" for j in range(d)]
        set_to = {names.index(name): value for name, value in do.items()}
        values = np.column_stack([_NOISES[self.noise](rng, n) for _ in names]) * self.noise_scales
        for j in causal_order(self.adjacency):
            if j in set_to:
                values[:, j] = set_to[j]
            elif self.adjacency[:, j].any():
                values[:, j] += self.functions[j](values[:, self.adjacency[:, j]])
        return pd.DataFrame(values, columns=names)


@dataclass(frozen=True)
class Simulation:
    """`strengths` is AB/√2 for sine, the absolute weight for linear, and None otherwise."""

    frame: pd.DataFrame
    adjacency: Adjacency
    strengths: Array | None
    system: System

    @property
    def edges(self) -> list[tuple[str, str]]:
        names = self.frame.columns
        return [(names[k], names[j]) for k, j in np.argwhere(self.adjacency)]

    def draw(
        self, n: int, seed: int, do: Mapping[str, float | Array] | None = None
    ) -> pd.DataFrame:
        """Fresh rows, with the variables in `do` set. A seed gives the same noise for any `do`."""
        return self.system.draw(n, np.random.default_rng([3, seed]), do or {})


def simulate(
    mechanism: Mechanism,
    d: int,
    edges: int,
    n: int,
    seed: int,
    graph: Literal["er", "sf"] = "er",
    noise: Noise = "gaussian",
) -> Simulation:
    """Draw n rows of variables x0 … x(d−1) from a random graph with exactly `edges` edges."""
    if not 0 <= edges <= d * (d - 1) // 2:
        raise ValueError(f"{d} variables allow 0 to {d * (d - 1) // 2} edges, not {edges}.")
    rng = np.random.default_rng([1, seed])
    labels = rng.permutation(d)
    adjacency = {"er": _erdos_renyi, "sf": _scale_free}[graph](d, edges, rng)[labels][:, labels]
    weights = _signed(rng, (d, d)) * adjacency
    scales, strengths = np.ones(d), None
    if mechanism == "linear":
        weights, scales = _standardised(weights)
        functions = [_linear(weights[adjacency[:, j], j]) for j in range(d)]
        strengths = np.abs(weights)
    elif mechanism == "sine":
        a, b = np.abs(weights), rng.uniform(0.5, 2, (d, d))
        functions = [_sine(a[adjacency[:, j], j], b[adjacency[:, j], j]) for j in range(d)]
        strengths = a * b / np.sqrt(2)
    else:
        make = {"gp": _gaussian_process, "mlp": _mlp}[mechanism]
        functions = [make(int(parents), rng) for parents in adjacency.sum(axis=0)]
    system = System(adjacency, functions, scales, noise)
    frame = system.draw(n, np.random.default_rng([2, seed]), {})
    return Simulation(frame, adjacency, strengths, system)


def causal_order(adjacency: Adjacency) -> list[int]:
    return list(nx.topological_sort(nx.DiGraph(adjacency)))


def _erdos_renyi(d: int, edges: int, rng: Generator) -> Adjacency:
    sources, targets = np.triu_indices(d, 1)
    chosen = rng.choice(len(sources), edges, replace=False)
    adjacency = np.zeros((d, d), dtype=bool)
    adjacency[sources[chosen], targets[chosen]] = True
    return adjacency


def _scale_free(d: int, edges: int, rng: Generator) -> Adjacency:
    """Each new variable points at older ones, chosen by their degree: hubs are effects."""
    links = np.zeros(d, dtype=int)
    for _ in range(edges):
        links[np.argmin(np.where(links < np.arange(d), links, d))] += 1
    adjacency = np.zeros((d, d), dtype=bool)
    for new in range(1, d):
        pull = 1.0 + (adjacency.sum(axis=0) + adjacency.sum(axis=1))[:new]
        adjacency[new, rng.choice(new, links[new], replace=False, p=pull / pull.sum())] = True
    return adjacency


def _signed(rng: Generator, shape: tuple[int, ...]) -> Array:
    return rng.uniform(0.5, 2, shape) * rng.choice([-1, 1], shape)


def _standardised(weights: Array) -> tuple[Array, Array]:
    """Weights and noise scales that give each variable, as it is generated, a variance of 1."""
    weights, d = weights.copy(), len(weights)
    loadings = np.eye(d)  # column j holds variable j in terms of the noises
    for j in causal_order(weights != 0):
        loadings[:, j] += loadings @ weights[:, j]
        deviation = np.linalg.norm(loadings[:, j])
        loadings[:, j] /= deviation
        weights[:, j] /= deviation
    return weights, loadings.diagonal().copy()


def _linear(weights: Array) -> Function:
    return lambda x: x @ weights


def _sine(a: Array, b: Array) -> Function:
    return lambda x: np.sin(x * b) @ a


def _mlp(parents: int, rng: Generator) -> Function:
    inner, outer = _signed(rng, (parents, 100)), _signed(rng, (100,))
    return lambda x: expit(x @ inner) @ outer


def _gaussian_process(parents: int, rng: Generator) -> Function:
    """White noise smoothed by exp(−x²) on a fine grid is an RBF process with σ = ℓ = 1."""
    grid = np.arange(-_GP_REACH, _GP_REACH, _GP_STEP)
    window = np.exp(-(np.arange(-4, 4, _GP_STEP) ** 2))
    window /= np.linalg.norm(window)
    curves = [np.convolve(rng.standard_normal(len(grid)), window, "same") for _ in range(parents)]
    return lambda x: np.sum([np.interp(x[:, k], grid, f) for k, f in enumerate(curves)], axis=0)
