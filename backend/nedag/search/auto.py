"""The default method's search: first with no knowledge, and then with it."""

import numpy as np

from nedag.arrays import Ints
from nedag.paper.optimiser import optimised_order
from nedag.search.crowding import crowded, misfit_of
from nedag.search.directions import Directions
from nedag.search.iterated import Start, improve, polish
from nedag.search.marks import Verdicts
from nedag.search.orders import Search
from nedag.search.partners import partners_in
from nedag.search.prices import informed, plain_prices
from nedag.search.problem import Problem
from nedag.search.screen import screen

_CANDIDATES = 4
_EXPLORING_ROWS = 4000
_LEVEL_EFFORT = 2
_PATIENCE = (1, 6)  # rounds
_PATIENCE_TIMES_VARIABLES = 130


def search_freely(problem: Problem) -> Verdicts:
    """What the data say alone. Parents may act together once the best graph shows that some do."""
    data, scores, free = problem.data, problem.scores, problem.constraints.lifted()
    order = free.order(free.required, -scores.alone.sum(axis=0))
    starts: list[Start] = [order.copy, order[::-1].copy]
    if problem.stages.optimise:
        starts[1] = lambda: optimised_order(
            data, free, screen(problem, free, _CANDIDATES, fill=False)
        )
    # With very many rows, every poor order needs a dense graph. So exploring pays higher prices.
    prices = plain_prices(data)
    exploring = prices * max(1, len(data.values) / _EXPLORING_ROWS)
    order = _best(problem, Search(scores, free, exploring), starts, 0.2, "Searching", (0.1, 0.25))
    misfit = misfit_of(Directions(Search(scores, free, prices), order), data.measured)
    if (detail := problem.settings.detail) != "all" and problem.stages.crowding:
        prices = crowded(prices, scores, data.measured, misfit, detail == "main")
    search = Search(scores, free, np.maximum(prices, exploring))
    # Among variables with levels, more orders score nearly alike.
    effort = 1 + _LEVEL_EFFORT * float(np.mean(~data.measured))
    order = _best(problem, search, [order.copy], effort, "Searching", (0.25, 0.4))
    partners = partners_in(scores, search.edges(order)) if problem.stages.interactions else None
    if partners is not None or (exploring > prices).any():
        search = Search(scores, free, prices, partners)
        order = _best(problem, search, [order.copy], 0.0, "Refining the order", (0.4, 0.48))
    return Verdicts(problem, Directions(search, order), misfit)


def search_informed(problem: Problem, free: Verdicts, order: Ints, effort: float) -> Directions:
    """The best graph that obeys the knowledge, starting near this order."""
    constraints, search = problem.constraints, free.best.search
    if constraints.is_empty:
        return free.best
    if problem.stages.hold_guesses:
        constraints = constraints.holding(lambda k, j: not free.fixes(j, k))
    search, place = search.under(constraints, informed(search.prices, constraints)), order.argsort()
    starts: list[Start] = [
        constraints.order(edges, place).copy for edges in (constraints.required, free.best.edges)
    ]
    order = _best(problem, search, starts, effort, "Applying your knowledge", (0.48, 0.55))
    return Directions(search, order)


def _best(
    problem: Problem,
    search: Search,
    starts: list[Start],
    effort: float,
    stage: str,
    span: tuple[float, float],
) -> Ints:
    def on_step(done: float, order: Ints) -> None:
        problem.report(stage, span[0] + done * (span[1] - span[0]), lambda: search.edges(order))

    patience = np.clip(_PATIENCE_TIMES_VARIABLES / search.scores.count, *_PATIENCE)
    patience = round(patience * effort * problem.stages.iterate)
    order = improve(search, starts, patience, problem.settings.seed, problem.threads, on_step)
    return polish(search, order)
