"""What to adjust for: the adjustment criterion on one DAG, by NetworkX's d-separation."""

from collections.abc import Collection, Hashable, Iterable
from functools import cached_property

import networkx as nx

from nedag.knowledge.model import Pair

_MOST_SETS = 10
_MOST_SEARCHES = 60


class Adjustment:
    """`graph` is the DAG with one more node for each `hidden` pair: the pair itself."""

    def __init__(
        self,
        names: Iterable[str],
        edges: Iterable[Pair],
        hidden: Iterable[Pair],
        exposure: str,
        outcome: str,
    ) -> None:
        self.names = list(names)
        self.exposure, self.outcome = exposure, outcome
        self.graph = nx.DiGraph()
        self.graph.add_nodes_from(self.names)
        self.graph.add_edges_from(edges)
        self.graph.add_edges_from((pair, end) for pair in hidden for end in pair)
        self.affected: set[str] = nx.descendants(self.graph, exposure)
        self.mediators: set[str] = self.affected & nx.ancestors(self.graph, outcome)
        self.is_backwards: bool = nx.has_path(self.graph, outcome, exposure)
        self.allowed = set(self.names) - self.affected - {exposure, outcome}
        self.back_door = self.graph.copy()
        self.back_door.remove_edges_from((exposure, step) for step in {*self.mediators, outcome})

    def is_valid(self, names: Collection[str]) -> bool:
        """Whether adjusting for these closes every path but the causal ones."""
        return nx.is_d_separator(self.back_door, self.exposure, self.outcome, set(names))

    def minimal_within(self, names: Collection[str]) -> list[str] | None:
        """A valid set among these with no name to spare, or None if there is none."""
        found = nx.find_minimal_d_separator(
            self.back_door, self.exposure, self.outcome, restricted=set(names)
        )
        return None if found is None else self.in_order(found)

    @cached_property
    def minimal_sets(self) -> tuple[list[list[str]], bool]:
        """The minimal sets, smallest first, and whether those are all.

        Any other minimal set lacks a member of one found, so the search bars each in turn.
        """
        found: list[list[str]] = []
        waiting, tried = [frozenset[str]()], set()
        searches = 0
        while waiting and len(found) < _MOST_SETS and searches < _MOST_SEARCHES:
            if (barred := waiting.pop(0)) in tried:
                continue
            tried.add(barred)
            names = next((known for known in found if barred.isdisjoint(known)), None)
            if names is None:
                searches += 1
                if (names := self.minimal_within(self.allowed - barred)) is None:
                    continue
                found.append(names)
            # One that is joined to both ends is in every set.
            waiting += [barred | {name} for name in names if not self._joins_both(name)]
        return sorted(found, key=len), not waiting

    def chosen(self, earlier: set[str], doubtful: set[str]) -> tuple[list[str], list[str]] | None:
        """A valid set, and the further variables that are safe to add. None if no set is valid.

        Weak common causes are pruned from a graph, so whatever is known to be `earlier` than the
        exposure is added, and so are the causes of either end, unless they are `doubtful`: they
        may be its effects.
        """
        allowed = self.allowed - nx.descendants(self.graph, self.outcome)
        causes = nx.ancestors(self.graph, self.exposure) | nx.ancestors(self.graph, self.outcome)
        further = allowed & (earlier | (causes - doubtful))
        parents = self.in_order(self.graph.predecessors(self.exposure))
        if len(self.graph) == len(self.names):
            return parents, self.in_order(further - set(parents))

        options = (further | set(parents), self.allowed)
        sets = (self.minimal_within(option) for option in options)
        needed = next((names for names in sets if names is not None), None)
        if needed is None:
            return None
        added: list[str] = []
        for name in self.in_order((further | set(parents)) - set(needed)):
            if self.is_valid([*needed, name]) and self.is_valid([*needed, *added, name]):
                added.append(name)
        return needed, added

    def in_order(self, nodes: Iterable[Hashable]) -> list[str]:
        """The measured ones among these, as the table has them."""
        wanted = set(nodes)
        return [name for name in self.names if name in wanted]

    def _joins_both(self, name: str) -> bool:
        near = set(nx.all_neighbors(self.back_door, name))
        return {self.exposure, self.outcome} <= near
