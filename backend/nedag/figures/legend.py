"""The key under a graph. It explains only the marks that the graph uses."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nedag import look
from nedag.figures.arrow import arrow, hidden_cause
from nedag.figures.scene import Element, Line, Text
from nedag.look.palette import INK, MUTED
from nedag.result import Result

_ROW, _SIZE, _GAP = 19.0, 12.0, 22.0
_SAMPLE = np.array([(0.0, 0.0), (46.0, 0.0)])
_INDENT = 53.0


def legend(
    result: Result, left: float, top: float, room: float
) -> tuple[list[Element], float, float]:
    """Its elements, right side and bottom. Groups stand side by side while there is `room`."""
    elements: list[Element] = []
    x, y, right, bottom = left, top, left, top
    for heading, samples in _groups(result).items():
        labelled = (_INDENT + look.text_width(label, _SIZE) for label in samples)
        width = max(look.text_width(heading, _SIZE), *labelled)
        if x > left and x + width > left + room:
            x, y = left, bottom + 8
        elements.append(Text(x, y + _SIZE, heading, _SIZE, colour=MUTED))
        for row, (label, lines) in enumerate(samples.items(), 1):
            middle = y + row * _ROW + 8
            elements += [replace(line, points=np.add(line.points, (x, middle))) for line in lines]
            elements.append(Text(x + _INDENT, middle + 4, label, _SIZE))
        right, bottom = max(right, x + width), max(bottom, y + (len(samples) + 1) * _ROW)
        x += width + _GAP
    for line in textwrap.wrap(" ".join(_remarks(result)), int(room / 6.6)):
        bottom += 17
        elements.append(Text(left, bottom, line, _SIZE, colour=MUTED))
        right = max(right, left + look.text_width(line, _SIZE))
    return elements, right, bottom


def free_nodes(result: Result) -> set[str]:
    """Those in no tier, where there are tiers."""
    tier_of = result.graph.knowledge.tier_of()
    return {node.id for node in result.nodes if tier_of and node.id not in tier_of}


def _groups(result: Result) -> dict[str, dict[str, list[Line]]]:
    scale = look.WidthScale(edge.strength for edge in result.edges)
    used = {
        value
        for edge in result.edges
        for value in (edge.shape, edge.origin, look.standing(edge.direction, edge.leaning))
    }
    if not used & {"required", "initial"}:
        used.discard("learned")
    groups = {
        "Strength (σ/ℓ)": {
            f"{value:g}": [Line(_SAMPLE, INK, scale.width(value))]
            for value in scale.samples()
            if result.edges
        },
        "Effect": {
            f"{word} {look.SIGNS[shape]}".strip(): [Line(_SAMPLE, look.COLOURS[shape], 4)]
            for shape, word in look.SHAPES.items()
            if shape in used
        },
        "Direction": {
            w: arrow(_SAMPLE, INK, 2, d) for d, w in look.DIRECTIONS.items() if d in used
        },
        "Origin": {
            w: arrow(_SAMPLE, INK, 2, origin=o) for o, w in look.ORIGINS.items() if o in used
        },
    }
    if result.graph.knowledge.hidden:
        groups["Not measured"] = {"Hidden common cause": hidden_cause(_SAMPLE)}
    return {heading: samples for heading, samples in groups.items() if samples}


def _remarks(result: Result) -> Iterator[str]:
    if result.graph.filter:
        yield f"Filtered: {result.graph.filter}."
    elif not result.edges:
        yield "No edges were found."
    if cap := look.WidthScale(edge.strength for edge in result.edges).cap:
        yield f"{cap}."
    if any(look.opacity(edge.link_chance) < 1 for edge in result.edges):
        yield f"{look.edges.FAINT}."
    if result.graph.stability and result.edges:
        yield "Edges that came back the same way in under 90% of subsamples carry their count."
    if free_nodes(result):
        yield "A dashed outline marks a variable in no tier."
    if any(node.warnings for node in result.nodes):
        yield "A heavy amber outline marks a variable that fails a model check."
