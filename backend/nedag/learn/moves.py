"""Move one variable within an order."""

import numpy as np

from nedag.arrays import Floats
from nedag.learn.families import mask
from nedag.learn.scorer import Scorer


def scores_by_place(scorer: Scorer, order: list[int], moved: int) -> Floats:
    """The change in score with `moved` at each place; −∞ where the knowledge rules a place out."""
    before, here, bit = scorer.before, order.index(moved), 1 << moved
    choose, start = scorer.choose, mask(order[:here])
    change = np.full(len(order), -np.inf)
    change[here], own = 0.0, choose(moved, start).score
    for places in (range(here - 1, -1, -1), range(here + 1, len(order))):
        predecessors, others = start, 0.0
        for place in places:
            passed = order[place]
            if before[passed, moved] or before[moved, passed]:
                break
            shared = predecessors & ~(1 << passed)
            with_moved = choose(passed, shared | bit).score - choose(passed, shared).score
            others += with_moved if place < here else -with_moved
            predecessors ^= 1 << passed
            change[place] = others + choose(moved, predecessors).score - own
    return change


def placed(order: list[int], moved: int, place: int) -> list[int]:
    rest = [variable for variable in order if variable != moved]
    return [*rest[:place], moved, *rest[place:]]
