"""The key under a graph. It explains only the marks that the graph uses."""

import textwrap
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nedag.figures.arrow import arrow
from nedag.figures.labels import text_width
from nedag.figures.scene import Line, Mark, Text
from nedag.figures.style import COLOURS, DIRECTIONS, INK, MUTED, ORIGINS, SHAPES, line_width
from nedag.result import Direction, Origin, Result

_ROW = 20.0
_SAMPLE = 40.0
_SIZE = 12.0
_GAP = 26.0


class _Sample(NamedTuple):
    """A plain line, or with a `direction` an arrow."""

    colour: str = INK
    width: float = 2.0
    direction: Direction | None = None
    origin: Origin = "learned"

    def marks(self, x: float, y: float) -> list[Mark]:
        path = np.array([(x, y), (x + _SAMPLE, y)])
        if self.direction is None:
            return [Line(path, self.colour, self.width)]
        line, on_top = arrow(path, self.colour, self.width, self.direction, self.origin)
        return [line, *on_top]


def legend(result: Result, left: float, top: float, room: float) -> tuple[list[Mark], float, float]:
    """Its marks, right side and bottom. Groups stand side by side while there is `room`."""
    marks: list[Mark] = []
    x, y, right, bottom = left, top, left, top
    for heading, samples in _groups(result).items():
        labelled = (_SAMPLE + 8 + text_width(label, _SIZE) for label in samples)
        width = max(text_width(heading, _SIZE), *labelled)
        if x > left and x + width > left + room:
            x, y = left, bottom + 10
        marks.append(Text(x, y + _SIZE, heading, _SIZE, colour=MUTED))
        for row, (label, sample) in enumerate(samples.items(), 1):
            middle = y + row * _ROW + 8
            marks += sample.marks(x, middle)
            marks.append(Text(x + _SAMPLE + 8, middle + 4, label, _SIZE))
        right, bottom = max(right, x + width), max(bottom, y + (len(samples) + 1) * _ROW)
        x += width + _GAP
    for remark in _remarks(result):
        for line in textwrap.wrap(remark, int(room / 6.6)):
            bottom += 17
            marks.append(Text(left, bottom, line, _SIZE, colour=MUTED))
            right = max(right, left + text_width(line, _SIZE))
    return marks, right, bottom


def free_nodes(result: Result) -> set[str]:
    """Those in no tier, where there are tiers."""
    tier_of = result.graph.knowledge.tier_of()
    return {node.id for node in result.nodes if tier_of and node.id not in tier_of}


def _groups(result: Result) -> dict[str, dict[str, _Sample]]:
    used = {value for edge in result.edges for value in (edge.shape, edge.direction, edge.origin)}
    strongest = max((edge.strength for edge in result.edges), default=0.0)
    groups = {
        "Strength (σ/ℓ)": {
            f"{value:g}": _Sample(width=line_width(value, strongest))
            for value in _round_values(strongest)
        },
        "Effect": {SHAPES[s]: _Sample(COLOURS[s], 4) for s in SHAPES if s in used},
        "Direction": {DIRECTIONS[d]: _Sample(direction=d) for d in DIRECTIONS if d in used},
        "Origin": {ORIGINS[o]: _Sample(direction="data", origin=o) for o in ORIGINS if o in used},
    }
    if not used & {"required", "initial"}:
        del groups["Origin"]
    return {heading: samples for heading, samples in groups.items() if samples}


def _round_values(strongest: float) -> list[float]:
    """The three largest of 1, 2, 5, 10... that the graph reaches."""
    if strongest <= 0:
        return []
    power = int(np.floor(np.log10(strongest)))
    values = [float(f"{digit}e{p}") for p in (power - 1, power) for digit in (1, 2, 5)]
    return [value for value in values if value <= strongest][-3:]


def _remarks(result: Result) -> Iterator[str]:
    if result.graph.filter:
        yield f"Filtered: {result.graph.filter}."
    elif not result.edges:
        yield "No edges were found."
    if result.graph.stability and result.edges:
        draws = result.graph.stability.draws
        yield f"Percentages: share of {draws} subsamples that have the edge, in that direction."
    if any(edge.shape == "categorical" for edge in result.edges):
        yield "A categorical variable is taken to be a cause, which counts as knowledge."
    if free_nodes(result):
        yield "A dashed outline marks a variable in no tier."
    if any(node.warnings for node in result.nodes):
        yield "! marks a variable that fails a model check."
