"""The default method's search: screen, optimise, and refine the order."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from nedag.learn import start
from nedag.learn.families import mask
from nedag.learn.orders import climb
from nedag.learn.parallel import spread
from nedag.learn.problem import Problem
from nedag.learn.scorer import Model, Scorer
from nedag.learn.screen import screen

Start = Callable[[], list[int]]

_CANDIDATES = 6
_RESTARTS = 3  # all but one are skipped when two starts agree
_SAME = 1.0  # nats
_STRONG_HINT = 20.0  # nats


def optimised_order(problem: Problem) -> list[int]:
    """Stages 1 and 2. The optimiser only has to get near: the next stage moves on from it."""
    constraints = problem.constraints
    if not problem.stages.optimise:
        return _random_order(problem, 0)
    problem.report("Screening candidates", 0.03)
    candidates = screen(problem.families, constraints, _CANDIDATES, fill=False)
    return start.optimised_order(problem, candidates)


def refine(problem: Problem, first: Start) -> tuple[Scorer, list[int]]:
    """Stage 3. Parents may act together only once the best additive graph shows that some do."""
    additive = Scorer(Model(problem.families, problem.sample), problem.constraints)
    restarts = [partial(_random_order, problem, 1 + restart) for restart in range(_RESTARTS)]
    orders = _climb_all(problem, additive, [first, restarts[0]], "Refining the order", 0.2, 0.4)
    if additive.total(orders[0]) - additive.total(orders[-1]) > _SAME:
        orders += _climb_all(problem, additive, restarts[1:], "Refining the order", 0.4, 0.5)
        orders.sort(key=additive.total, reverse=True)
    if not (problem.stages.interactions and _shows_interactions(additive, orders[0])):
        return additive, orders[0]
    joint = Scorer(additive.model.with_joint(), problem.constraints)
    distinct = {tuple(additive.parents(order)): order for order in orders}
    starts = [order.copy for order in distinct.values()][:2]
    return joint, _climb_all(problem, joint, starts, "Looking for joint effects", 0.5, 0.7)[0]


def _random_order(problem: Problem, restart: int) -> list[int]:
    priority = np.random.default_rng([problem.settings.seed, restart]).random(
        len(problem.data.names)
    )
    return problem.constraints.order(problem.constraints.required, priority.tolist())


def _climb_all(
    problem: Problem, scorer: Scorer, starts: Sequence[Start], stage: str, begin: float, end: float
) -> list[list[int]]:
    """The order that each start leads to, best first."""
    if not problem.stages.refine:
        return [starts[0]()]
    steps, expected = 0, 2 * len(problem.data.names) * max(1, len(starts) // problem.threads)

    def run(index: int) -> list[int]:
        def on_step(order: list[int]) -> None:
            nonlocal steps
            steps += 1
            fraction = end - (end - begin) * np.exp(-steps / expected)
            problem.report(stage, fraction, scorer.parents(order) if index == 0 else None)

        rng = np.random.default_rng([problem.settings.seed, index])
        return climb(scorer, starts[index](), rng, on_step)

    return sorted(spread(run, len(starts), problem.threads), key=scorer.total, reverse=True)


def _shows_interactions(scorer: Scorer, order: list[int]) -> bool:
    choices = scorer.choices(order)
    for place, j in enumerate(order):
        credit = scorer.model.sample.credit(j, choices[j].parents, True)
        among = mask(k for k in order[:place] if scorer.constraints.allowed[k, j])
        hints = [nats for nats, partner in credit.partners if partner & among == partner]
        if credit.joint > 0 or max(hints, default=0) > _STRONG_HINT:
            return True
    return False
