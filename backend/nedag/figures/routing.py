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
_LANDING = 24.0
_PORT_GAP = 20.0
_BEND_COST = 0.012
_MOST_ROUTED = 1000
_MOST_REFINED = 100
# How far each of a curve's two control points is pushed sideways, gentlest first.
_BENDS = [(0.0, 0.0)] + [
    (side * reach * first, side * reach * second)
    for reach in (24, 48, 76, 110, 155, 215, 290)
    for first, second in ((1, 1), (1.5, 0), (0, 1.5))
    for side in (1, -1)
]


def route(centres: Points, halves: Points, edges: Sequence[tuple[int, int]]) -> list[Points]:
    """Each edge as a fine polyline from its source's border to its target's."""
    ends = centres[np.array(edges, dtype=int).reshape(-1, 2)]
    ports = _ports(centres, halves, edges, ends[:, ::-1])
    if len(edges) > _MOST_ROUTED:
        return [_bezier(*pair) for pair in ports]
    paths = _Router(centres, halves).find_all(edges, ports)
    if 0 < len(edges) <= _MOST_REFINED:  # again, with the ports in the order in which edges leave
        aims = np.array([(path[:16][-1], path[-16:][0]) for path in paths]) - ports + ends
        paths = _Router(centres, halves).find_all(edges, _ports(centres, halves, edges, aims))
    return paths


def _axis(centres: Points, halves: Points, edge: tuple[int, int]) -> int:
    """1 if the edge joins a bottom and a top, 0 if it joins two sides."""
    gaps = np.abs(centres[edge[1]] - centres[edge[0]]) - halves[list(edge)].sum(axis=0)
    return int(gaps[1] > min(24, gaps[0]))


def _ports(
    centres: Points, halves: Points, edges: Sequence[tuple[int, int]], aims: Points
) -> Points:
    """(edges, 2 ends, xy). Edges that share a side spread along it, by where they aim."""
    ports = centres[np.array(edges, dtype=int).reshape(-1, 2)]
    sharing: dict[tuple[int, int, float], list[tuple[float, int, int]]] = {}
    for index, edge in enumerate(edges):
        axis = _axis(centres, halves, edge)
        for end in (0, 1):
            sign = np.sign(centres[edge[1 - end], axis] - centres[edge[end], axis])
            way = aims[index, end] - centres[edge[end]]
            slope = way[1 - axis] / max(abs(way[axis]), 1.0)
            sharing.setdefault((edge[end], axis, sign), []).append((slope, index, end))
    for (node, axis, sign), members in sharing.items():
        room = halves[node, 1 - axis] - 7
        spread = min(room, _PORT_GAP * (len(members) - 1) / 2)
        lean = np.clip(12 * np.mean([slope for slope, *_ in members]), spread - room, room - spread)
        offsets = lean + np.linspace(-spread, spread, len(members))
        for (_, index, end), offset in zip(sorted(members), offsets, strict=True):
            ports[index, end, axis] += sign * halves[node, axis]
            ports[index, end, 1 - axis] += offset
    return ports


def _bezier(*controls: Points) -> Points:
    length = np.linalg.norm(np.diff(controls, axis=0), axis=1).sum()
    t = np.linspace(0, 1, int(np.clip(length / _STEP, 8, _MOST_STEPS)))[:, None]
    points = list(controls)
    while len(points) > 1:
        points = [a + t * (b - a) for a, b in pairwise(points)]
    return points[0]


def _cells(path: Points) -> set[tuple[int, int]]:
    return set(map(tuple, (path // 7).astype(int).tolist()))


class _Router:
    def __init__(self, centres: Points, halves: Points) -> None:
        self._centres, self._halves = centres, halves
        self._inked: set[tuple[int, int]] = set()

    def find_all(self, edges: Sequence[tuple[int, int]], ports: Points) -> list[Points]:
        """Short edges go first, since long ones have more ways to give way."""
        paths = {}
        lengths = np.linalg.norm(ports[:, 1] - ports[:, 0], axis=1)
        for at in np.argsort(lengths, kind="stable").tolist():
            curve = self._curve(edges[at], ports[at])
            paths[at] = self._detour(edges[at], ports[at]) if curve is None else curve
            self._inked |= _cells(paths[at])
        return [paths[at] for at in range(len(edges))]

    def _curve(self, edge: tuple[int, int], ports: Points) -> Points | None:
        """The clear curve that bends least and does not lie on top of another edge."""
        start, end = ports
        along = end - start
        sideways = np.array([along[1], -along[0]]) / max(float(np.linalg.norm(along)), 1e-9)
        # Leave and arrive steeply, so that arrowheads stand clear of the node.
        axis = _axis(self._centres, self._halves, edge)
        lead = along * 0.42
        lead[1 - axis] = np.clip(0.12 * along[1 - axis], -abs(lead[axis]), abs(lead[axis]))
        best, least = None, np.inf
        for rank, (first, second) in enumerate(_BENDS):
            if least <= _BEND_COST * rank:
                break
            path = _bezier(
                start, start + lead + first * sideways, end - lead + second * sideways, end
            )
            if self._is_clear(path, *edge):
                cells = _cells(path)
                cost = _BEND_COST * rank + max(0.0, len(cells & self._inked) / len(cells) - 0.3)
                landing = np.abs(end - path[-4])
                cost += 0.1 * (landing[axis] < 0.5 * landing[1 - axis])
                if cost < least:
                    best, least = path, cost
        return best

    def _is_clear(self, path: Points, *ends: int) -> bool:
        """A path may touch the nodes at its `ends`, and must keep its distance from the others."""
        reach = self._halves + _CLEARANCE
        reach[list(ends)] -= _CLEARANCE + 0.1
        low, high = self._centres - reach, self._centres + reach
        near = np.all((high > path.min(axis=0)) & (low < path.max(axis=0)), axis=1)
        x, y = path[:, :1], path[:, 1:]
        (left, top), (right, bottom) = low[near].T, high[near].T
        return not np.any((x > left) & (x < right) & (y > top) & (y < bottom))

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

    def _detour(self, edge: tuple[int, int], ports: Points) -> Points:
        """Straight, if nodes are packed so tightly that there is no way through."""
        points, graph = self._corners
        starts, ends = (
            {
                at
                for at in range(4 * node, 4 * node + 4)
                if self._is_clear(_bezier(port, points[at]), *edge)
            }
            for node, port in zip(edge, ports, strict=True)
        )
        if not starts:
            return _bezier(*ports)
        lengths, ways = nx.multi_source_dijkstra(graph, starts)
        if not ends & ways.keys():
            return _bezier(*ports)
        way = ways[min(ends & ways.keys(), key=lengths.__getitem__)]
        for one, other in pairwise(way):
            graph[one][other]["weight"] *= 1.3  # the next edge would rather go another way
        axis = _axis(self._centres, self._halves, edge)
        landing = ports[1].copy()  # straight out from the port, so that the arrowhead stands clear
        landing[axis] += _LANDING * np.sign(ports[1] - self._centres[edge[1]])[axis]
        stops = [ports[0], *points[way], landing]
        taut, at = [stops[0]], 0
        while at < len(stops) - 1:
            further = range(len(stops) - 1, at + 1, -1)
            seen = (to for to in further if self._is_clear(_bezier(stops[at], stops[to]), *edge))
            at = next(seen, at + 1)
            taut.append(stops[at])
        return self._rounded([*taut, ports[1]], *edge)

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
