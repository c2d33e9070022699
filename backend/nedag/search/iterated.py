"""Iterated local search: disturb the best order, climb, and keep the better.

It stops by its scores, never by a clock, and each round has its own seed. So neither the machine's
speed nor its cores change the result.
"""

from collections.abc import Callable, Sequence

import numpy as np

from nedag.arrays import Ints
from nedag.search.orders import BETTER, Search
from nedag.search.parallel import spread

OnStep = Callable[[float, Ints], None]  # the share done, and the best order so far
Start = Callable[[], Ints]

_AT_ONCE = 2
_WORTH_MORE = 1.0  # nats
_MOST_TIMES_PATIENCE = 4


def improve(
    search: Search,
    starts: Sequence[Start],
    patience: int,
    seed: int,
    threads: int = 1,
    on_step: OnStep = lambda done, order: None,
) -> Ints:
    """The best order found from these starts, once `patience` rounds in a row have gained little.

    A round tries two disturbed orders side by side.
    """
    d, none = search.scores.count, np.zeros_like(search.constraints.possible)

    def climbed(turn: int, begin: Sequence[Start], shown: Ints | None) -> tuple[float, Ints]:
        steps = 0

        def tell(order: Ints) -> None:
            nonlocal steps
            steps += 1
            done = 1 - np.exp((np.exp(-steps / (1 + d / 10)) - turn - 1) / (patience + 1))
            on_step(done, order if shown is None else shown)

        def climb(index: int) -> tuple[float, Ints]:
            return search.climb(begin[index](), np.random.default_rng([seed, turn, index]), tell)

        return max(spread(climb, len(begin), threads), key=lambda found: found[0])

    def disturbed(rng: np.random.Generator) -> Start:
        place = np.argsort(order)
        for a, b in rng.integers(d, size=(round(np.log(d)) + 1, 2)):
            place[[a, b]] = place[[b, a]]
        return lambda: search.constraints.order(none, place)

    (score, order), rng = climbed(0, starts, None), np.random.default_rng(seed)
    turn, last = 0, patience
    while turn < min(last, _MOST_TIMES_PATIENCE * patience):
        turn += 1
        found = climbed(turn, [disturbed(rng) for _ in range(_AT_ONCE)], order)
        if found[0] > score + _WORTH_MORE:
            last = turn + patience
        if found[0] > score + BETTER:
            score, order = found
    return order


def polish(search: Search, order: Ints) -> Ints:
    """Reverse single edges, each with whatever must follow, for as long as that gains."""
    score, before = search.move(order), -np.inf
    while score > before + 1:
        before, edges = score, search.edges(order)
        for k, j in np.argwhere(edges & search.constraints.allowed.T).tolist():
            for other in search.turned(order, edges, j, k) if edges[k, j] else ():
                if search.move(other) > score + BETTER:
                    score, order = search.move(other, [k, j]), other
                    edges = search.edges(order)
                    break
    return order
