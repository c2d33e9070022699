"""A picture as a list of marks, in pixels with y downwards. SVG and PNG draw the same one."""

import re
from dataclasses import dataclass, field
from typing import Literal

from numpy.typing import ArrayLike

from nedag.figures.style import INK

Anchor = Literal["start", "middle", "end"]


@dataclass(frozen=True)
class Line:
    """`points` is (n, 2). With a `fill` it is a closed shape."""

    points: ArrayLike
    colour: str
    width: float = 1.0
    dashed: bool = False
    fill: str | None = None
    opacity: float = 1.0
    title: str = ""

    @property
    def dashes(self) -> tuple[float, float]:
        return 5 + 1.2 * self.width, 3 + 0.5 * self.width


@dataclass(frozen=True)
class Dots:
    points: ArrayLike
    colour: str
    diameter: float
    opacity: float = 1.0


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float
    fill: str
    outline: str = "none"
    radius: float = 0.0
    dashed: bool = False


@dataclass(frozen=True)
class Text:
    """One line, with `y` on its baseline. `upright` text reads from the bottom up."""

    x: float
    y: float
    text: str
    size: float = 12.0
    anchor: Anchor = "start"
    colour: str = INK
    upright: bool = False


Mark = Line | Dots | Box | Text


@dataclass
class Scene:
    title: str
    left: float
    top: float
    width: float
    height: float
    marks: list[Mark] = field(default_factory=list)


def printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]", " ", text)
