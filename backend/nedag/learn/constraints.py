"""Knowledge as matrices. In each, entry [k, j] is about the edge k → j."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import networkx as nx
import numpy as np

from nedag.arrays import Bools
from nedag.knowledge import Knowledge
from nedag.learn.prepare import Data

Parents = Sequence[tuple[int, ...]]  # a graph, as each variable's parents


@dataclass(frozen=True)
class Constraints:
    """`possible` is what the data's kinds permit, and `allowed` what the knowledge leaves of it."""

    possible: Bools
    required: Bools
    initial: Bools
    forbidden: Bools
    earlier_tier: Bools
    closed_tier: Bools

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
        possible = np.outer(data.usable, data.can_have_parents) & ~np.eye(len(index), dtype=bool)
        return cls(
            possible=possible,
            required=matrix(knowledge.required) & possible,
            initial=matrix(knowledge.initial),
            forbidden=matrix(knowledge.forbidden),
            earlier_tier=tier[:, None] < tier,
            closed_tier=(tier[:, None] == tier) & np.isin(tier, knowledge.no_edges_within_tiers),
        )

    def lifted(self) -> "Constraints":
        """The same data with no knowledge."""
        none = np.zeros_like(self.possible)
        return Constraints(self.possible, none, none, none, none, none)

    @cached_property
    def before(self) -> Bools:
        """[k, j] is True where k must precede j in every order."""
        return closure(self.required | self.earlier_tier)

    @cached_property
    def allowed(self) -> Bools:
        return self.possible & ~(self.forbidden | self.closed_tier | self.before.T)

    def order(self, edges: Bools, priority: Sequence[float]) -> list[int]:
        """An order that fits the knowledge and the acyclic `edges`; low priorities go first."""
        graph = nx.from_numpy_array(edges | self.before, create_using=nx.DiGraph)
        return list(nx.lexicographical_topological_sort(graph, key=priority.__getitem__))

    def verify(self, parents: Parents) -> None:
        edges = adjacency(parents)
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
    for middle in range(len(reach)):
        reach[reach[:, middle]] |= reach[middle]
    return reach
