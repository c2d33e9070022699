"""One graph's answer to a question: what it says to adjust for, and the estimate that gives."""

from dataclasses import dataclass, field
from functools import cached_property

import networkx as nx

from nedag.dataset import Dataset
from nedag.effect_answer import Interval
from nedag.effects.adjustment import Adjustment
from nedag.effects.estimate import Estimate, Inestimable
from nedag.effects.orientations import Orientation, possible_effects
from nedag.effects.question import Asked
from nedag.effects.rows import rows_for
from nedag.knowledge.model import Pair
from nedag.notices import Notice
from nedag.result import Result


@dataclass
class Scenario:
    """The `orientation`'s graph, `without` some edges. `problem` says why there is no estimate."""

    dataset: Dataset
    result: Result
    asked: Asked
    orientation: Orientation
    without: list[Pair]
    notices: list[Notice] = field(default_factory=list)
    problem: str = ""

    @cached_property
    def adjustment(self) -> Adjustment:
        """The adjustment criterion on this graph."""
        edges = [edge for edge in self.orientation.edges if edge not in self.without]
        names, hidden = (node.id for node in self.result.nodes), self.result.graph.knowledge.hidden
        return Adjustment(names, edges, hidden, *self.asked.names)

    @cached_property
    def sets(self) -> tuple[list[str], list[str]] | None:
        """The names that must be adjusted for and those that may, or None if no set is valid."""
        if self.adjustment.graph.has_edge(*self.asked.names[::-1]):
            return None
        doubtful = possible_effects(self.result, self.orientation, self.asked.names)
        return self.adjustment.chosen(self._earlier(), doubtful)

    @property
    def is_ruled_out(self) -> bool:
        """Whether the graph has the outcome cause the exposure, and leaves nothing to estimate."""
        return self.adjustment.is_backwards and self.sets is None

    @cached_property
    def estimate(self) -> Estimate | None:
        """None where the graph or the rows allow none."""
        if self.sets is None:
            self.problem = (
                "No set of measured variables closes every back-door path, given the hidden "
                "causes that you drew."
            )
            return None
        asked, mediators = self.asked, self.adjustment.mediators
        rows, self.notices = rows_for(
            self.dataset, asked.exposure, asked.outcome, asked.level, self.sets, mediators
        )
        try:
            return Estimate(rows, asked.contrast, asked.outcome.variable.transform)
        except Inestimable as error:
            self.problem = str(error)
            return None

    @property
    def effect(self) -> Interval:
        """In the outcome's own units."""
        if self.is_ruled_out:
            return Interval(estimate=0.0, low=0.0, high=0.0)
        return Interval() if self.estimate is None else self.estimate.difference()

    @property
    def adjusted_for(self) -> list[str]:
        """The graph's variables first, and then any context."""
        used = self.estimate.adjusted_for if self.estimate else set()
        return [name for name in self.dataset.names if name in used]

    def _earlier(self) -> set[str]:
        """What the knowledge, or a time course, places before the exposure."""
        knowledge, exposure = self.result.graph.knowledge, self.asked.exposure.variable
        tier, required = knowledge.tier_of(), nx.DiGraph(knowledge.required)
        required.add_node(exposure.name)
        own = tier.get(exposure.name, -1)
        # Inside a closed tier nothing causes anything else, so its other members are safe too.
        last = own if own in knowledge.no_edges_within_tiers else own - 1
        return (
            {name for name, place in tier.items() if place <= last}
            | {variable.name for variable in self.dataset.drawn if variable.lag > exposure.lag}
            | nx.ancestors(required, exposure.name)
        )


def put_down_to_hidden_causes(result: Result, ends: Pair) -> list[Pair]:
    """Learned edges that a hidden cause of their ends would explain, off the causal paths."""
    graph = result.to_networkx()
    on_path = (nx.descendants(graph, ends[0]) | {ends[0]}) & (
        nx.ancestors(graph, ends[1]) | {ends[1]}
    )
    hidden = set(map(frozenset, result.graph.knowledge.hidden))
    return [
        (edge.source, edge.target)
        for edge in result.edges
        if edge.origin == "learned"
        and frozenset((edge.source, edge.target)) in hidden
        and not {edge.source, edge.target} <= on_path
    ]
