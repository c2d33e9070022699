"""Orders of the variables, each of which takes its best parents among its predecessors.

Searches stop by their scores, never by a clock, and each climb has its own seed. So neither the
machine's speed nor its cores change a result. Matrices have [k, j] for the edge k → j.
"""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nedag.arrays import Bools, Floats, Ints
from nedag.constraints import Constraints, parents_in
from nedag.search.equivalence import Pattern, arrows_in, colliders
from nedag.search.features import Moments, Sample
from nedag.search.moves import WORDS, Rules, shrink, sweep
from nedag.search.rows import ROWS
from nedag.search.scores import Scores

TEMPERATURE = 1.5
_KEYS = np.random.default_rng(0).integers(-(2**63), 2**63, 1024)
_TIES = 1e-3  # a temperature that only breaks ties
_WORTH_MORE = 0.5  # nats
_CHAINS = 2
_COOLING = np.repeat([8.0, 4.0, 2.0, TEMPERATURE], 4)
_REACH = 10.0  # temperatures: a place beyond such a loss is not looked at
_MOST_ROUNDS = 5
_SAMPLES, _THINNING = 24, 2  # to a chain, and the sweeps from one to the next


@dataclass(frozen=True, eq=False)
class Search:
    """The orders that one table, one set of constraints and one set of prices allow."""

    scores: Scores
    constraints: Constraints
    prices: Floats
    depth: int = ROWS
    partners: Ints | None = None

    @cached_property
    def _arrays(self) -> tuple[Moments, Sample, Rules, Ints]:
        scores, constraints, d = self.scores, self.constraints, self.scores.count
        price = np.ascontiguousarray(np.where(constraints.required, -np.inf, self.prices).T)
        trees = [_key(row.tobytes() + b"%d" % j) for j, row in enumerate(price)]
        rules = Rules(
            np.ascontiguousarray(constraints.allowed.T),
            price,
            np.ascontiguousarray(constraints.before | constraints.before.T),
            np.zeros((d, 0, 2), np.int64) if self.partners is None else self.partners,
            np.array([_KEYS[:d], trees, [_key(b"%d" % self.depth)] * d]),
            self.depth,
        )
        return scores.moments, scores.sample, rules, scores.memo

    def at(self, order: Ints) -> "Ordered":
        """The order's own graph."""
        return self._swept(order, order[:0], np.zeros((0, len(order))), 0.0)

    def sweep(
        self, order: Ints, rng: np.random.Generator, temperature: float, reach: float
    ) -> "Ordered":
        """Each variable in turn takes a place with probability ∝ exp(score / temperature)."""
        d = len(order)
        return self._swept(order, rng.permutation(d), temperature * rng.gumbel(size=(d, d)), reach)

    def climb(self, order: Ints, rng: np.random.Generator, reach: float = np.inf) -> "Ordered":
        """Move one variable at a time to its best place, until that gains next to nothing."""
        last, best = self.at(order), self.sweep(order, rng, _TIES, reach)
        while best.score > last.score + _WORTH_MORE:
            last, best = best, self.sweep(best.order, rng, _TIES, reach)
        return best

    def shrunk(self, target: int, parents: Bools) -> Bools:
        """Without the parents that do not earn their price."""
        parents = parents.copy()
        if parents.any() and self.scores.moments.outputs[target]:
            shrink(*self._arrays, target, parents, np.zeros((2, WORDS), np.int64))
        return parents

    def _swept(self, order: Ints, movers: Ints, noise: Floats, reach: float) -> "Ordered":
        order, parents = order.copy(), np.zeros((len(order), len(order)), dtype=bool)
        score = sweep(*self._arrays, order, movers, noise, float(reach), parents)
        return Ordered(self, order, parents.T, score)


@dataclass(frozen=True, eq=False)
class Ordered:
    """An order, with its graph and its score in nats."""

    search: Search
    order: Ints
    edges: Bools
    score: float

    @cached_property
    def parents(self) -> list[tuple[int, ...]]:
        return parents_in(self.edges)


def climbed(
    search: Search, starts: Sequence[Callable[[], Ints]], seed: int, threads: int
) -> Ordered:
    """The best of the climbs from these starts."""

    def climb(index: int) -> Ordered:
        return search.climb(starts[index](), np.random.default_rng([seed, 0, index]))

    with ThreadPoolExecutor(threads) as pool:
        return _best(pool.map(climb, range(len(starts))))


def annealed(search: Search, order: Ints, seed: int, threads: int, rounds: int) -> Ordered:
    """Climb, then warm the best order and cool it, until so many `rounds` in a row gain nothing."""
    best, idle = search.climb(order, np.random.default_rng([seed, 1])), 0

    def chain(index: int) -> Ordered:
        rng, order = np.random.default_rng([seed, 2, index]), best.order
        for temperature in _COOLING:
            order = search.sweep(order, rng, temperature, _REACH * temperature).order
        return search.climb(order, rng, _REACH * _COOLING[0])

    with ThreadPoolExecutor(threads) as pool:
        for turn in range(_MOST_ROUNDS):
            if idle == rounds:
                break
            found = _best(pool.map(chain, range(turn * _CHAINS, (turn + 1) * _CHAINS)))
            idle = 0 if found.score > best.score + _WORTH_MORE else idle + 1
            best = _best([best, found])
    return best


def sampled(
    start: Ordered, seed: int, threads: int, temperature: float = TEMPERATURE
) -> list[Ordered]:
    """Orders drawn by Gibbs sampling, with probability ∝ exp(score / temperature)."""
    search, reach = start.search, _REACH * temperature

    def chain(index: int) -> list[Ordered]:
        rng, drawn = np.random.default_rng([seed, 3, index]), [start]
        for _ in range(_SAMPLES * _THINNING):
            drawn.append(search.sweep(drawn[-1].order, rng, temperature, reach))
        return drawn[_THINNING::_THINNING]

    with ThreadPoolExecutor(threads) as pool:
        return [one for own in pool.map(chain, range(_CHAINS)) for one in own]


def most_typical(best: Ordered, samples: list[Ordered]) -> Ordered:
    """Of the graphs that score as well by implying the same, one that agrees with the samples."""
    share, arrows = np.mean([one.edges for one in samples], axis=0), arrows_in(best.edges)
    allowed = best.search.constraints.allowed
    pattern = Pattern(
        arrows, [*colliders(arrows), *((k, j) for k, j in arrows if not allowed[j, k])]
    )
    either = [way for line in pattern.lines for way in (line, line[::-1])]
    for k, j in sorted(either, key=lambda arrow: -share[arrow]):
        if (k, j) in pattern.lines or (j, k) in pattern.lines:
            pattern.orient(k, j)
    edges = np.zeros_like(best.edges)
    for arrow in pattern.arrows:
        edges[arrow] = True
    other = best.search.at(best.search.constraints.order(edges, best.order.argsort()))
    return other if other.score > best.score - 2 * _WORTH_MORE else best


def _best(found: Iterable[Ordered]) -> Ordered:
    return max(found, key=lambda one: one.score)


def _key(content: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest(), signed=True)
