"""What to adjust for: the adjustment criterion on one DAG, by NetworkX's d-separation."""

from collections.abc import Collection, Hashable, Iterable
from functools import cached_property

import networkx as nx

_MOST_SETS = 10
_MOST_SEARCHES = 60


class Adjustment:
    """The nodes of `graph` that are text are measured. The rows were chosen by the `selected` ones.

    No set holds a name that is `barred`.
    """

    def __init__(
        self,
        graph: nx.DiGraph,
        exposure: str,
        outcome: str,
        selected: Collection[Hashable] = (),
        barred: Collection[str] = (),
    ) -> None:
        self.graph, self.exposure, self.outcome = graph, exposure, outcome
        self.names = [node for node in graph if isinstance(node, str)]
        self.selected = set(selected)
        affected = nx.descendants(graph, exposure)
        self.mediators: set[str] = affected & nx.ancestors(graph, outcome)
        self.allowed = set(self.names) - affected - {exposure, outcome, *barred}
        self.back_door = graph.copy()
        self.back_door.remove_edges_from((exposure, step) for step in {*self.mediators, outcome})
        # Selecting on an effect of the outcome or of a mediator cannot be undone.
        self.selects_on_effect = any(
            not nx.ancestors(graph, node).isdisjoint({*self.mediators, outcome})
            for node in self.selected
        )

    def is_valid(self, names: Collection[str], source: str | None = None) -> bool:
        """Whether these close every path to the outcome but those along the exposure's effect.

        The paths start at the exposure, or at `source`, which is then an instrument given them.
        """
        return not self.selects_on_effect and nx.is_d_separator(
            self.back_door, source or self.exposure, self.outcome, {*names, *self.selected}
        )

    def minimal_within(self, names: Collection[str], source: str | None = None) -> list[str] | None:
        """A valid set among these with no name to spare, or None if there is none."""
        if self.selects_on_effect:
            return None
        found = nx.find_minimal_d_separator(
            self.back_door,
            source or self.exposure,
            self.outcome,
            included=self.selected,
            restricted={*names, *self.selected},
        )
        return None if found is None else self.in_order(found)

    def widened(
        self, names: Collection[str], more: Iterable[str], source: str | None = None
    ) -> list[str]:
        """A valid set, with each of `more` that keeps it valid."""
        wider, more = set(names), self.in_order(more)
        if self.is_valid({*wider, *more}, source):
            return self.in_order({*wider, *more})
        for name in more:
            if not self.graph.degree(name) or self.is_valid({*wider, name}, source):
                wider.add(name)
        return self.in_order(wider)

    @cached_property
    def minimal_sets(self) -> list[list[str]]:
        """Up to ten, smallest first.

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
        return sorted(found, key=len)

    def in_order(self, nodes: Iterable[Hashable]) -> list[str]:
        """The measured ones among these, as the table has them."""
        wanted = set(nodes)
        return [name for name in self.names if name in wanted]

    def _joins_both(self, name: str) -> bool:
        near = set(nx.all_neighbors(self.back_door, name))
        return {self.exposure, self.outcome} <= near
