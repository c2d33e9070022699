"""The paths, mediators and colliders of a question, as the drawing and the places have them."""

from collections.abc import Collection, Hashable, Iterator, Sequence
from itertools import islice, pairwise

import networkx as nx

from nedag.effect_answer import Diagram, Route
from nedag.effects.adjustment import Adjustment
from nedag.knowledge.model import Pair

_MOST_PATHS = 12
_MOST_CHECKED = 60


def diagram(adjustment: Adjustment, used: Collection[str], hidden: Collection[Pair]) -> Diagram:
    """`used` is the set that was adjusted for."""
    graph, start, end = adjustment.graph, adjustment.exposure, adjustment.outcome
    causal = graph.subgraph({start, end, *adjustment.mediators}).copy()
    back_doors = list(islice(_back_doors(adjustment), _MOST_PATHS))
    steps = (step for path in back_doors for step in pairwise(path))
    arrows = dict.fromkeys(step if graph.has_edge(*step) else step[::-1] for step in steps)
    place = {name: at for at, name in enumerate(adjustment.names)}
    return Diagram(
        causal_paths=[_route(p, graph) for p in islice(_shortest(causal, start, end), _MOST_PATHS)],
        backdoor_paths=[_route(path, graph) for path in back_doors],
        causal_edges=sorted(causal.edges, key=lambda edge: (place[edge[0]], place[edge[1]])),
        backdoor_edges=[(a, b) for a, b in arrows if isinstance(a, str) and isinstance(b, str)],
        mediators=adjustment.in_order(adjustment.mediators),
        colliders=_colliders(adjustment, used),
        hidden=[pair for pair in hidden if start in pair or end in pair],
    )


def _shortest(graph: nx.DiGraph, start: Hashable, end: Hashable) -> Iterator[list]:
    if start in graph and end in graph and nx.has_path(graph, start, end):
        ordered = nx.DiGraph(sorted(graph.edges, key=str))  # so that ties always fall alike
        yield from nx.shortest_simple_paths(ordered, start, end)


def _back_doors(adjustment: Adjustment) -> Iterator[list[Hashable]]:
    """An open path climbs against the arrows to a common cause, and then descends with them."""
    graph, start, end = adjustment.graph, adjustment.exposure, adjustment.outcome
    above, below = nx.ancestors(graph, start), nx.ancestors(graph, end) - {start} | {end}
    climb = nx.DiGraph()
    for cause, effect in graph.edges:
        if effect in above or effect == start:
            climb.add_edge(("up", effect), ("down" if cause == end else "up", cause))
        if cause in below and effect in below:
            climb.add_edges_from(((way, cause), ("down", effect)) for way in ("up", "down"))
    for path in islice(_shortest(climb, ("up", start), ("down", end)), 3 * _MOST_PATHS):
        nodes = [node for _, node in path]
        if len(set(nodes)) == len(nodes):
            yield nodes


def _route(path: Sequence[Hashable], graph: nx.DiGraph) -> Route:
    nodes = [node if isinstance(node, str) else None for node in path]
    text = str(path[0])
    for step, name in zip(pairwise(path), nodes[1:], strict=True):
        text += f" {'→' if graph.has_edge(*step) else '←'} {name or '(unmeasured)'}"
    return Route(nodes=nodes, text=text)


def _colliders(adjustment: Adjustment, used: Collection[str]) -> list[str]:
    """Common effects off the causal paths that would spoil the smallest set."""
    graph, sets = adjustment.graph, adjustment.minimal_sets
    on_path = {adjustment.exposure, adjustment.outcome, *adjustment.mediators}
    meetings = [
        n for n in adjustment.names if graph.in_degree(n) > 1 and n not in {*on_path, *used}
    ]
    below = nx.descendants(graph, adjustment.outcome)
    below.update(*(nx.descendants(graph, name) for name in adjustment.mediators))
    others = [name for name in meetings if name not in below and sets][:_MOST_CHECKED]
    opening = {name for name in others if not adjustment.is_valid([*sets[0], name])}
    return [name for name in meetings if name in below or name in opening]
