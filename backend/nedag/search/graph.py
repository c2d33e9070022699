"""Learn the graph and its curves, by either method."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nedag.arrays import Bools
from nedag.constraints import Parents, parents_in
from nedag.model.family import Family, fit_family
from nedag.paper.optimiser import refit_exactly
from nedag.search.auto import search_freely, search_informed
from nedag.search.between import judged_on_subjects, with_steady_causes
from nedag.search.confirm import confirmed
from nedag.search.directions import Directions
from nedag.search.marks import Verdicts
from nedag.search.paper import from_optimum, search_paper
from nedag.search.parallel import spread
from nedag.search.problem import Problem


@dataclass(frozen=True)
class Graph:
    """`families` holds the variables that have parents or a context.

    `free` is the default method's search with no knowledge, and `known` the one with it.
    """

    edges: Bools
    families: dict[int, Family]
    free: Verdicts
    known: Directions

    @cached_property
    def parents(self) -> Parents:
        return parents_in(self.edges)


def learn_graph(problem: Problem, judge: bool = True) -> Graph:
    """With `judge`, directions are checked beside the fits, which alone leave a core idle."""
    data, optimum = problem.data, None
    if problem.settings.edges is not None:
        found, optimum = search_paper(problem, problem.settings.edges)
    free = search_freely(problem)
    known = search_informed(problem, free, free.best.order, 0.5)
    edges = with_steady_causes(problem, confirmed(problem, known)) if optimum is None else found
    problem.constraints.verify(edges)
    problem.report("Fitting edges and checking directions", 0.55, lambda: edges)
    context = np.flatnonzero(data.context & data.usable)
    adjusted = data.varies_freely & ~data.steady & [not v.lag for v in data.variables]

    def fit(j: int) -> Family | None:
        own = tuple(np.flatnonzero(edges[:, j]).tolist())
        for k in own if judge else ():
            free.fixes(k, j)
        if optimum is not None and own:
            return fit_family(data, j, own, False, from_optimum(optimum, j, own))
        parents = (*own, *context.tolist()) if adjusted[j] else own
        if not parents:
            return None
        family = fit_family(data, j, parents, problem.stages.interactions)
        if problem.settings.likelihood == "exact":
            family = refit_exactly(data, j, family)
        return judged_on_subjects(problem, j, family)

    def on_done(done: int) -> None:
        problem.report("Fitting edges and checking directions", 0.55 + 0.38 * done / len(edges))

    fitted = spread(fit, len(edges), problem.threads, on_done)
    return Graph(edges, {j: family for j, family in enumerate(fitted) if family}, free, known)
