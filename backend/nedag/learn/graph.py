"""Learn the graph and its curves, by either method."""

from dataclasses import dataclass

import numpy as np

from nedag.arrays import Floats
from nedag.learn.auto import first_order, refine
from nedag.learn.confirm import confirm
from nedag.learn.constraints import Parents
from nedag.learn.evidence import Evidence, Judge
from nedag.learn.families import mask
from nedag.learn.paper import search_paper
from nedag.learn.posterior import Posterior, posterior
from nedag.learn.problem import Problem
from nedag.learn.scorer import Scorer, thresholds
from nedag.learn.strengths import Hyperparameters, fit_strengths, from_optimum


@dataclass(frozen=True)
class Graph:
    """Dictionaries hold the variables that have parents. `search` is the default's best order."""

    parents: Parents
    evidence: dict[int, Evidence]
    fitted: dict[int, Hyperparameters]
    posteriors: dict[int, Posterior]
    search: tuple[Scorer, list[int]] | None


def learn_graph(problem: Problem) -> Graph:
    data, search = problem.data, None
    judge = Judge(data)
    if problem.settings.edges is None:
        search = refine(problem, first_order(problem))
        parents, evidence = _confirmed(problem, judge, *search)
        problem.report("Fitting strengths", 0.8, parents)
        fitted = fit_strengths(problem, judge, parents)
    else:
        parents, optimum = search_paper(problem, problem.settings.edges)
        evidence = {j: judge.evidence(j, own, False) for j, own in enumerate(parents) if own}
        fitted = from_optimum(optimum, parents)
    problem.constraints.verify(parents)
    posteriors = {j: posterior(data, j, parents[j], fitted[j], evidence[j].joint) for j in fitted}
    return Graph(parents, evidence, fitted, posteriors, search)


def strengths(problem: Problem, graph: Graph, target: int) -> Floats:
    """σ/ℓ, or for a categorical parent the standard deviation of its fitted effects."""
    found, equation = graph.fitted[target].strengths.copy(), graph.posteriors[target].equation
    for place, k in enumerate(graph.parents[target]):
        if levels := problem.data.variables[k].level_count:
            sample = problem.data.values[graph.posteriors[target].rows]
            effects = equation.effect(sample, k, np.arange(float(levels)))[0]
            found[place] = np.sqrt(problem.data.bases[k].mean @ effects**2)
    return found


def _confirmed(
    problem: Problem, judge: Judge, scorer: Scorer, order: list[int]
) -> tuple[Parents, dict[int, Evidence]]:
    parents, prices = scorer.parents(order), thresholds(problem.constraints)
    problem.report("Confirming edges", 0.7, parents)
    judges = [judge, Judge(problem.data.normal_scores())]
    if not problem.stages.confirm:
        judges, prices = [judge], prices * 0
    evidence = {}
    for j, own in enumerate(parents):
        interact = problem.sample.credit(j, mask(own), scorer.model.joint).joint > 0
        parents[j], evidence[j] = confirm(judges, j, own, prices[:, j], interact)
    return parents, evidence
