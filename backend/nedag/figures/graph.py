"""The figure of a learned graph."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nedag import look
from nedag.figures.arrow import arrow, distances, hidden_cause, point_along
from nedag.figures.layout import SCREEN, Positions, placed
from nedag.figures.legend import free_nodes, legend
from nedag.figures.routing import route
from nedag.figures.scene import Element, Line, Points, Scene, Text, rounded_box
from nedag.look import palette
from nedag.result import Edge, Node, Result

# A journal's one and two columns, 85 and 180 mm, and the height of its page, in pixels.
COLUMN_WIDTHS = {1: 85 / 25.4 * 96, 2: 180 / 25.4 * 96}
_PAGE_HEIGHT = 750.0
_SMALLEST_SCALE = 0.64
_MARGIN = 8.0
_SPOTS = np.array([0.5, 0.42, 0.58, 0.34, 0.66, 0.26])


def graph_scene(
    result: Result, positions: Positions | None = None, width: float | None = None
) -> Scene:
    """With a `width`, the scene is laid out to be legible when it is scaled to that."""
    index = {node.id: at for at, node in enumerate(result.nodes)}
    halves = np.array([look.box_size(look.wrapped(node.title)) for node in result.nodes]) / 2
    margins = 50 + 70 * any(result.graph.knowledge.tiers)
    room = (width / _SMALLEST_SCALE - margins, _PAGE_HEIGHT / _SMALLEST_SCALE) if width else SCREEN
    where = placed(result, positions, room)
    centres = _apart(np.array([where[name] for name in index]), halves)
    edges = sorted(result.edges, key=lambda edge: -edge.strength)  # thin lines lie on top
    hidden = [pair for pair in result.graph.knowledge.hidden if set(pair) <= set(index)]
    pairs = [(edge.source, edge.target) for edge in edges]
    # Beside an edge between the same two, a hidden cause takes the way back.
    pairs += [(b, a) if (a, b) in pairs else (a, b) for a, b in hidden]
    paths = route(centres, halves, [(index[a], index[b]) for a, b in pairs])

    extent = np.concatenate([centres - halves, centres + halves, *paths])
    (left, top), (right, bottom) = extent.min(axis=0) - 14, extent.max(axis=0) + 14
    bands = _tier_bands(result, centres[:, 1], halves[:, 1])
    # The names of tiers stand to the left of every edge.
    left -= max((look.text_width(line, 12) + 6 for name, *_ in bands for line in name), default=0)
    least = min(1.4 * width, 760) if width else 700
    spare = max(0.0, legend(result, left, 0, max(right - left, least))[1] - right) / 2
    spare = max(spare, ((width or 0) - right + left) / 2)
    left, right = left - spare, right + spare  # a narrow graph stands in the middle

    elements: list[Element] = [part for band in bands for part in _band(*band, left, right)]
    elements += _edges(result, edges, paths[: len(edges)])
    elements += [line for path in paths[len(edges) :] for line in hidden_cause(path)]
    free = free_nodes(result)
    for node, centre, half in zip(result.nodes, centres, halves, strict=True):
        elements += _node(node, centre, half, node.id in free)
    key, _, bottom = legend(result, left, bottom + 10, right - left + 1)

    title = f"Causal graph of {len(index)} variables with {len(edges)} edges"
    size = right - left + 2 * _MARGIN, bottom - top + 2 * _MARGIN
    return Scene(title, left - _MARGIN, top - _MARGIN, *size, elements + key)


def _apart(centres: Points, halves: Points) -> Points:
    """Stretch the positions where they leave no room for whole names and for arrows."""
    distance = np.abs(centres[:, None] - centres) + 1e-9
    needed = ((halves[:, None] + halves + 26) / distance).min(axis=2)
    return centres * max(1.0, needed[needed <= 3].max(initial=0))


def _tier_bands(result: Result, y: Points, reach: Points) -> list[tuple[list[str], float, float]]:
    """Each tier's name, top and bottom, provided that no other variable would lie in its band."""
    knowledge, bands = result.graph.knowledge, []
    for at, tier in enumerate(knowledge.tiers):
        members = np.isin([node.id for node in result.nodes], tier)
        if members.any():
            upper, lower = (y - reach)[members].min() - 12, (y + reach)[members].max() + 12
            if ((y + reach > upper) & (y - reach < lower) & ~members).any():
                return []
            name = look.cut_to(look.tier_name(knowledge.tier_names, at), 44)
            bands.append((look.wrapped(name), upper, lower))
    return bands


def _band(name: list[str], top: float, bottom: float, left: float, right: float) -> list[Element]:
    corners = np.array([(left, top), (right, bottom)])
    outline = rounded_box(corners.mean(axis=0), np.ptp(corners, axis=0) / 2, 8)
    first = (top + bottom) / 2 + 4 - 7 * (len(name) - 1)
    return [
        Line(outline, palette.BACKGROUND, fill=palette.BACKGROUND),
        *(
            Text(left + 8, first + 14 * i, line, colour=palette.MUTED)
            for i, line in enumerate(name)
        ),
    ]


def _edges(result: Result, edges: list[Edge], paths: list[Points]) -> list[Element]:
    """All lines, then all heads, then the notes, each where other edges are furthest away."""
    scale = look.WidthScale(edge.strength for edge in edges)
    draws = result.graph.stability.draws if result.graph.stability else 0
    spots = np.array([point_along(path, _SPOTS * (distances(path)[-1] - 12)) for path in paths])
    titles = look.Titles({node.id: node.title for node in result.nodes})
    lines: list[Element] = []
    heads: list[Element] = []
    notes: list[Element] = []
    for at, (edge, path) in enumerate(zip(edges, paths, strict=True)):
        colour, standing = look.COLOURS[edge.shape], look.standing(edge.direction, edge.leaning)
        title = (
            f"{titles.arrow(edge.source, edge.target)}: strength {look.number(edge.strength)}, "
            f"{edge.shape}, evidence {look.nats(edge.evidence)}. {look.ORIGINS[edge.origin]}. "
            f"Direction: {look.DIRECTIONS[standing].lower()}"
        )
        line, *ends = arrow(path, colour, scale.width(edge.strength), standing, edge.origin, title)
        lines.append(replace(line, opacity=look.opacity(edge.link_chance)))
        heads += ends
        if note := look.edge_note(edge.shape, standing, edge.stability, draws, len(edges)):
            others = np.delete(spots, at, axis=0).reshape(-1, 2)
            gaps = np.abs(others - spots[at, :, None]).max(axis=2).min(axis=1, initial=20)
            x, y = spots[at, gaps.argmax()]
            pill = rounded_box((x, y), (max(7, look.text_width(note, 11) / 2 + 1), 7), 7)
            notes += [
                Line(pill, colour, fill=palette.SURFACE),
                Text(x, y + 3.7, note, 11, "center"),
            ]
    return lines + heads + notes


def _node(node: Node, centre: Points, half: Points, free: bool) -> Iterator[Element]:
    """A failed check shows as a heavier outline too, which survives print in grey."""
    outline, dashes = rounded_box(centre, half, 7), (4, 3) if free else None
    if node.warnings:
        yield Line(outline, palette.AMBER, 2.6, dashes, palette.WARNING_SOFT)
    else:
        yield Line(outline, palette.INK, 1, dashes, palette.SURFACE)
    lines = look.wrapped(node.title)
    first = centre[1] + 0.35 * look.FONT_SIZE - look.LINE_HEIGHT * (len(lines) - 1) / 2
    for at, line in enumerate(lines):
        yield Text(centre[0], first + look.LINE_HEIGHT * at, line, look.FONT_SIZE, "center")
