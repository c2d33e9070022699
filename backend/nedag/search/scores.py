"""One table's scores, with the memory that all searches on it share."""

from functools import cached_property

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.model.data import Data
from nedag.search import gram
from nedag.search.features import Moments, Sample, as_lines, summarise
from nedag.search.moves import empty_memo
from nedag.search.rows import JOINT, ROWS, score_family


def indices(variables: object) -> Ints:
    """Variables' numbers as the one array type that the kernels are compiled for."""
    return np.array(variables, dtype=np.int64)


class Scores:
    """Gains are in nats, after the cost of the weights and before an edge's price."""

    def __init__(self, moments: Moments, sample: Sample) -> None:
        self.moments, self.sample, self.count = moments, sample, len(moments.gram_of)
        self.memo = empty_memo(int(np.clip(2 * np.log2(self.count) + 8, 12, 22)))

    @classmethod
    def of(cls, data: Data, values: Floats, flexible: bool = True, seed: int = 0) -> "Scores":
        """`values` are the data's, with any gaps filled."""
        return cls(*summarise(data, values, flexible, seed))

    def as_lines(self) -> "Scores":
        """The scores of straight lines with Gaussian noise."""
        return Scores(*as_lines(self.moments, self.sample))

    def gains(self, target: int, parents: tuple[int, ...], least: float = -np.inf) -> Floats:
        """What each other variable would add to these parents; −∞ if clearly below `least`."""
        if not self.moments.outputs[target]:
            return np.full(self.count, -np.inf)
        return gram.prospects(self.moments, target, indices(parents), np.full(self.count, least))

    def evidence(self, target: int, parents: tuple[int, ...]) -> Floats:
        """What each parent adds to the others."""
        gains = np.zeros(len(parents))
        if self.moments.outputs[target]:
            gram.fit(self.moments, target, indices(parents), gains)
        return gains

    def family(self, target: int, parents: tuple[int, ...], depth: int) -> tuple[float, float]:
        """What the family gains by the likelihood that suits the target, and its noise credit."""
        if not self.moments.outputs[target]:
            return 0.0, 0.0
        gains, prices = np.zeros(len(parents)), np.full(len(parents), -np.inf)
        score, correction, credit = score_family(
            self.moments, self.sample, target, indices(parents), prices, depth, gains
        )
        return score + correction, credit

    def interact(self, target: int, parents: tuple[int, ...], least: float = 1e-6) -> bool:
        """Whether these parents act together, by `least` nats on the sample."""
        scale = max(self.moments.rows[target] / self.sample.features.shape[1], 1.0)
        gain = self.family(target, parents, JOINT)[0] - self.family(target, parents, ROWS)[0]
        return len(parents) > 1 and gain > least * scale

    def fitted(self, target: int, parents: tuple[int, ...]) -> tuple[Ints, Floats]:
        """The features that the additive fit uses, and their weights, (outputs, features)."""
        found = gram.fit(self.moments, target, indices(parents), np.zeros(len(parents)))
        return found[2], gram.solve(found[3], found[4], len(found[2]))

    def residuals(self, target: int, parents: tuple[int, ...]) -> Floats:
        """On the sample, (outputs, rows); 0 where an experiment set the target."""
        (columns, weights), first = self.fitted(target, parents), self.moments.start[target]
        features = self.sample.features
        own = self.sample.own[target, : features.shape[1]]
        left = features[first : first + len(weights)] - weights @ features[columns]
        return (left - (left @ own)[:, None] / max(own.sum(), 1)) * own

    @cached_property
    def alone(self) -> Floats:
        """What each pair gains with no other parent, the better way round."""
        gains = np.array([self.gains(j, (), 0.0) for j in range(self.count)]).clip(0)
        return np.maximum(gains, gains.T)
