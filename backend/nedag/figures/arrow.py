"""One edge's marks: a line, a head that shows what fixes its direction, and a sign of origin."""

import numpy as np

from nedag.figures.routing import CORNERS, Points
from nedag.figures.scene import Line, Mark
from nedag.figures.style import WHITE
from nedag.result import Direction, Origin


def point_along(path: Points, distances: Points) -> Points:
    """The points at these distances from the start of a polyline."""
    covered = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1))])
    return np.column_stack([np.interp(distances, covered, axis) for axis in path.T])


def path_length(path: Points) -> float:
    return float(np.linalg.norm(np.diff(path, axis=0), axis=1).sum())


def arrow(
    path: Points,
    colour: str,
    width: float,
    direction: Direction = "data",
    origin: Origin = "learned",
    title: str = "",
) -> tuple[Mark, list[Mark]]:
    """The line, and the marks that belong on top of all lines."""
    length = path_length(path)
    head = min(8 + 1.1 * width, length / 2)
    base, tip, tail = point_along(path, np.array([length - head - 1, length - 1, 5 + width / 2]))
    forward = (tip - base) / max(float(np.linalg.norm(tip - base)), 1e-9)
    wing = np.array([-forward[1], forward[0]]) * (3.5 + 0.6 * width)
    shaft = point_along(path, np.linspace(0, length - head - 1, int(min(length / 6, 150)) + 2))

    fill = colour if direction == "data" else WHITE
    on_top: list[Mark] = [Line([tip, base + wing, base - wing], colour, 1.4, fill=fill)]
    if origin != "learned":  # a square, since a circle at the tail has a meaning in a PAG
        square = tail + (3.2 + width / 2) * CORNERS
        on_top.append(Line(square, colour, 1.4, fill=colour if origin == "required" else WHITE))
    return Line(shaft, colour, width, direction == "undetermined", title=title), on_top
