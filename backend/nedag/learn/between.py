"""Edges from columns that are constant within a subject, which only the subjects can show."""

from dataclasses import replace

import numpy as np
import pandas as pd

from nedag.arrays import Bools
from nedag.learn.prices import informed, plain_prices
from nedag.learn.problem import Problem
from nedag.learn.search.iterated import improve
from nedag.learn.search.orders import Search
from nedag.learn.search.scores import Scores

_PATIENCE = 3


def with_steady_causes(problem: Problem, edges: Bools) -> Bools:
    """Search the subjects' means, one row a subject, for what to add to the edges within them."""
    data, constraints = problem.data, problem.constraints
    if data.subjects is None or not data.steady.any():
        return edges
    means = pd.DataFrame(problem.filled).groupby(data.subjects).mean().to_numpy(copy=True)
    variables = []
    for j, variable in enumerate(data.variables):
        if variable.level_count and not variable.steady:
            means[:, j] = 0
        kept = variable.steady or variable.level_count
        variables.append(replace(variable, steady=False, kind=variable.kind if kept else "numeric"))
    means[:, data.context] = 0
    between = replace(data, variables=tuple(variables), values=means, own=np.isfinite(means))
    possible = constraints.possible & data.steady[:, None]
    rules = replace(constraints, possible=possible, required=constraints.required | edges)
    search = Search(
        Scores.of(between, means, flexible=False), rules, informed(plain_prices(between), rules)
    )
    start = rules.order(edges, np.where(data.steady, 0, 1))
    return search.edges(improve(search, [start.copy], _PATIENCE, problem.settings.seed))
