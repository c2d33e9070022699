"""The default method's search: first with no knowledge, and then with it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from nedag.arrays import Bools, Ints
from nedag.paper.optimiser import optimised_order
from nedag.search.orders import Ordered, Search, annealed, climbed, most_typical, sampled
from nedag.search.prices import informed, misfit_of, plain_prices, spread_misfit, surcharge
from nedag.search.problem import Problem, screen
from nedag.search.rows import GRAM, JOINT, ROWS
from nedag.search.scores import partners_in

_CANDIDATES = 4
# Ranks bend curves that were additive, which costs a true edge some of its evidence.
_SHARE_ON_RANKS = 0.7
FIRST_ROWS = 5000  # what passes on these ranks needs no more


@dataclass(frozen=True, eq=False)
class Found:
    """A search's best order, the orders sampled around it, and the table's misfit, from 0 to 1."""

    problem: Problem
    best: Ordered
    samples: list[Ordered]
    misfit: float

    @property
    def search(self) -> Search:
        return self.best.search

    @cached_property
    def edges(self) -> Bools:
        """The best graph."""
        return self._confirmed(self.best.edges)

    @cached_property
    def graphs(self) -> list[Bools]:
        """The graph of each sampled order."""
        return [self._confirmed(one.edges) for one in self.samples]

    def _confirmed(self, edges: Bools) -> Bools:
        if not self.problem.stages.confirm:
            return edges
        return np.transpose([self._passing(j, own.tobytes()) for j, own in enumerate(edges.T)])

    @cached_property
    def _passing(self) -> Callable[[int, bytes], Bools]:
        """The parents that also hold on the ranks, which extreme rows cannot sway.

        An edge that the expert named was no chance find, and stays.
        """
        problem, search = self.problem, self.search
        prices = np.minimum(_SHARE_ON_RANKS * search.prices, search.prices - 1)
        prices[search.constraints.initial] = -np.inf

        @cache
        def on_ranks(rows: int) -> Search:
            return replace(search, scores=problem.ranks(rows), prices=prices)

        @cache
        def passing(target: int, column: bytes) -> Bools:
            parents = np.frombuffer(column, dtype=bool)
            if (on_ranks(FIRST_ROWS).shrunk(target, parents) == parents).all():
                return parents
            return on_ranks(len(problem.filled)).shrunk(target, parents)

        return passing


def search_freely(problem: Problem) -> Found:
    """What the data say alone.

    It starts at the highest prices, where poor orders have sparse graphs and so cost little time.
    """
    data, scores, free = problem.data, problem.scores, problem.constraints.lifted()
    seed, threads, stages = problem.settings.seed, problem.threads, problem.stages
    plain, extra = plain_prices(data), surcharge(scores, data.measured)
    order = free.order(free.required, -scores.alone.sum(axis=0))
    starts: list[Callable[[], Ints]] = [order.copy, order[::-1].copy]
    if stages.optimise:
        starts[1] = lambda: optimised_order(data, free, screen(problem, free, _CANDIDATES, False))
    problem.report("Searching", 0.1)
    best = climbed(Search(scores, free, plain + extra, GRAM), starts, seed, threads)
    with ThreadPoolExecutor(1) as spare:
        if threads > 1:  # one climb leaves a core for the ranks
            spare.submit(problem.ranks, FIRST_ROWS)
        best = replace(best.search, depth=ROWS).climb(best.order, np.random.default_rng(seed))
    extra = extra * (problem.settings.detail != "all")
    # This sign of misfit hardly depends on the order. The others need a good one.
    search = Search(scores, free, plain + spread_misfit(best, data.measured) * extra)
    best = _improved(problem, search, best, "Searching", 0.2)
    misfit = misfit_of(replace(search, prices=plain).at(best.order), data.measured)
    search = replace(search, prices=problem.responses.priced(plain + misfit * extra))
    best = _improved(problem, search, best, "Searching", 0.3)
    # Once parents act together, what is left may point to further partners.
    for fraction in (0.36, 0.42) if stages.interactions else ():
        if (partners := partners_in(scores, best.edges)) is None:
            break
        if search.partners is not None:
            partners = np.hstack([search.partners, partners])
        search = replace(search, depth=JOINT, partners=partners)
        best = _improved(problem, search, best, "Looking for causes that act together", fraction)
    problem.report("Sampling graphs", 0.48, lambda: best.edges)
    samples = sampled(best, seed, threads)
    return Found(problem, most_typical(best, samples) if stages.typical else best, samples, misfit)


def search_informed(problem: Problem, free: Found, fixes: Callable[[int, int], bool]) -> Found:
    """With the knowledge. A guess keeps its direction, unless the data alone `fix` the other.

    One that earns no edge in its own direction holds nothing, or a strong link would be lost. The
    samples are not held at all, so that they show how sure the direction is.
    """
    constraints, seed, threads = problem.constraints, problem.settings.seed, problem.threads
    if constraints.is_empty:
        return free
    prices = informed(free.search.prices, constraints)
    search = replace(free.search, constraints=constraints, prices=prices)
    place = free.best.order.argsort()
    graphs = constraints.required, free.best.edges, constraints.initial & ~constraints.initial.T
    best = climbed(search, [constraints.order(own, place).copy for own in graphs], seed, threads)
    best = _improved(problem, search, best, "Applying your knowledge", 0.5)
    samples = sampled(best, seed, threads)

    def holding(is_held: Callable[[int, int], bool]) -> Ordered:
        held = constraints.holding(is_held)
        if (held.forbidden == constraints.forbidden).all():
            return best
        within = replace(search, constraints=held)
        return _improved(problem, within, best, "Applying your knowledge", 0.53)

    turned = holding(lambda k, j: not fixes(j, k))
    lost = constraints.initial & best.edges.T & ~(turned.edges | turned.edges.T)
    best = holding(lambda k, j: not (fixes(j, k) or lost[k, j])) if lost.any() else turned
    return Found(problem, most_typical(best, samples), samples, free.misfit)


def _improved(problem: Problem, search: Search, last: Ordered, stage: str, done: float) -> Ordered:
    problem.report(stage, done, lambda: last.edges)
    seed = problem.settings.seed + round(100 * done)
    return annealed(search, last.order, seed, problem.threads, problem.stages.anneal)
