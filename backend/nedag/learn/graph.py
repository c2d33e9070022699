"""Learn the graph and its curves, by either method."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from nedag.learn.auto import optimised_order, refine
from nedag.learn.confirm import confirm
from nedag.learn.constraints import Parents
from nedag.learn.evidence import Judge
from nedag.learn.families import mask
from nedag.learn.final import Family, fit_family
from nedag.learn.paper import from_optimum, search_paper
from nedag.learn.parallel import spread
from nedag.learn.problem import Problem
from nedag.learn.scorer import Scorer, thresholds


@dataclass(frozen=True)
class Graph:
    """`families` holds the variables that have parents. `search` is the default's best order."""

    parents: Parents
    families: dict[int, Family]
    search: tuple[Scorer, list[int]] | None


def learn_graph(problem: Problem) -> Graph:
    search, count = None, len(problem.data.names)
    if problem.settings.edges is None:
        search = refine(problem, partial(optimised_order, problem))
        settle = _confirm_and_fit(problem, *search)
    else:
        settle = _as_published(problem, problem.settings.edges)

    def on_done(done: int) -> None:
        problem.report("Confirming and fitting edges", 0.7 + 0.12 * done / count)

    settled = spread(settle, count, problem.threads, on_done)
    parents = [family.parents if family else () for family in settled]
    problem.constraints.verify(parents)
    return Graph(parents, {j: family for j, family in enumerate(settled) if family}, search)


def _confirm_and_fit(
    problem: Problem, scorer: Scorer, order: list[int]
) -> Callable[[int], Family | None]:
    """Stages 4 and 5, for one variable at a time."""
    found = scorer.parents(order)
    problem.report("Confirming and fitting edges", 0.7, found)
    values, ranks = Judge(problem.data), Judge(problem.data.normal_scores())
    prices = thresholds(problem.constraints) * problem.stages.confirm

    def settle(j: int) -> Family | None:
        joint = problem.sample.credit(j, mask(found[j]), scorer.model.joint).joint > 0
        parents, evidence = confirm(values, ranks, j, found[j], prices[:, j], joint)
        if not parents:
            return None
        return fit_family(problem, j, parents, evidence.joint is not None)

    return settle


def _as_published(problem: Problem, edges: int) -> Callable[[int], Family | None]:
    """The optimiser's own σ and ℓ stand."""
    found, optimum = search_paper(problem, edges)

    def settle(j: int) -> Family | None:
        if not found[j]:
            return None
        return fit_family(problem, j, found[j], False, from_optimum(optimum, j, found[j]))

    return settle
