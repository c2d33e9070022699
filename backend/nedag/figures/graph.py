"""The figure of a learned graph."""

from collections.abc import Iterator

import numpy as np

from nedag.figures import style
from nedag.figures.arrow import arrow, path_length, point_along
from nedag.figures.labels import FONT_SIZE, LINE_HEIGHT, node_size, text_width, wrapped
from nedag.figures.layout import Positions
from nedag.figures.legend import free_nodes, legend
from nedag.figures.placing import placed
from nedag.figures.routing import Points, route
from nedag.figures.scene import Anchor, Box, Dots, Mark, Scene, Text
from nedag.result import Edge, Node, Result

_MARGIN = 18.0
_LEGEND_ROOM = 680.0
_BAND_PADDING = 13.0
_OUTLINE = np.array([(x, y) for x in (-1, 1) for y in (-1, -0.5, 0, 0.5, 1)])


def graph_scene(result: Result, positions: Positions | None = None) -> Scene:
    names = [node.id for node in result.nodes]
    index = {name: at for at, name in enumerate(names)}
    halves = np.array([node_size(name) for name in names]) / 2
    where = placed(result, positions)
    centres = _apart(np.array([where[name] for name in names]), halves)
    edges = sorted(result.edges, key=lambda edge: -edge.strength)  # thin lines lie on top
    paths = route(centres, halves, [(index[edge.source], index[edge.target]) for edge in edges])

    extent = np.concatenate([centres - halves, centres + halves, *paths])
    (left, top), (right, bottom) = extent.min(axis=0) - 16, extent.max(axis=0) + 16
    bands = _tier_bands(result, centres[:, 1], halves[:, 1])
    left -= max((text_width(line, 12) + 16 for lines, *_ in bands for line in lines), default=0)

    room = max(right - left, _LEGEND_ROOM)
    spare = max(0.0, legend(result, left, 0, room)[1] - right) / 2  # centres a narrow graph
    left, right = left - spare, right + spare
    marks: list[Mark] = []
    for lines, upper, lower in bands:
        marks.append(Box(left, upper, right - left, lower - upper, style.BAND, radius=8))
        marks += _lines_at(left + 12, (upper + lower) / 2, lines, 12, "start", style.MUTED)
    marks += _edges(edges, paths)
    marks += _stabilities(edges, paths, centres[:, None] + halves[:, None] * _OUTLINE)
    free = free_nodes(result)
    for node, centre, half in zip(result.nodes, centres, halves, strict=True):
        marks += _node(node, centre, half, node.id in free)
    key, _, bottom = legend(result, left, bottom + 14, room)

    title = f"Causal graph of {len(names)} variables with {len(edges)} edges"
    size = right - left + 2 * _MARGIN, bottom - top + 2 * _MARGIN
    return Scene(title, left - _MARGIN, top - _MARGIN, *size, marks + key)


def _apart(centres: Points, halves: Points) -> Points:
    """Stretch the positions where they leave no room for whole names and for arrows."""
    distance = np.abs(centres[:, None] - centres) + 1e-9
    needed = ((halves[:, None] + halves + 26) / distance).min(axis=2)
    reachable = needed[needed <= 3]
    return centres * max(1.0, reachable.max(initial=0))


def _tier_bands(result: Result, y: Points, reach: Points) -> list[tuple[list[str], float, float]]:
    """Label, top and bottom of each tier, provided that the positions keep the tiers apart."""
    knowledge, bands = result.graph.knowledge, []
    tier_of = knowledge.tier_of()
    tiered = np.array([node.id in tier_of for node in result.nodes])
    for at, tier in enumerate(knowledge.tiers):
        members = np.array([node.id in tier for node in result.nodes])
        if members.any():
            upper = (y - reach)[members].min() - _BAND_PADDING
            lower = (y + reach)[members].max() + _BAND_PADDING
            if ((y + reach > upper) & (y - reach < lower) & tiered & ~members).any():
                return []
            name = "".join(knowledge.tier_names[at : at + 1]).strip() or f"Tier {at + 1}"
            bands.append((wrapped(name)[:3], upper, lower))
    return bands


def _edges(edges: list[Edge], paths: list[Points]) -> list[Mark]:
    lines, on_top = [], []
    for edge, path in zip(edges, paths, strict=True):
        width = style.line_width(edge.strength, edges[0].strength)
        title = (
            f"{edge.source} → {edge.target}: strength {edge.strength:.3g}, {edge.shape}, "
            f"evidence {edge.evidence:.1f} nats, {style.ORIGINS[edge.origin].lower()}, "
            f"direction {style.DIRECTIONS[edge.direction].lower()}"
        )
        line, ends = arrow(
            path, style.COLOURS[edge.shape], width, edge.direction, edge.origin, title
        )
        lines.append(line)
        on_top += ends
    return [*lines, *on_top]


def _stabilities(edges: list[Edge], paths: list[Points], outlines: Points) -> Iterator[Mark]:
    """Each share stands on its edge, near the middle, where the other marks are furthest away."""
    if all(edge.stability is None for edge in edges):
        return
    shares = np.array([0.5, 0.42, 0.58, 0.34, 0.66, 0.26])
    drawn = [*(path[::3] for path in paths), *outlines]
    ink = np.concatenate(drawn)
    owner = np.repeat(np.arange(len(drawn)), [len(points) for points in drawn])
    for at, (edge, path) in enumerate(zip(edges, paths, strict=True)):
        if edge.stability is None:
            continue
        spots = point_along(path, shares * (path_length(path) - 10))
        near = (owner != at) & (np.abs(ink - spots[0]).max(axis=1) < np.ptp(spots) + 40)
        gaps = np.linalg.norm((ink[near] - spots[:, None]) / (1.8, 1), axis=2).min(
            axis=1, initial=16
        )
        x, y = spots[gaps.argmax()]
        label = f"{edge.stability:.0%}"
        width = text_width(label, 10) + 3
        yield Box(x - width / 2, y - 7, width, 14, style.WHITE, style.COLOURS[edge.shape], 7)
        yield Text(x, y + 3.5, label, 10, "middle")


def _node(node: Node, centre: Points, half: Points, free: bool) -> Iterator[Mark]:
    (left, top), (width, height) = centre - half, 2 * half
    yield Box(left, top, width, height, style.WHITE, style.INK, 7, dashed=free)
    yield from _lines_at(centre[0], centre[1], wrapped(node.id), FONT_SIZE, "middle", style.INK)
    if node.warnings:
        yield Dots([left + width, top + height / 2], style.WARNING, 14)
        yield Text(left + width, top + height / 2 + 4, "!", 11, "middle", style.WHITE)


def _lines_at(
    x: float, y: float, lines: list[str], size: float, anchor: Anchor, colour: str
) -> list[Mark]:
    """Lines of text whose middle is at `y`."""
    first = y + 0.35 * size - LINE_HEIGHT * (len(lines) - 1) / 2
    return [
        Text(x, first + LINE_HEIGHT * at, line, size, anchor, colour)
        for at, line in enumerate(lines)
    ]
