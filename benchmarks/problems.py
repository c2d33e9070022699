"""Turn a case and a seed into a table with its true graph."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

from benchmarks.jobs import Case, Hints
from benchmarks.simulate import Adjacency, Array, Simulation, simulate
from nedag.knowledge import Knowledge

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
MISSING_SHARE = 0.1
ROWS_PER_EXPERIMENT = 200
# Each curve with its derivative.
CURVES: dict[str, tuple[Callable[[Array], Array], Callable[[Array], Array]]] = {
    "line": (lambda x: 1.5 * x, lambda x: np.full_like(x, 1.5)),
    "square": (np.square, lambda x: 2 * x),
    "tanh": (lambda x: 2 * np.tanh(x), lambda x: 2 / np.cosh(x) ** 2),
    "exponential": (np.exp, np.exp),
}
_SACHS_NOT_ESTABLISHED = {("Erk", "Akt"), ("PKC", "PKA")}


@dataclass(frozen=True)
class Problem:
    """`known` and `tiers` are what an expert could know; `targets` says what each condition set."""

    frame: pd.DataFrame
    truth: Adjacency
    known: list[tuple[str, str]] = field(default_factory=list)
    tiers: list[list[str]] = field(default_factory=list)
    strengths: Array | None = None
    simulation: Simulation | None = None
    conditions: list[str] | None = None
    targets: dict[str, list[str]] = field(default_factory=dict)


def load(case: Case, seed: int, data: Path = DATA) -> Problem:
    """`data` is the folder with sachs/ and light_tunnel/."""
    if case.source.startswith("pair-"):
        problem = _pair(case.source.removeprefix("pair-"), case.n, seed)
    elif case.d:
        problem = _simulated(case, seed)
    elif case.source == "light-tunnel":
        problem = _real(pd.read_csv(data / "light_tunnel/data.csv"), data / "light_tunnel")
    else:
        problem = _sachs(case, data / "sachs")
    return replace(problem, frame=_varied(problem.frame, case, seed))


def knowledge(problem: Problem, hints: Hints, seed: int) -> Knowledge:
    """A random share of what could be known. For one seed, a larger share holds a smaller one."""
    rng = np.random.default_rng([4, seed])
    edges = [problem.known[i] for i in rng.permutation(len(problem.known))]
    names = rng.permutation(list(problem.frame.columns))
    placed = set(names[: round(hints.tiers * len(names))])
    tiers = [[name for name in tier if name in placed] for tier in problem.tiers]
    return Knowledge(
        required=edges[: round(hints.required * len(edges))],
        initial=edges[: round(hints.initial * len(edges))],
        tiers=[tier for tier in tiers if tier],
    )


def _varied(frame: pd.DataFrame, case: Case, seed: int) -> pd.DataFrame:
    if case.variant == "standardised":
        return (frame - frame.mean()) / frame.std()
    if case.variant in ("logged", "logged-experiments"):
        return np.log(frame)
    if case.variant in ("missing", "complete-rows"):
        frame = frame.mask(np.random.default_rng([5, seed]).random(frame.shape) < MISSING_SHARE)
    return frame.dropna() if case.variant == "complete-rows" else frame


def _simulated(case: Case, seed: int) -> Problem:
    made = simulate(case.source, case.d, case.edges, case.n, seed, case.graph, case.noise)  # type: ignore[arg-type]
    names = list(made.frame.columns)
    layers = nx.topological_generations(nx.DiGraph(made.adjacency))
    tiers = [[names[j] for j in layer] for layer in layers]
    problem = Problem(made.frame, made.adjacency, made.edges, tiers, made.strengths, made)
    if case.variant == "hidden-cause":
        kept = np.arange(case.d) != made.adjacency.sum(axis=1).argmax()
        return Problem(made.frame.loc[:, kept], made.adjacency[kept][:, kept])
    return _with_experiments(problem, made, seed) if case.variant == "experiments" else problem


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


def _real(frame: pd.DataFrame, folder: Path) -> Problem:
    edges = list(pd.read_csv(folder / "truth.csv")[["source", "target"]].itertuples(False, None))
    truth = np.zeros((frame.shape[1],) * 2, dtype=bool)
    for source, target in edges:
        truth[frame.columns.get_loc(source), frame.columns.get_loc(target)] = True
    return Problem(frame, truth, edges)


def _sachs(case: Case, folder: Path) -> Problem:
    """The source "sachs" is the observational file, "sachs-all" all, "sachs-NAME" a condition."""
    part = case.source.partition("-")[2]
    frame = pd.read_csv(folder / ("all_conditions.csv" if part else "observational.csv"))
    if part not in ("", "all"):
        frame = frame[frame["condition"] == part].reset_index(drop=True)
    problem = _real(frame.drop(columns="condition", errors="ignore"), folder)
    problem = replace(
        problem,
        known=[edge for edge in problem.known if edge not in _SACHS_NOT_ESTABLISHED],
        tiers=json.loads((folder / "tiers.json").read_text())["tiers"],
    )
    if not case.variant.endswith("experiments"):
        return problem
    rows = pd.read_csv(folder / "interventions.csv").dropna(subset="target")
    targets = {row.condition: [row.target] for row in rows.itertuples()}
    return replace(problem, conditions=list(frame["condition"]), targets=targets)
