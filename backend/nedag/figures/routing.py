"""Lead edges around nodes, wherever those are.

An edge takes the gentlest curve that is clear of every node. Failing that, it takes the shortest
way from corner to corner. Nodes are given as `centres` and half sizes `halves`, both (d, 2).
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

Points = NDArray[np.float64]
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])

_STEP = 4.0
_MOST_STEPS = 2000
_CLEARANCE = 8.0
_CORNER = 15.0
_PORT_GAP = 20.0
_MOST_ROUTED = 1000
# How far each of a curve's two control points is pushed sideways, gentlest first.
_BENDS = [(0.0, 0.0)] + [
    (side * reach * first, side * reach * second)
    for reach in (24, 48, 76, 110, 155, 215, 290)
    for first, second in ((1, 1), (1.5, 0), (0, 1.5))
    for side in (1, -1)
]


def route(centres: Points, halves: Points, edges: Sequence[tuple[int, int]]) -> list[Points]:
    """Each edge as a fine polyline from its source's border to its target's."""
    router = _Router(centres, halves)
    ports = _ports(centres, halves, edges)
    bends = _BENDS if len(edges) <= _MOST_ROUTED else []
    paths: dict[int, Points] = {}
    lengths = np.linalg.norm(ports[:, 1] - ports[:, 0], axis=1)
    for index in np.argsort(lengths, kind="stable").tolist():
        path = router.find(*edges[index], ports[index], bends)
        ends = list(edges[index])
        outside = ~_inside(path, centres[ends], halves[ends]).any(axis=1)
        paths[index] = path[outside] if outside.sum() > 1 else path
    return [paths[index] for index in range(len(edges))]


def _ports(centres: Points, halves: Points, edges: Sequence[tuple[int, int]]) -> Points:
    """(edges, 2 ends, xy). Edges that share a node's top or bottom are spread along it."""
    ports = centres[np.array(edges, dtype=int).reshape(-1, 2)]
    sharing: dict[tuple[int, float], list[tuple[float, int, int]]] = {}
    for index, edge in enumerate(edges):
        for end in (0, 1):
            across, down = centres[edge[1 - end]] - centres[edge[end]]
            if abs(down) > halves[list(edge), 1].sum() + 24:
                side = edge[end], np.sign(down)
                sharing.setdefault(side, []).append((across / abs(down), index, end))
    for (node, sign), members in sharing.items():
        room = halves[node, 0] - 7
        spread = min(room, _PORT_GAP * (len(members) - 1) / 2)
        lean = np.clip(12 * np.mean([slope for slope, *_ in members]), spread - room, room - spread)
        offsets = lean + np.linspace(-spread, spread, len(members))
        for (_, index, end), offset in zip(sorted(members), offsets, strict=True):
            ports[index, end] += offset, sign * halves[node, 1]
    return ports


def _inside(points: Points, centres: Points, halves: Points) -> NDArray[np.bool_]:
    """(points, nodes)"""
    within_x = np.abs(points[:, :1] - centres[:, 0]) < halves[:, 0] - 0.01
    return within_x & (np.abs(points[:, 1:] - centres[:, 1]) < halves[:, 1] - 0.01)


def _bezier(*controls: Points) -> Points:
    length = np.linalg.norm(np.diff(controls, axis=0), axis=1).sum()
    t = np.linspace(0, 1, int(np.clip(length / _STEP, 8, _MOST_STEPS)))[:, None]
    points = list(controls)
    while len(points) > 1:
        points = [a + t * (b - a) for a, b in pairwise(points)]
    return points[0]


class _Router:
    def __init__(self, centres: Points, halves: Points) -> None:
        self._centres, self._halves = centres, halves
        self._inked: set[tuple[int, int]] = set()

    def find(
        self, source: int, target: int, ports: Points, bends: list[tuple[float, float]]
    ) -> Points:
        start, end = ports
        along = end - start
        sideways = np.array([along[1], -along[0]]) / max(float(np.linalg.norm(along)), 1e-9)
        # Between a bottom and a top, leave and arrive steeply, so that arrowheads stand clear.
        level = np.allclose(start, self._centres[source])
        lead = along / 3 if level else along * (0.14, 0.42)
        best, least = None, np.inf
        for rank, (first, second) in enumerate(bends):
            if least <= 0.012 * rank:
                break
            path = _bezier(
                start, start + lead + first * sideways, end - lead + second * sideways, end
            )
            if self._is_clear(path, source, target):
                cells = self._cells(path)
                cost = 0.012 * rank + max(0.0, len(cells & self._inked) / len(cells) - 0.3)
                best, least = min((best, least), (path, cost), key=lambda pair: pair[1])
        if best is None and bends:
            best = self._detour(source, target, ports)
        if best is None:
            best = _bezier(start, end)
        self._inked |= self._cells(best)
        return best

    def _cells(self, path: Points) -> set[tuple[int, int]]:
        return set(map(tuple, (path // 7).astype(int).tolist()))

    def _is_clear(self, path: Points, *ends: int) -> bool:
        near = np.all(
            (self._centres + self._halves + _CLEARANCE > path.min(axis=0))
            & (self._centres - self._halves - _CLEARANCE < path.max(axis=0)),
            axis=1,
        )
        near[list(ends)] = False
        return not _inside(path, self._centres[near], self._halves[near] + _CLEARANCE).any()

    @cached_property
    def _corners(self) -> tuple[Points, nx.Graph]:
        """Points just outside each node's corners, joined where they see each other."""
        reach = CORNERS * (self._halves + _CORNER)[:, None]
        points = (self._centres[:, None] + reach).reshape(-1, 2)
        _, neighbours = KDTree(points).query(points, min(16, len(points)))
        graph = nx.Graph()
        graph.add_nodes_from(range(len(points)))
        for one in range(len(points)):
            own = range(one // 4 * 4, one // 4 * 4 + 4)
            for other in {*neighbours[one].tolist(), *own} - {one, *graph[one]}:
                if self._is_clear(_bezier(points[one], points[other])):
                    graph.add_edge(one, other, weight=np.linalg.norm(points[one] - points[other]))
        return points, graph

    def _detour(self, source: int, target: int, ports: Points) -> Points | None:
        points, graph = self._corners
        starts, ends = (set(range(4 * node, 4 * node + 4)) for node in (source, target))
        lengths, ways = nx.multi_source_dijkstra(graph, starts)
        if not ends & ways.keys():
            return None
        way = ways[min(ends & ways.keys(), key=lengths.__getitem__)]
        for one, other in pairwise(way):
            graph[one][other]["weight"] *= 1.3  # the next edge would rather go another way
        stops = [ports[0], *points[way], ports[1]]
        taut, at = [stops[0]], 0
        while at < len(stops) - 1:
            further = range(len(stops) - 1, at + 1, -1)
            seen = (
                to
                for to in further
                if self._is_clear(_bezier(stops[at], stops[to]), source, target)
            )
            at = next(seen, at + 1)
            taut.append(stops[at])
        return self._rounded(taut, source, target)

    def _rounded(self, stops: list[Points], *ends: int) -> Points:
        pieces, reached = [], stops[0]
        for before, corner, after in zip(stops, stops[1:], stops[2:], strict=False):
            for share in (0.5, 0.3, 0.15, 0.07, 0.0):
                turn = _bezier(
                    corner + share * (before - corner), corner, corner + share * (after - corner)
                )
                if self._is_clear(turn, *ends):
                    break
            pieces += [_bezier(reached, turn[0]), turn]
            reached = turn[-1]
        return np.concatenate([*pieces, _bezier(reached, stops[-1])])
