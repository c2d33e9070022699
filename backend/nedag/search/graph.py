"""Fit the curves of a graph."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nedag.arrays import Bools
from nedag.constraints import Parents, parents_in
from nedag.model.data import Data
from nedag.model.family import Family, fit_family
from nedag.paper.optimiser import Optimum, refit_exactly
from nedag.search.auto import Found
from nedag.search.between import judged_on_subjects
from nedag.search.paper import from_optimum
from nedag.search.prices import threshold
from nedag.search.problem import Problem


@dataclass(frozen=True)
class Graph:
    """`families` holds the variables that have parents or a context.

    `known` is the default method's search with the knowledge.
    """

    edges: Bools
    families: dict[int, Family]
    known: Found

    @cached_property
    def parents(self) -> Parents:
        return parents_in(self.edges)

    def evidence(self, source: int, target: int) -> float:
        family = self.families[target]
        return float(family.evidence[family.parents.index(source)])


def with_context(data: Data, target: int, parents: tuple[int, ...]) -> tuple[int, ...]:
    """All that the target is fitted on."""
    if not data.varies_freely[target] or data.steady[target] or data.variables[target].lag:
        return parents
    causes = {data.names[k] for k in parents}
    stands_in = np.array([variable.of in causes for variable in data.variables])
    return (*parents, *np.flatnonzero(data.context & data.usable & ~stands_in).tolist())


def _rests_on_responses(problem: Problem, target: int, family: Family) -> bool:
    """Whether the conditions' own shifts have absorbed all that shows one of its edges."""
    data, direct = problem.data, problem.responses.direct[list(family.parents), target]
    shifted = any(data.variables[k].role == "condition" for k in family.parents)
    return shifted and bool((family.evidence.clip(0) < direct.clip(0, threshold(data))).any())


def fit_graph(problem: Problem, known: Found, edges: Bools, optimum: Optimum | None) -> Graph:
    """The paper's method gives its `optimum`, whose hyperparameters stand."""
    data, own, families = problem.data, parents_in(edges), {}
    problem.constraints.verify(edges)

    def fit(j: int) -> Family | None:
        if optimum is not None and own[j]:
            return fit_family(data, j, own[j], False, from_optimum(optimum, j, own[j]))
        if not (parents := with_context(data, j, own[j])):
            return None
        family = fit_family(data, j, parents, problem.stages.interactions)
        if _rests_on_responses(problem, j, family):
            parents = tuple(k for k in parents if data.variables[k].role != "condition")
            family = fit_family(data, j, parents, problem.stages.interactions)
        if problem.settings.likelihood == "exact":
            family = refit_exactly(data, j, family)
        return replace(family, evidence=judged_on_subjects(problem, j, parents, family.evidence))

    problem.report("Fitting the edges", 0.55, lambda: edges)
    with ThreadPoolExecutor(problem.threads) as pool:
        for j, family in enumerate(pool.map(fit, range(len(edges)))):
            problem.report("Fitting the edges", 0.55 + 0.35 * (j + 1) / len(edges))
            if family is not None:
                families[j] = family
    return Graph(edges, families, known)
