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
_LENIENCE = 1.5  # growing works on estimates, so it leaves close calls to shrinking
_MOST_GUESSES = 14  # beyond that, only the most promising ones start a family
_PARTNERS_TRIED = 2
_TIE = 1e-3  # settles exact ties by the variables' names, not by rounding errors


def threshold(variables: int) -> float:
    """The nats that an edge must gain."""
    return float(np.log(variables) + 2)


def thresholds(constraints: Constraints) -> Floats:
    full = threshold(len(constraints.possible))
    return np.where(constraints.required, 0.0, np.where(constraints.initial, GUESS_THRESHOLD, full))


@dataclass(frozen=True)
class Choice:
    """`gaussian` is the score without the noise's shape, which only ever ranks orders."""

    parents: int
    score: float
    gaussian: float
    partners: tuple[tuple[float, int], ...]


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
        self._least = threshold(len(self._thresholds)) - _LENIENCE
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
        """Grow, shrink, then try the partners that the residuals hint at."""
        among = predecessors & self._allowed[target]
        fixed = self._required[target] & among
        families, guessed = self.model.families, self._guessed[target] & among
        if guessed.bit_count() > _MOST_GUESSES:
            likely = [k for k, _ in families.prospects(target, fixed) if guessed >> k & 1]
            guessed = mask(likely[:_MOST_GUESSES])
        grown = families.grow(target, fixed | guessed, among, self._least)
        best = self._shrunk(target, grown, fixed)
        while partners := [p for _, p in best.partners if p & among == p][:_PARTNERS_TRIED]:
            tries = (self._shrunk(target, best.parents | p, fixed) for p in partners)
            better = next((c for c in tries if c.gaussian > best.gaussian), None)
            if better is None:
                break
            best = better
        return best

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
        best = self._prune(target, parents, fixed)
        sparse = self.model.families.sparsest(target, parents)
        if sparse is None or fixed >> sparse & 1:
            return best
        # On the few rows that have this parent, better ones may look too weak.
        without = self._shrunk(target, parents & ~(1 << sparse), fixed)
        return max(best, without, key=lambda choice: choice.gaussian)

    def _prune(self, target: int, parents: int, fixed: int) -> Choice:
        families, sample = self.model.families, self.model.sample
        sources, fit = members(parents), families.fit(target, parents)
        prices = self._thresholds[list(sources), target]
        free = [place for place, k in enumerate(sources) if not fixed >> k & 1]
        margins = fit.gains - prices
        if self.model.joint and sample.joint_gain(target, parents) > 0:
            margins = self._joint_gains(target, parents, prices) - prices
        if free and margins[weakest := min(free, key=margins.__getitem__)] < 0:
            return self._shrunk(target, parents & ~(1 << sources[weakest]), fixed)
        credit = sample.credit(target, parents, self.model.joint)
        gaussian = fit.score + sample.scale * (credit.joint + credit.partial) - prices.sum()
        score = gaussian + sample.scale * credit.shape + _TIE * sum(k < target for k in sources)
        return Choice(parents, score, gaussian, credit.partners)

    def _joint_gains(self, target: int, parents: int, prices: Floats) -> Floats:
        """Each parent's gain beside the joint block, which only the sample can tell.

        A parent too weak to show on the sample keeps its additive gain over all rows.
        """
        families, sample = self.model.families, self.model.sample
        rests = [parents & ~(1 << k) for k in members(parents)]
        additive, joint = families.fit(target, parents).gains, sample.joint_gain(target, parents)
        together = np.array([joint - sample.joint_gain(target, rest) for rest in rests])
        on_sample = additive / sample.scale
        return np.where((on_sample < prices) & (prices < additive), additive, on_sample + together)
