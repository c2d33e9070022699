"""One table's scores, with the memory that all searches on it share."""

from functools import cached_property

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.model.data import Data
from nedag.search import curves
from nedag.search.arrays import Moments, Sample
from nedag.search.family import judge
from nedag.search.features import as_lines, summarise
from nedag.search.memo import empty_memo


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

    @property
    def nbytes(self) -> int:
        """The most memory that it takes."""
        return sum(array.nbytes for array in (*self.moments, *self.sample, self.memo))

    def gains(self, target: int, parents: tuple[int, ...], least: float = -np.inf) -> Floats:
        """What each other variable would add to these parents; −∞ if clearly below `least`."""
        if not self.moments.outputs[target]:
            return np.full(self.count, -np.inf)
        return curves.prospects(self.moments, target, indices(parents), np.full(self.count, least))

    def evidence(self, target: int, parents: tuple[int, ...]) -> Floats:
        """What each parent adds to the others."""
        gains = np.zeros(len(parents))
        if self.moments.outputs[target]:
            curves.fit(self.moments, target, indices(parents), gains)
        return gains

    def additive(self, target: int, parents: tuple[int, ...]) -> float:
        """What the family gains with Gaussian noise."""
        gained, paid = curves.fit(self.moments, target, indices(parents), np.zeros(len(parents)))[
            :2
        ]
        return gained - paid

    def whole(self, target: int, parents: tuple[int, ...], joint: bool) -> float:
        """What the family gains, by the likelihood that suits the target, with no noise credit."""
        if not self.moments.outputs[target]:
            return 0.0
        scratch, prices = np.zeros(len(parents)), np.full(len(parents), np.inf)
        return judge(self.moments, self.sample, target, indices(parents), prices, joint, scratch)[0]

    def interact(self, target: int, parents: tuple[int, ...], least: float = 1e-6) -> bool:
        """Whether these parents act together, by `least` nats on the sample."""
        scale = max(self.moments.rows[target] / self.sample.features.shape[1], 1.0)
        gain = self.whole(target, parents, True) - self.whole(target, parents, False)
        return len(parents) > 1 and gain > least * scale

    def fitted(self, target: int, parents: tuple[int, ...]) -> tuple[Ints, Floats]:
        """The features that the additive fit uses, and their weights, (outputs, features)."""
        found = curves.fit(self.moments, target, indices(parents), np.zeros(len(parents)))
        return found[2], curves.solve(found[3], found[4], len(found[2]))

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
