"""Turn a case and a seed into a table with its true graph."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from numpy.random import Generator

from benchmarks import flaws
from benchmarks.jobs import Case, Hints, Problem
from benchmarks.outside import load_outside
from benchmarks.simulate import Array, Simulation, simulate
from nedag.knowledge import Knowledge

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
ROWS_PER_EXPERIMENT = 200
# Each curve with its derivative.
CURVES: dict[str, tuple[Callable[[Array], Array], Callable[[Array], Array]]] = {
    "line": (lambda x: 1.5 * x, lambda x: np.full_like(x, 1.5)),
    "square": (np.square, lambda x: 2 * x),
    "tanh": (lambda x: 2 * np.tanh(x), lambda x: 2 / np.cosh(x) ** 2),
    "exponential": (np.exp, np.exp),
}
_GAPS = {"missing": 0.1, "missing-quarter": 0.25, "complete-rows": 0.1}


def load(case: Case, seed: int, data: Path = DATA) -> Problem:
    if case.source.startswith("pair-"):
        problem = _pair(case.source.removeprefix("pair-"), case.n, seed)
    else:
        problem = _simulated(case, seed) if case.d else load_outside(case, data)
    return replace(problem, frame=_varied(problem.frame, case, seed))


def knowledge(problem: Problem, hints: Hints, seed: int) -> Knowledge:
    """A random share of what could be known. For one seed, a larger share holds a smaller one."""
    rng, columns = np.random.default_rng([4, seed]), problem.frame.columns
    edges = [problem.known[i] for i in rng.permutation(len(problem.known))]
    placed = set(rng.permutation(list(columns))[: round(hints.tiers * len(columns))])
    tiers = [[name for name in tier if name in placed] for tier in problem.tiers]
    true = rng.permutation(np.argwhere(problem.truth))
    guesses = [*true[: round(hints.guessed * len(true))], *_wrong(problem, hints.wrong, rng)]
    return Knowledge(
        required=edges[: round(hints.required * len(edges))],
        initial=edges[: round(hints.initial * len(edges))]
        + [(columns[k], columns[j]) for k, j in guesses],
        tiers=[tier for tier in tiers if tier],
    )


def _wrong(problem: Problem, count: int, rng: Generator) -> list[tuple[int, int]]:
    """Half are true edges reversed, and half join pairs that are not adjacent. None is a cycle."""
    turned = rng.permutation(np.argwhere(problem.truth.T))[: count // 2]
    graph = nx.DiGraph(turned.tolist())
    apart = ~(problem.truth | problem.truth.T | np.eye(len(problem.truth), dtype=bool))
    graph.add_nodes_from(range(len(apart)))
    for k, j in rng.permutation(np.argwhere(apart)).tolist():
        if len(graph.edges) >= count:
            break
        if not nx.has_path(graph, j, k):
            graph.add_edge(k, j)
    return list(graph.edges)


def _varied(frame: pd.DataFrame, case: Case, seed: int) -> pd.DataFrame:
    rng = np.random.default_rng([5, seed])
    match case.variant:
        case "standardised":
            return (frame - frame.mean()) / frame.std()
        case "logged" | "logged-experiments":
            return np.log(frame)
        case "measurement-error":
            return flaws.with_error(frame, rng)
        case "saturation":
            return flaws.saturated(frame)
        case "missing-dependent" | "missing-quarter-dependent":
            share = _GAPS[case.variant.removesuffix("-dependent")]
            return flaws.with_dependent_gaps(frame, share, rng)
        case "missing" | "missing-quarter" | "complete-rows":
            frame = frame.mask(rng.random(frame.shape) < _GAPS[case.variant])
    return frame.dropna() if case.variant == "complete-rows" else frame


def _simulated(case: Case, seed: int) -> Problem:
    made = simulate(case.source, case.d, case.edges, case.n, seed, case.graph, case.noise)  # type: ignore[arg-type]
    names, rng = list(made.frame.columns), np.random.default_rng([8, seed])
    layers = nx.topological_generations(nx.DiGraph(made.adjacency))
    tiers = [[names[j] for j in layer] for layer in layers]
    problem = Problem(made.frame, made.adjacency, made.edges, tiers, made.strengths, made)
    match case.variant:
        case "hidden-cause":
            kept = np.arange(case.d) != made.adjacency.sum(axis=1).argmax()
            return Problem(made.frame.loc[:, kept], made.adjacency[kept][:, kept])
        case "hidden-driver":
            return Problem(flaws.driven(made, rng)[names], made.adjacency)
        case "category":
            return Problem(*flaws.with_category(made, rng))
        case "experiments":
            return _with_experiments(problem, made, seed)
    return problem


def _with_experiments(problem: Problem, made: Simulation, seed: int) -> Problem:
    """Add rows in which each variable in turn is set to standard normal values."""
    rng, rows = np.random.default_rng([6, seed]), ROWS_PER_EXPERIMENT
    targets = {f"set {name}": [name] for name in made.frame}
    parts = {"observed": made.frame}
    for condition, (name,) in targets.items():
        parts[condition] = made.draw(rows, int(rng.integers(2**32)), {name: rng.normal(size=rows)})
    return replace(
        problem,
        frame=pd.concat(parts.values(), ignore_index=True),
        conditions=[condition for condition, part in parts.items() for _ in part.index],
        targets=targets,
    )


def _pair(curve: str, n: int, seed: int) -> Problem:
    """One normal parent. Its true strength is the RMS slope over the rows drawn."""
    function, derivative = CURVES[curve]
    x, noise = np.random.default_rng([7, seed]).standard_normal((2, n))
    truth = np.array([[False, True], [False, False]])
    slope = np.sqrt(np.mean(derivative(x) ** 2))
    frame = pd.DataFrame({"x": x, "y": function(x) + noise})
    return Problem(frame, truth, [("x", "y")], [["x"], ["y"]], truth * slope)
