"""The score of an order: each variable takes its best parents among its predecessors."""

from copy import copy
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from nedag.arrays import Floats
from nedag.learn.constraints import Constraints
from nedag.learn.families import Families, mask, members
from nedag.learn.sample import Sample

GUESS_THRESHOLD = 1.5
_TIE = 1e-3  # settles exact ties by the variables' names, not by rounding errors


def threshold(variables: int) -> float:
    """The nats that an edge must gain."""
    return float(np.log(variables) + 2)


def thresholds(constraints: Constraints) -> Floats:
    full = threshold(len(constraints.possible))
    return np.where(constraints.required, 0.0, np.where(constraints.initial, GUESS_THRESHOLD, full))


@dataclass(frozen=True)
class Choice:
    parents: int
    score: float


@dataclass(frozen=True)
class Model:
    """What scores a family; `joint` lets parents act together."""

    families: Families
    sample: Sample
    joint: bool = False

    def with_joint(self) -> "Model":
        return replace(self, joint=True)


class Scorer:
    def __init__(self, model: Model, constraints: Constraints) -> None:
        self.model, self.constraints, self.before = model, constraints, constraints.before
        self._thresholds = thresholds(constraints)
        self._least = threshold(len(self._thresholds))
        self._allowed, self._required, self._guessed = (
            [mask(np.flatnonzero(column)) for column in matrix.T]
            for matrix in (constraints.allowed, constraints.required, constraints.initial)
        )
        self._shrunk = cache(self._shrink)

    def insisting(self, source: int, target: int) -> "Scorer":
        """The same scores, over the graphs that hold this edge."""
        other = copy(self)
        other.before, other._required = self.before.copy(), self._required.copy()
        other.before[source, target] = True
        other._required[target] |= 1 << source
        return other

    def choose(self, target: int, predecessors: int) -> Choice:
        """Grow, then shrink."""
        among = predecessors & self._allowed[target]
        fixed = self._required[target] & among
        start = fixed | self._guessed[target] & among
        grown = self.model.families.grow(target, start, among, self._least)
        return self._shrunk(target, grown, fixed)

    def choices(self, order: list[int]) -> list[Choice]:
        found, predecessors = {}, 0
        for target in order:
            found[target] = self.choose(target, predecessors)
            predecessors |= 1 << target
        return [found[target] for target in range(len(order))]

    def total(self, order: list[int]) -> float:
        return sum(choice.score for choice in self.choices(order))

    def parents(self, order: list[int]) -> list[tuple[int, ...]]:
        return [members(choice.parents) for choice in self.choices(order)]

    def _shrink(self, target: int, parents: int, fixed: int) -> Choice:
        families, sample, joint = self.model.families, self.model.sample, self.model.joint
        sources, fit = members(parents), families.fit(target, parents)
        prices = self._thresholds[list(sources), target]
        free = [(place, k) for place, k in enumerate(sources) if not fixed >> k & 1]
        margins = [(fit.gains[place] - prices[place], k) for place, k in free]
        if margins and min(margins)[0] < 0:
            return self._shrunk(target, parents & ~(1 << min(margins)[1]), fixed)
        credit = sample.credit(target, parents, joint)
        if credit.joint > 0 and free:
            margins = []
            for place, k in free:
                rest = parents & ~(1 << k)
                alone = (fit.score - families.fit(target, rest).score) / sample.scale
                if alone > prices[place] or sample.scale == 1:
                    together = credit.joint - sample.credit(target, rest, joint).joint
                    margins.append((alone + together - prices[place], k))
            if margins and min(margins)[0] < 0:
                return self._shrunk(target, parents & ~(1 << min(margins)[1]), fixed)
        score = fit.score + sample.scale * (credit.joint + credit.shape) - prices.sum()
        return Choice(parents, score + _TIE * sum(k < target for k in sources))
