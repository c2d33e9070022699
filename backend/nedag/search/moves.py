"""Move variables to their best places in an order."""

import numpy as np

from nedag.arrays import Bools, Ints
from nedag.compiled import kernel
from nedag.search.arrays import Moments, Rules, Sample
from nedag.search.memo import WORDS
from nedag.search.trees import UNIT, choose

_BETTER = int(1e-3 * UNIT)


@kernel
def move(
    moments: Moments,
    sample: Sample,
    rules: Rules,
    memo: Ints,
    order: Ints,
    movers: Ints,
    parents: Bools,
) -> float:
    """Put each mover in turn where it scores best, and give the order's score in nats.

    `parents` gets the order's graph as [target, source], unless it has no rows.
    """
    d = len(order)
    earlier, scores = np.zeros(d, np.bool_), np.zeros(d, np.int64)
    chosen, answers = np.zeros((2, d), np.bool_), np.zeros((2, WORDS), np.int64)
    stale, total = True, 0
    for turn in range(len(movers) + 1):
        if stale or turn == len(movers):
            total, stale = 0, False
            for k in range(d):
                earlier[k] = False
            for j in order:
                scores[j] = choose(moments, sample, rules, memo, j, earlier, chosen, answers)
                total, earlier[j] = total + scores[j], True
                for k in range(d if len(parents) and turn == len(movers) else 0):
                    parents[j, k] = chosen[0, k]
        if turn == len(movers):
            break
        moved, here = movers[turn], 0
        while order[here] != moved:
            here += 1
        best, goal = _BETTER, here
        for step in (-1, 1):
            for place in range(d):
                earlier[order[place]] = place < here
            others, place = 0, here + step
            # Each step changes two families: the mover's, and that of the variable it passes.
            while 0 <= place < d and not rules.bound[moved, order[place]]:
                passed = order[place]
                earlier[passed], earlier[moved] = False, step < 0
                others += choose(moments, sample, rules, memo, passed, earlier, chosen, answers)
                others -= scores[passed]
                earlier[passed], earlier[moved] = step > 0, False
                own = choose(moments, sample, rules, memo, moved, earlier, chosen, answers)
                if others + own - scores[moved] > best:
                    best, goal = others + own - scores[moved] + _BETTER, place
                place += step
        step = 1 if goal > here else -1
        for place in range(here, goal, step):
            order[place] = order[place + step]
        order[goal], stale = moved, goal != here
    return total / UNIT
