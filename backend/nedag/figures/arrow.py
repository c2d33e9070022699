"""One edge: a line, a head that shows what fixes its direction, and a sign of its origin."""

import numpy as np
from numpy.typing import ArrayLike

from nedag.figures.scene import CORNERS, Line, Points
from nedag.look import DASHES
from nedag.look.palette import HIDDEN, SURFACE


def distances(path: Points) -> Points:
    """How far along a polyline each of its points is."""
    return np.concatenate([[0], np.cumsum(np.hypot(*np.diff(path, axis=0).T))])


def point_along(path: Points, wanted: ArrayLike) -> Points:
    """The points at these distances from the start of a polyline."""
    covered = distances(path)
    return np.column_stack([np.interp(np.asarray(wanted), covered, axis) for axis in path.T])


def arrow(
    path: Points,
    colour: str,
    width: float,
    standing: str = "data",
    origin: str = "learned",
    title: str = "",
) -> list[Line]:
    """The line, and then what belongs on top of all lines."""
    covered = distances(path)
    end = max(covered[-1] - 9 - width, covered[-1] / 2)
    base, tip, tail = point_along(path, [end, covered[-1] - 1, 5 + width / 3])
    forward = (tip - base) / max(float(np.hypot(*(tip - base))), 1e-9)
    wing = np.array([-forward[1], forward[0]]) * (3.5 + 0.55 * width)
    fill = colour if standing == "data" else SURFACE
    lines = [
        Line([*path[covered < end], base], colour, width, DASHES.get(standing), title=title),
        Line([tip, base + wing, base - wing], colour, 1.4, fill=fill),
    ]
    if origin != "learned":  # a square, since a circle at the tail has a meaning in a PAG
        square = tail + (3.2 + width / 3) * CORNERS
        lines.append(Line(square, colour, 1.4, fill=colour if origin == "required" else SURFACE))
    return lines


def hidden_cause(path: Points) -> list[Line]:
    """A dotted line with a head at each end."""
    covered = distances(path)
    inner = point_along(path, np.linspace(9, covered[-1] - 9, 40))
    heads = [arrow(way, HIDDEN, 1)[1] for way in (path, path[::-1])]
    return [Line(inner, HIDDEN, 1.8, (2, 3)), *heads]
