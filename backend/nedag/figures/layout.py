"""Place a graph in layers, causes above effects, in Sugiyama's manner.

An edge that spans several layers gets a waypoint in each, which keeps a corridor open for it.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import pairwise

import networkx as nx
import numpy as np
from scipy.optimize import isotonic_regression

from nedag.figures.labels import node_size
from nedag.knowledge.model import Pair

Positions = Mapping[str, Sequence[float]]
_Rows = list[list[Hashable]]

_NODE_GAP = 44.0
_ROW_GAP = 60.0
_MOST_WAYPOINTS = 3000
_SWEEPS = 12


def layered_positions(
    names: Sequence[str], edges: Iterable[Pair], tiers: Sequence[Sequence[str]] = ()
) -> dict[str, tuple[float, float]]:
    """Node centres in pixels, y downwards, with each tier wholly above the next.

    Edges may form cycles or run against the tiers: those point upwards.
    """
    known = set(names)
    links = [(a, b) for a, b in edges if a != b and a in known and b in known]
    tier = {name: index for index, group in enumerate(tiers) for name in group if name in known}
    placed = {name for link in links for name in link} | tier.keys()
    layer = _layers([name for name in names if name in placed], links, tier)
    rows, graph = _with_waypoints(layer, links)
    rows = _untangled(rows, graph)

    spare: list[Hashable] = [name for name in names if name not in placed]
    across = max(4, round(1.3 * len(names) ** 0.5))
    rows += [spare[start : start + across] for start in range(0, len(spare), across)]
    graph.add_nodes_from(spare)

    size = {name: node_size(name) for name in names}
    x = _spread(rows, graph, {name: width + _NODE_GAP for name, (width, _) in size.items()})
    left, right = min(x.values(), default=0.0), max(x.values(), default=0.0)
    gap = max(_ROW_GAP, min((right - left) / 24, 3 * _ROW_GAP))  # flat edges are hard to follow
    y: dict[str, float] = {}
    top = 0.0
    for row in rows:
        members = [name for name in row if isinstance(name, str)]
        height = max(size[name][1] for name in members)
        y |= dict.fromkeys(members, top + height / 2)
        top += height + gap
    return {name: (round(x[name] - left, 1), round(y[name], 1)) for name in names}


def _layers(names: list[str], links: list[Pair], tier: dict[str, int]) -> dict[str, int]:
    """Longest-path layers. A marker node between two tiers holds them apart."""
    order = nx.DiGraph()
    order.add_nodes_from(names)
    rank = {index: place for place, index in enumerate(sorted(set(tier.values())))}
    for name, index in tier.items():
        order.add_edge(rank[index], name, span=0)
        order.add_edge(name, rank[index] + 1, span=1)
    tangled = not nx.is_directed_acyclic_graph(nx.compose(order, nx.DiGraph(links)))
    for source, target in links:
        if not (tangled and nx.has_path(order, target, source)):
            order.add_edge(source, target, span=1)

    nodes = list(nx.topological_sort(order))
    layer: dict[Hashable, int] = {}
    for node in nodes:
        above = order.pred[node].items()
        layer[node] = max((layer[other] + edge["span"] for other, edge in above), default=0)
    pull = nx.DiGraph(links)
    for node in reversed(nodes):  # a node with more children than parents sinks towards them
        if node in pull and order.succ[node] and pull.out_degree(node) > pull.in_degree(node):
            layer[node] = min(layer[n] - edge["span"] for n, edge in order.succ[node].items())
    used = {value: place for place, value in enumerate(sorted({layer[name] for name in names}))}
    return {name: used[layer[name]] for name in names}


def _with_waypoints(layer: dict[str, int], links: list[Pair]) -> tuple[_Rows, nx.DiGraph]:
    rows: _Rows = [[] for _ in set(layer.values())]
    for name, index in layer.items():
        rows[index].append(name)
    graph = nx.DiGraph()
    graph.add_nodes_from(layer)
    roomy = sum(abs(layer[a] - layer[b]) - 1 for a, b in links) <= _MOST_WAYPOINTS
    downward = ((a, b) if layer[a] < layer[b] else (b, a) for a, b in links if layer[a] != layer[b])
    for upper, lower in dict.fromkeys(downward):
        between = range(layer[upper] + 1, layer[lower]) if roomy else ()
        waypoints = [(upper, lower, index) for index in between]
        for waypoint in waypoints:
            rows[waypoint[2]].append(waypoint)
        nx.add_path(graph, [upper, *waypoints, lower])
    return rows, graph


def _untangled(rows: _Rows, graph: nx.DiGraph) -> _Rows:
    """Sort each row by where its neighbours are, down and up, and keep the best outcome."""
    place = {node: (at + 0.5) / len(row) for row in rows for at, node in enumerate(row)}

    def crossings() -> int:
        total = 0
        for row in rows:
            ends = np.array([(place[a], place[b]) for a, b in graph.out_edges(row)]).reshape(-1, 2)
            ends = ends[:: len(ends) // 500 + 1]
            total += int(np.sum((ends[:, :1] < ends[:, 0]) & (ends[:, 1:] > ends[:, 1])))
        return total

    fewest, best = crossings(), dict(place)
    for sweep in range(2 * _SWEEPS):
        sweeping, neighbours = (rows[::-1], graph.succ) if sweep % 2 else (rows, graph.pred)
        for row in sweeping:
            wanted = {node: _mean(place, neighbours[node], place[node]) for node in row}
            row.sort(key=wanted.__getitem__)
            place |= {node: (at + 0.5) / len(row) for at, node in enumerate(row)}
        if (count := crossings()) < fewest:
            fewest, best = count, dict(place)
    return [sorted(row, key=best.__getitem__) for row in rows]


def _spread(rows: _Rows, graph: nx.DiGraph, room: dict[str, float]) -> dict[Hashable, float]:
    """Move nodes under their neighbours, keeping each row's order and spacing."""
    x: dict[Hashable, float] = {}
    packed = []
    corridor = float(np.clip(300 / max(map(len, rows), default=1), 12, 44))
    for row in rows:
        widths = [room[node] if isinstance(node, str) else corridor for node in row]
        offsets = np.cumsum([0.0, *((a + b) / 2 for a, b in pairwise(widths))])
        packed.append((row, offsets - offsets[-1] / 2))
        x.update(zip(row, packed[-1][1].tolist(), strict=True))
    neighbours = {node: list(nx.all_neighbors(graph, node)) for node in graph}
    for _ in range(_SWEEPS):
        for row, offsets in packed + packed[::-1]:
            wanted = np.array([_mean(x, neighbours[node], x[node]) for node in row])
            weights = [len(neighbours[node]) + 0.01 for node in row]
            shift = isotonic_regression(wanted - offsets, weights=weights).x
            x.update(zip(row, (shift + offsets).tolist(), strict=True))
    return x


def _mean(values: dict[Hashable, float], keys: Iterable[Hashable], default: float) -> float:
    chosen = [values[key] for key in keys]
    return sum(chosen) / len(chosen) if chosen else default
