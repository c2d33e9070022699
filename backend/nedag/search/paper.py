"""The method as published: optimise over all edges, then keep a given number."""

from functools import partial

import numpy as np

from nedag.arrays import Bools
from nedag.constraints import parents_in
from nedag.model.family import Hyperparameters
from nedag.notices import Notice
from nedag.paper.likelihood import Moments, whole_exact_likelihood
from nedag.paper.optimiser import LONGEST, Optimum, Schedule, optimise, strongest
from nedag.search.problem import Problem, screen

SCHEDULE = Schedule(start=0.01, acyclic=1e-8, steps=500, tolerance=1e-6, negligible=1e-5)
_WIDTH = 12
_MOST_CANDIDATES = 24


def search_paper(problem: Problem, edges: int) -> tuple[Bools, Optimum]:
    constraints, candidates = problem.constraints, problem.constraints.allowed
    if candidates.sum(axis=0).max() > _MOST_CANDIDATES:
        candidates = screen(problem, constraints, _MOST_CANDIDATES, fill=True)
        message = (
            f"With this many variables the optimiser saw only each variable's {_MOST_CANDIDATES} "
            "most promising parents. The paper's method sees them all."
        )
        problem.notices.append(Notice(code="screened", message=message, public=True))

    def kept(state: Optimum) -> Bools:
        return strongest(state.strength, constraints, edges)

    data = problem.data
    optimum = optimise(
        partial(whole_exact_likelihood, data)
        if problem.settings.likelihood == "exact"
        else Moments(data, candidates, _WIDTH, len(data.values)).likelihood,
        candidates,
        constraints,
        len(data.values),
        SCHEDULE,
        lambda done, state: problem.report("Optimising", 0.05 + 0.5 * done, partial(kept, state)),
    )
    # Edges that ended at 0 rank after all others, by what they would add.
    promises = [problem.scores.gains(j, own) for j, own in enumerate(parents_in(kept(optimum)))]
    tie_break = 1e-15 * (2 + np.tanh(np.transpose(promises) / 100))
    chosen = strongest(optimum.strength + tie_break, constraints, edges)
    problem.notices.extend(_notices(optimum, chosen, edges, problem))
    return chosen, optimum


def from_optimum(optimum: Optimum, target: int, parents: tuple[int, ...]) -> Hyperparameters:
    """The optimiser's own σ, ℓ and noise, which the paper's method reports."""
    edges, noise = (list(parents), target), float(np.exp(optimum.log_noise[target]))
    curved = optimum.lengthscale[edges] < LONGEST / 3
    lengthscales = np.where(curved, optimum.lengthscale[edges], np.inf)
    return Hyperparameters(optimum.strength[edges], lengthscales, noise)


def _notices(optimum: Optimum, chosen: Bools, wanted: int, problem: Problem) -> list[Notice]:
    notices = []
    if optimum.cyclicity > SCHEDULE.acyclic or optimum.out_of_steps:
        cause = (
            "ran out of steps"
            if optimum.out_of_steps
            else f"had not removed every cycle (h = {optimum.cyclicity:.2g})"
        )
        message = (
            f"The optimiser stopped early: it {cause}. The graph has no cycle and obeys the "
            "knowledge, but it may not be the best one. Compare it with the recommended method."
        )
        notices.append(Notice(code="stopped_early", level="warning", message=message, public=True))
    if empty := int((optimum.strength[chosen] == 0).sum()):
        message = (
            f"The optimiser gave {empty} of these edges a strength of 0. They are in the graph "
            f"only to make up the {wanted} asked for: ask for fewer, or use the recommended method."
        )
        notices.append(
            Notice(code="edges_without_strength", level="warning", message=message, public=True)
        )
    if (found := int(chosen.sum())) < wanted:
        message = (
            f"The graph has {found} edges, not the {wanted} asked for: every other edge "
            "closes a cycle or is ruled out by the knowledge."
        )
        notices.append(Notice(code="fewer_edges", level="warning", message=message, public=True))
    if np.isclose(optimum.strength[problem.constraints.required], 1).any():
        message = (
            "The paper's method holds required edges at a strength of at least 1, so some look "
            "stronger than the data say. The recommended method reports their fitted strength."
        )
        notices.append(Notice(code="strength_bound", level="warning", message=message, public=True))
    return notices
