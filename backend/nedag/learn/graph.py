"""Learn the graph and its curves, by either method."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from nedag.arrays import Floats
from nedag.learn.auto import optimised_order, refine
from nedag.learn.confirm import confirm
from nedag.learn.constraints import Parents
from nedag.learn.evidence import Evidence, Judge
from nedag.learn.families import mask
from nedag.learn.paper import search_paper
from nedag.learn.parallel import spread
from nedag.learn.posterior import Posterior, posterior
from nedag.learn.prepare import Data
from nedag.learn.problem import Problem
from nedag.learn.scorer import Scorer, thresholds
from nedag.learn.strengths import Hyperparameters, fit_strengths, from_optimum


@dataclass(frozen=True)
class Family:
    """`strengths` is σ/ℓ, or for a categorical parent the standard deviation of its effects."""

    parents: tuple[int, ...]
    strengths: Floats
    evidence: Floats
    fitted: Hyperparameters
    posterior: Posterior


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
        return _family(
            problem.data, j, parents, evidence, fit_strengths(problem, values, j, parents)
        )

    return settle


def _as_published(problem: Problem, edges: int) -> Callable[[int], Family | None]:
    """The optimiser's own σ and ℓ stand."""
    found, optimum = search_paper(problem, edges)
    judge = Judge(problem.data)

    def settle(j: int) -> Family | None:
        if not found[j]:
            return None
        evidence = judge.evidence(j, found[j], may_interact=False)
        return _family(problem.data, j, found[j], evidence, from_optimum(optimum, j, found[j]))

    return settle


def _family(
    data: Data, target: int, parents: tuple[int, ...], evidence: Evidence, fitted: Hyperparameters
) -> Family:
    own = posterior(data, target, parents, fitted, evidence.joint)
    strengths = fitted.strengths.copy()
    for place, k in enumerate(parents):
        if levels := data.variables[k].level_count:
            effects = own.equation.effect(data.values[own.rows], k, np.arange(float(levels)))[0]
            strengths[place] = np.sqrt(data.bases[k].mean @ effects**2)
    return Family(parents, strengths, evidence.nats.clip(0), fitted, own)
