"""Lead edges round nodes, which are given as `centres` and half sizes `halves`, both (d, 2)."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import isotonic_regression

from nedag.figures.arrow import distances
from nedag.figures.graphviz import graphviz
from nedag.figures.scene import CORNERS, Points

# Graphviz takes about 0.4 µs × nodes² × edges round fixed nodes: minutes at 500 and 1,000.
_MOST_FOR_GRAPHVIZ = 1e6
_CLEARANCE = 5.0
_MOST_TURNS = 80
_PORT_GAP, _MOST_NUDGE = 15.0, 11.0
_T = np.linspace(0, 1, 13)[:, None]
_CUBIC = np.hstack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3])


def route(centres: Points, halves: Points, edges: Sequence[tuple[int, int]]) -> list[Points]:
    """Each edge as a polyline from its source's border to its target's."""
    small = 0 < len(centres) ** 2 * len(edges) <= _MOST_FOR_GRAPHVIZ
    found = _splines(centres, halves, edges) if small else {}
    return [
        found[edge] if edge in found else _by_corners(centres, halves, *edge, 1.0 + 3 * (at % 4))
        for at, edge in enumerate(edges)
    ]


def _splines(
    centres: Points, halves: Points, edges: Sequence[tuple[int, int]]
) -> dict[tuple[int, int], Points]:
    boxes = enumerate(np.hstack([centres, halves / 36]))
    statements = [
        'graph [splines=true, esep="+12", sep="+12", notranslate=true]; edge [dir=none]',
        *(f'{at} [pos="{x:f},{y:f}", width={w:f}, height={h:f}]' for at, (x, y, w, h) in boxes),
        *(f"{source} -> {target}" for source, target in edges),
    ]
    found = {}
    for edge in graphviz("nop", statements)["edges"]:
        controls = np.array([point.split(",") for point in edge.get("pos", "").split()], float)
        if pieces := [_CUBIC @ controls[at : at + 4] for at in range(0, len(controls) - 1, 3)]:
            found[edge["tail"], edge["head"]] = np.concatenate(pieces)
    _fan_out(found, centres, halves)
    return found


def _fan_out(paths: dict[tuple[int, int], Points], centres: Points, halves: Points) -> None:
    """Graphviz aims every edge at a node's centre. Part those that meet on one of its sides."""
    sides: dict[tuple[int, int, bool], list[Points]] = {}
    for edge, path in paths.items():
        for node, outwards in zip(edge, (path, path[::-1]), strict=True):
            offset = (outwards[0] - centres[node]) / halves[node]
            along = int(np.abs(offset).argmin())
            sides.setdefault((node, along, offset[1 - along] > 0), []).append(outwards)
    for (node, along, _), ends in sides.items():
        ends.sort(key=lambda end: end[0, along] + 0.05 * end[len(end) // 2, along])
        now, spacing = np.array([end[0, along] for end in ends]), _PORT_GAP * np.arange(len(ends))
        reach = centres[node, along] + np.array([-1, 1]) * halves[node, along]
        parted = np.clip(isotonic_regression(now - spacing).x + spacing, *reach)
        for end, nudge in zip(ends, np.clip(parted - now, -_MOST_NUDGE, _MOST_NUDGE), strict=True):
            covered = distances(end)
            end[:, along] += nudge * (1 - covered / max(covered[-1], 1e-9))


def _by_corners(centres: Points, halves: Points, source: int, target: int, berth: float) -> Points:
    """Head for the target, turning at a corner of each node in the way, `berth` clear of it."""
    reach = halves + _CLEARANCE
    reach[[source, target]] = -1
    way, ahead = [centres[source]], [centres[target]]
    for _ in range(_MOST_TURNS):
        here, step = way[-1], ahead[-1] - way[-1] + 1e-9
        middle, spread = (centres - here) / step, reach / np.abs(step)
        enters, leaves = (middle - spread).max(axis=1), (middle + spread).min(axis=1)
        hit = np.flatnonzero((enters < leaves) & (enters > 0) & (enters < 1))
        if hit.size:
            node = hit[enters[hit].argmin()]
            corners = centres[node] + CORNERS * (reach[node] + berth)
            side = (corners - here) @ (step[1], -step[0])
            pair = corners[[side.argmin(), side.argmax()]]
            lengths = np.hypot(*(pair - here).T) + np.hypot(*(pair - ahead[-1]).T)
            ahead.append(pair[lengths.argmin()])
        else:
            way.append(ahead.pop())
            if not ahead:
                break
    path = np.array(way + ahead[::-1])
    for end, near, node in ((0, 1, source), (-1, -2, target)):
        step = path[near] - centres[node]
        path[end] += step / max(1.0, (np.abs(step) / halves[node]).max())
    return path
