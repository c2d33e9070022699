"""Turn a learned graph into the edges, nodes and model that users see."""

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.fitted.curves import shape_of
from nedag.fitted.state import Column, State
from nedag.learn.discrete import has_few_values
from nedag.learn.equivalence import Arrow
from nedag.learn.graph import Graph
from nedag.learn.posterior import Posterior
from nedag.learn.prepare import Data
from nedag.learn.problem import Problem
from nedag.learn.sample import ROWS
from nedag.learn.scorer import thresholds
from nedag.result import Edge, Node, Origin
from nedag.trust.direction import Mark


def edges_of(problem: Problem, graph: Graph, marks: dict[Arrow, Mark]) -> list[Edge]:
    data, constraints, edges = problem.data, problem.constraints, []
    for j, family in graph.families.items():
        posterior = family.posterior
        sample = data.values[posterior.rows[:ROWS]]
        for place, k in enumerate(family.parents):
            kind, units = data.variables[k].kind, data.scales[j] / data.scales[k]
            strength, lengthscale = family.strengths[place], family.fitted.lengthscales[place]
            levels, mark = kind == "categorical", marks[k, j]
            origin: Origin = "initial" if constraints.initial[k, j] else "learned"
            edges.append(
                Edge(
                    source=data.names[k],
                    target=data.names[j],
                    strength=strength,
                    amplitude=None if levels else strength * lengthscale,
                    lengthscale=None if levels else lengthscale,
                    strength_raw=strength * units,
                    slope_rms=(strength if levels else _slope(data, posterior, k)) * units,
                    shape=shape_of(posterior.equation, sample, k, kind),
                    evidence=family.evidence[place],
                    origin="required" if constraints.required[k, j] else origin,
                    direction=mark.direction,
                    direction_evidence=mark.gap if np.isfinite(mark.gap) else None,
                )
            )
    return sorted(edges, key=lambda edge: -edge.strength)


def _slope(data: Data, posterior: Posterior, source: int) -> float:
    """The posterior mean's root-mean-square slope over the rows."""
    x = data.values[:, source]
    interact = posterior.equation.design.joint is not None
    below = data.values[posterior.rows[:ROWS] if interact else posterior.rows]
    below = below[~np.isnan(below[:, source])]
    above = below.copy()
    if has_few_values(x) or data.variables[source].kind == "binary":
        # Between its values a curve is unknown, so take the step to the next one.
        levels = np.unique(x[~np.isnan(x)])
        step = np.searchsorted(levels, below[:, source]).clip(0, len(levels) - 2)
        below[:, source], above[:, source] = levels[step], levels[step + 1]
    else:
        above[:, source] += 1e-3
    rise = posterior.equation.predict(above) - posterior.equation.predict(below)
    slopes = rise / (above[:, source] - below[:, source])
    return float(np.sqrt((slopes**2).sum() / max(len(slopes), 1)))


def node_of(data: Data, graph: Graph, j: int, tier: int | None, warnings: list[str]) -> Node:
    variable = data.variables[j]
    node = Node(
        id=variable.name,
        kind=variable.kind,
        transform=variable.transform,
        tier=tier,
        warnings=warnings,
    )
    if j in graph.families:
        posterior = graph.families[j].posterior
        variance = data.values[posterior.rows, j].var() or 1.0
        node.r2 = float(1 - np.mean(posterior.residuals**2) / variance)
        node.r2_held_out = float(1 - np.mean(posterior.held_out**2) / variance)
        node.parents_interact = posterior.equation.design.joint is not None
    return node


def state_of(problem: Problem, graph: Graph, evidence: Floats, reasons: Ints) -> State:
    data = problem.data
    sample = np.ascontiguousarray(data.values[:ROWS])
    residuals = np.where(data.scored[:ROWS], sample, np.nan)
    posteriors = {j: family.posterior for j, family in graph.families.items()}
    for j, posterior in posteriors.items():
        shown = posterior.rows < ROWS
        residuals[:, j] = np.nan
        residuals[posterior.rows[shown], j] = posterior.residuals[shown]
    columns = []
    for variable, x, centre, scale in zip(
        data.variables, data.values.T, data.centres, data.scales, strict=True
    ):
        low, high = (0.0, 0.0) if np.isnan(x).all() else (np.nanmin(x), np.nanmax(x))
        columns.append(Column(variable=variable, centre=centre, scale=scale, low=low, high=high))
    equations = {j: posterior.equation for j, posterior in posteriors.items()}
    needed = thresholds(problem.constraints)
    return State(columns, equations, [], sample, residuals, evidence, needed, reasons)
