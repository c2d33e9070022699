"""Turn a learned graph into the edges, nodes and model that users see."""

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.fitted.column import Column
from nedag.fitted.shape import shape_of
from nedag.fitted.state import State
from nedag.model.data import Data
from nedag.model.equation import SAMPLE_ROWS
from nedag.result import Edge, Node, Origin, Response
from nedag.search.equivalence import Arrow
from nedag.search.graph import Graph
from nedag.search.problem import Problem
from nedag.trust.direction import DirectionMark


def edges_of(
    problem: Problem, graph: Graph, marks: dict[Arrow, DirectionMark], links: dict[Arrow, float]
) -> list[Edge]:
    """Strongest first. The context has none."""
    data, constraints, edges = problem.data, problem.constraints, []
    first = np.ascontiguousarray(data.values[:SAMPLE_ROWS])
    timed = any(variable.lag for variable in data.variables)
    for j, family in graph.families.items():
        equation, rows = family.posterior.equation, family.posterior.rows
        sample = first if rows[-1] == len(rows) - 1 == len(first) - 1 else data.values[rows]
        for place, k in enumerate(family.parents):
            if data.variables[k].context:
                continue
            kind, units = data.variables[k].kind, _unit(data, j) / data.scales[k]
            strength, lengthscale = family.strengths[place], family.fitted.lengthscales[place]
            curved, mark = kind == "numeric" and np.isfinite(lengthscale), marks[k, j]
            direct = problem.responses.direct[k, j]
            origin: Origin = "initial" if constraints.initial[k, j] else "learned"
            edges.append(
                Edge(
                    source=data.names[k],
                    target=data.names[j],
                    strength=strength,
                    amplitude=family.fitted.strengths[place] * lengthscale if curved else None,
                    lengthscale=lengthscale if curved else None,
                    joint_strength=family.joint_strengths[place] or None,
                    strength_raw=strength * units,
                    slope_rms=family.slopes[place] * units,
                    shape=shape_of(equation, sample, k, kind, _tried(data, k)),
                    evidence=max(family.evidence[place], direct)
                    if direct
                    else family.evidence[place],
                    responses=_responses(problem, k, j) or None,
                    origin="required" if constraints.required[k, j] else origin,
                    lag=data.variables[k].lag if timed else None,
                    link_chance=links[k, j],
                    direction_chance=mark.chance,
                    direction=mark.direction,
                    direction_evidence=mark.nats,
                    leaning=mark.leaning,
                )
            )
    return sorted(edges, key=lambda edge: -edge.strength)


def _responses(problem: Problem, source: int, target: int) -> list[Response]:
    found = problem.responses
    return [
        Response(
            condition=problem.data.experiment_names[found.experiments[place]],
            rows=found.rows[place],
            shift=round(found.shifts[place, target], 2),
            z=round(found.z[place, target], 2),
        )
        for place in found.supporting(source, target)
    ]


def _tried(data: Data, j: int) -> list[float]:
    """The quartiles of the values that experiments gave it."""
    x = data.values[data.targeted[:, j] & ~np.isnan(data.values[:, j]), j]
    return np.quantile(x, [0.25, 0.75], method="nearest").tolist() if len(x) else []


def _unit(data: Data, target: int) -> float:
    """One standard deviation. A category's is in probability that moves from level to level."""
    if data.variables[target].level_count:
        return float(np.sqrt((1 - data.bases[target].mean @ data.bases[target].mean) / 2))
    return float(data.scales[target])


def node_of(data: Data, graph: Graph, j: int, tier: int | None, warnings: list[str]) -> Node:
    variable = data.variables[j]
    node = Node(
        id=variable.name,
        kind=variable.kind,
        transform=variable.transform,
        label=variable.label or None,
        unit=variable.unit or None,
        lag=variable.lag or None,
        of=variable.of or None,
        tier=tier,
        warnings=warnings,
    )
    if j in graph.families:
        posterior = graph.families[j].posterior
        node.r2, node.r2_held_out = float(posterior.r2), float(posterior.r2_held_out)
        node.parents_interact = posterior.equation.design.joint is not None
    return node


def state_of(problem: Problem, graph: Graph, evidence: Floats, reasons: Ints) -> State:
    data = problem.data
    sample = np.ascontiguousarray(data.values[:SAMPLE_ROWS])
    residuals = np.where(data.scored[:SAMPLE_ROWS], sample, np.nan)
    posteriors = {j: family.posterior for j, family in graph.families.items()}
    for j, posterior in posteriors.items():
        shown = posterior.rows < SAMPLE_ROWS
        residuals[:, j] = np.nan
        residuals[posterior.rows[shown], j] = posterior.residuals[shown]
    columns = []
    for j, (variable, x) in enumerate(zip(data.variables, data.values.T, strict=True)):
        low, high = (0.0, 0.0) if np.isnan(x).all() else (np.nanmin(x), np.nanmax(x))
        units = {"centre": data.centres[j], "scale": data.scales[j]}
        columns.append(
            Column(variable=variable, low=low, high=high, tried=_tried(data, j), **units)
        )
    equations = {j: posterior.equation for j, posterior in posteriors.items()}
    needed = graph.known.search.prices
    return State(
        columns, equations, [], sample, residuals, evidence, needed, reasons, len(data.values)
    )
