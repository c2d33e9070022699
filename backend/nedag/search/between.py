"""Edges from columns that are constant within a subject, which only the subjects can show."""

from dataclasses import replace

import numpy as np
import pandas as pd

from nedag.arrays import Bools, Floats
from nedag.model.data import Data
from nedag.model.family import evidence
from nedag.search.orders import Search, annealed
from nedag.search.prices import informed, plain_prices
from nedag.search.problem import Problem
from nedag.search.scores import Scores


def with_steady_causes(problem: Problem, edges: Bools) -> Bools:
    """Search the subjects' means for what to add to the edges within subjects."""
    data, constraints = problem.data, problem.constraints
    if data.subjects is None or not data.steady.any():
        return edges
    between = _subject_means(problem)
    possible = constraints.possible & data.steady[:, None]
    given = (constraints.required | edges) & ~_own_past(data)
    rules = replace(constraints, possible=possible, required=given)
    scores = Scores.of(between, between.values, flexible=False)
    search = Search(scores, rules, informed(plain_prices(between), rules))
    start = rules.order(edges, np.where(data.steady, 0, 1))
    return edges | annealed(search, start, problem.settings.seed, 1, 1).edges


def judged_on_subjects(
    problem: Problem, target: int, causes: tuple[int, ...], found: Floats
) -> Floats:
    """A cause that is constant within subjects has no more evidence than their means give it."""
    data, parents = problem.data, np.array(causes)
    if data.subjects is None or data.steady[target] or not data.steady[parents].any():
        return found
    between, nats = _subject_means(problem), found.copy()
    kept = between.usable[parents] & ~_own_past(data)[parents, target]
    if between.usable[target] and kept.any():
        own = evidence(between, target, tuple(parents[kept].tolist()), False).clip(0)
        nats[kept] = np.where(data.steady[parents[kept]], np.minimum(own, nats[kept]), nats[kept])
    return nats


def _own_past(data: Data) -> Bools:
    """[k, j] is True where k holds j's earlier values, whose mean is much the same as j's own."""
    return np.array([[bool(v.lag) and v.of == name for name in data.names] for v in data.variables])


def _subject_means(problem: Problem) -> Data:
    """One row a subject. A category that changes within subjects is blank, as are their offsets."""
    data, variables = problem.data, []
    rows = pd.DataFrame(problem.filled).groupby(data.subjects)
    means, constant = rows.mean().to_numpy(copy=True), (rows.max() == rows.min()).all().to_numpy()
    for j, variable in enumerate(data.variables):
        if variable.role in ("subject", "time") or (variable.level_count and not constant[j]):
            means[:, j] = 0
        kept = variable.steady or variable.level_count
        variables.append(replace(variable, steady=False, kind=variable.kind if kept else "numeric"))
    return replace(
        data, variables=tuple(variables), values=means, own=np.isfinite(means), absorbed=0
    )
