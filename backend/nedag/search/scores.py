"""One table's scores, the memo that its searches share, and its signs of interaction."""

from functools import cached_property

import numpy as np

from nedag.arrays import Bools, Floats, Ints
from nedag.constraints import closure
from nedag.model.data import Data
from nedag.search import gram
from nedag.search.features import Moments, Sample, Singles, as_lines, summarise
from nedag.search.moves import empty_memo
from nedag.search.rows import FEWEST_ROWS, JOINT, ROWS, score_family

_MOST_PARTNERS = 3  # to a variable
_STRONG_HINT = 20.0  # nats
_MOST_FOR_PAIRS = 120  # variables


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


def partners_in(scores: Scores, edges: Bools) -> Ints | None:
    """Variables that may matter only together with another, by score tests on a graph's residuals.

    They are for `Search`. There are None if the graph shows no sign of joint effects.
    """
    moments, found, signs = scores.moments, np.full((scores.count, _MOST_PARTNERS, 2), -1), False
    features, lines = scores.sample.features, moments.nested & (np.diff(moments.start) > 0)
    if features.shape[1] < FEWEST_ROWS:
        return None
    x = np.zeros((scores.count, features.shape[1]), np.float32)
    x[lines] = np.tanh(features[moments.start[:-1][lines]] / 2)
    x -= x.mean(axis=1, keepdims=True)
    later = closure(edges)  # a variable's residuals always go with its effects
    for j in np.flatnonzero(moments.outputs == 1).tolist():
        parents = tuple(np.flatnonzero(edges[:, j]).tolist())
        known = features[scores.fitted(j, parents)[0]]
        hints = _hints(scores.residuals(j, parents)[0].astype(np.float32), x, known, [j, *parents])
        for place, (nats, a, b) in enumerate(hints[:_MOST_PARTNERS]):
            found[j, place] = a, b
            signs |= nats > _STRONG_HINT and not (later[j, a] or later[j, b])
        if len(parents) > 1 and not signs:
            gain = scores.family(j, parents, JOINT)[0] - scores.family(j, parents, ROWS)[0]
            signs = gain > (np.log(scores.count) + 2) * max(moments.rows[j] / x.shape[1], 1.0)
    return found if signs else None


def _hints(
    residuals: Singles, x: Singles, known: Singles, family: list[int]
) -> list[tuple[float, int, int]]:
    """(promised nats, one variable twice or else two), best first.

    x       (d, rows)  every variable, bounded
    known   (any, rows)  features of the parents
    family  the target, then its parents
    """
    own = x[family[1:]]
    # Only what the parents do not already say about a variable is news.
    inner = known @ known.T + np.eye(len(known), dtype=x.dtype)
    news = x - np.linalg.solve(inner, known @ x.T).T @ known
    news[family] = 0
    weights = np.vstack([own, own**2 - (own**2).mean(axis=1, keepdims=True)])
    products, least = news * residuals, np.log(len(x)) + 1
    spread = residuals.var() * news**2 @ weights.T**2
    alone = (0.5 * (products @ weights.T) ** 2 / (spread + 1e-9) - 1).clip(0).sum(axis=1)
    found = [(float(alone[k]), k, k) for k in np.flatnonzero(alone > least).tolist()]
    if len(x) <= _MOST_FOR_PAIRS:
        pairs = np.triu(0.5 * (products @ news.T) ** 2 / (products**2 @ news.T**2 + 1e-9), 1)
        found += [
            (float(pairs[a, b]), a, b) for a, b in np.argwhere(pairs > 2 * least + 5).tolist()
        ]
    return sorted(found, reverse=True)
