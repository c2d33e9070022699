"""A picture as a list of elements, in pixels with y downwards."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nedag.look.palette import INK

Points = NDArray[np.float64]
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


@dataclass(frozen=True)
class Line:
    """`points` is (n, 2). With a `fill` it is a closed shape."""

    points: ArrayLike
    colour: str
    width: float = 1.0
    dashes: tuple[float, float] | None = None
    fill: str | None = None
    opacity: float = 1.0
    title: str = ""


@dataclass(frozen=True)
class Dots:
    """Round dots at `points`, (n, 2)."""

    points: ArrayLike
    colour: str
    diameter: float
    opacity: float = 1.0


@dataclass(frozen=True)
class Text:
    """One line, with `y` on its baseline. `upright` text reads from the bottom up."""

    x: float
    y: float
    text: str
    size: float = 12.0
    anchor: Literal["left", "center", "right"] = "left"
    colour: str = INK
    upright: bool = False


Element = Line | Dots | Text


@dataclass
class Scene:
    """Later elements lie on top."""

    title: str
    left: float
    top: float
    width: float
    height: float
    elements: list[Element] = field(default_factory=list)


def rounded_box(centre: ArrayLike, half: ArrayLike, radius: float) -> Points:
    """The outline of a box, from its centre and half its size."""
    turns = np.pi / 2 * (np.arange(2, 6)[:, None] + np.linspace(0, 1, 6))
    arcs = radius * np.stack([np.cos(turns), np.sin(turns)], axis=2)
    return np.add(centre, (CORNERS * np.subtract(half, radius))[:, None] + arcs).reshape(-1, 2)
