"""The default method's search: screen, optimise, refine the order, confirm."""

from functools import partial

import numpy as np

from nedag.learn.constraints import parents_in
from nedag.learn.families import mask
from nedag.learn.lagrangian import Optimum, Schedule, optimise, strongest
from nedag.learn.orders import climb
from nedag.learn.problem import Problem
from nedag.learn.scorer import Model, Scorer
from nedag.learn.screen import screen

_SCHEDULE = Schedule(start=0.1, acyclic=1e-3, steps=15, tolerance=1e-4, negligible=0.01)
_CANDIDATES = 6
_WIDTH = 8
_RESTARTS = 2


def first_order(problem: Problem) -> list[int]:
    """Stages 1 and 2. The optimiser only has to get near: the next stage moves on from it."""
    constraints, d = problem.constraints, len(problem.data.names)
    if not problem.stages.optimise:
        priority = np.random.default_rng(problem.settings.seed).random(d)
        return constraints.order(constraints.required, priority.tolist())
    problem.report("Screening candidates", 0.03)
    candidates = screen(problem.families, constraints, _CANDIDATES, fill=False)

    def on_step(done: float, state: Optimum) -> None:
        shown = strongest(state.strength * (state.strength > 0.1), constraints, d * d)
        problem.report("Optimising", 0.08 + 0.17 * done, parents_in(shown))

    likelihood_of = partial(problem.search_likelihood, width=_WIDTH)
    rows = len(problem.families.rows)
    optimum = optimise(likelihood_of, candidates, constraints, rows, _SCHEDULE, on_step)
    return constraints.order(strongest(optimum.strength, constraints, d * d), range(d))


def refine(problem: Problem, order: list[int]) -> tuple[Scorer, list[int]]:
    """Stage 3. Parents may act together only once the best additive graph shows that some do."""
    scorer = Scorer(Model(problem.families, problem.sample), problem.constraints)
    if not problem.stages.refine:
        return scorer, order
    rng = np.random.default_rng(problem.settings.seed)
    order = best = climb(scorer, order, rng)
    for restart in range(_RESTARTS):
        problem.report("Refining the order", 0.4 + 0.1 * restart, scorer.parents(best))
        start = problem.constraints.order(problem.constraints.required, rng.random(len(order)))
        best = max(best, climb(scorer, start, rng), key=scorer.total)
    credits = [
        problem.sample.credit(j, mask(own), True) for j, own in enumerate(scorer.parents(best))
    ]
    if problem.stages.interactions and any(credit.joint > 0 for credit in credits):
        scorer = Scorer(scorer.model.with_joint(), problem.constraints)
        best = max((climb(scorer, start, rng) for start in (best, order)), key=scorer.total)
    return scorer, best
