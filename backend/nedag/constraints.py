"""Knowledge as matrices. In each, entry [k, j] is about the edge k → j."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nedag.arrays import Bools, Floats, Ints
from nedag.knowledge import Knowledge
from nedag.model.data import Data

Parents = Sequence[tuple[int, ...]]  # a graph, as each variable's parents


@dataclass(frozen=True)
class Constraints:
    """`possible` is what the data's kinds permit, and `allowed` what the knowledge leaves of it.

    `confidence` is the probability of each guessed edge, and 0 elsewhere. `computed` are the edges
    from a column's inputs, which are required with or without knowledge.
    """

    possible: Bools
    required: Bools
    confidence: Floats
    forbidden: Bools
    earlier_tier: Bools
    closed_tier: Bools
    computed: Bools

    @classmethod
    def of(cls, knowledge: Knowledge, data: Data) -> "Constraints":
        index = {name: j for j, name in enumerate(data.names)}

        def matrix(pairs: Iterable[tuple[str, str]]) -> Bools:
            marked = np.zeros((len(index), len(index)), dtype=bool)
            for source, target in pairs:
                marked[index[source], index[target]] = True
            return marked

        tier_of = knowledge.tier_of()
        tier = np.array([tier_of.get(name, np.nan) for name in data.names])
        sources = data.usable & ~data.context
        possible = np.outer(sources, data.can_have_parents) & ~np.eye(len(index), dtype=bool)
        possible &= data.steady[:, None] | ~data.steady
        possible[[bool(variable.event) for variable in data.variables]] = False
        required = matrix(knowledge.required) & np.outer(sources, data.varies_freely)
        forbidden, earlier_tier = matrix(knowledge.forbidden), tier[:, None] < tier
        forbidden[:, np.isin(data.names, knowledge.uncaused())] = True
        computed = matrix((k, v.name) for v in data.variables for k in v.inputs) & possible
        possible &= ~computed.any(axis=0) | computed
        # Knowledge that says otherwise has the last word.
        computed &= ~forbidden & ~closure(required | earlier_tier | computed).T
        confidence = np.zeros(possible.shape)
        for (source, target), probability in knowledge.guesses().items():
            confidence[index[source], index[target]] = probability
        return cls(
            possible=possible,
            required=required | computed,
            confidence=confidence,
            forbidden=forbidden,
            earlier_tier=earlier_tier,
            closed_tier=(tier[:, None] == tier) & np.isin(tier, knowledge.no_edges_within_tiers),
            computed=computed,
        )

    def lifted(self) -> "Constraints":
        """The same data with no knowledge."""
        none = np.zeros_like(self.possible)
        return Constraints(
            self.possible, self.computed, np.zeros(none.shape), none, none, none, self.computed
        )

    def holding(self, stands: Callable[[int, int], bool]) -> "Constraints":
        """With the reverse forbidden of each directed guess that `stands`, the surest first.

        A guess is not held if it would close a cycle, or is thought less likely than not.
        """
        held, reach = (
            np.zeros_like(self.possible),
            self.before | np.eye(len(self.before), dtype=bool),
        )
        directed = (self.confidence >= 0.5) & ~self.initial.T & self.allowed
        for k, j in np.argwhere(directed)[np.argsort(-self.confidence[directed], kind="stable")]:
            if not reach[j, k] and stands(k, j):
                held[k, j] = True
                reach[reach[:, k]] |= reach[j]
        return replace(self, forbidden=self.forbidden | held.T)

    @property
    def is_empty(self) -> bool:
        """Whether there is no knowledge."""
        said = self.initial | self.forbidden | self.earlier_tier | self.closed_tier
        return not (said | (self.required != self.computed)).any()

    @property
    def initial(self) -> Bools:
        """The guesses."""
        return self.confidence > 0

    @cached_property
    def before(self) -> Bools:
        """[k, j] is True where k must precede j in every order."""
        return closure(self.required | self.earlier_tier)

    @cached_property
    def allowed(self) -> Bools:
        return self.possible & ~(self.forbidden | self.closed_tier | self.before.T) | self.required

    def order(self, edges: Bools, priority: Sequence[float] | Ints | Floats) -> Ints:
        """An order that fits the knowledge, and `edges` where it can; low priorities go first."""
        d = len(edges)
        holds = d * (edges + d * self.before)
        waiting, order = holds.sum(axis=0) + np.argsort(np.argsort(priority)), np.empty(d, np.int64)
        for place in range(d):
            order[place] = j = waiting.argmin()
            waiting -= holds[j]
            waiting[j] = 2**62
        return order

    def verify(self, edges: Bools) -> None:
        broken = (edges & ~self.allowed).any() or (self.required & ~edges).any()
        if broken or closure(edges | self.before).diagonal().any():
            raise RuntimeError("The learned graph breaks the knowledge. This is a fault in NEDAG.")


def adjacency(parents: Parents) -> Bools:
    edges = np.zeros((len(parents), len(parents)), dtype=bool)
    for target, sources in enumerate(parents):
        edges[list(sources), target] = True
    return edges


def parents_in(edges: Bools) -> list[tuple[int, ...]]:
    return [tuple(np.flatnonzero(column).tolist()) for column in edges.T]


def closure(edges: Bools) -> Bools:
    """[k, j] is True where a directed path leads from k to j."""
    reach = edges.copy()
    for middle in np.flatnonzero(edges.any(axis=0) & edges.any(axis=1)):
        reach[reach[:, middle]] |= reach[middle]
    return reach
