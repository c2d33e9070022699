"""A scene as SVG, in which text stays text that can be searched and edited."""

from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
from numpy.typing import ArrayLike

from nedag.figures.scene import Box, Dots, Line, Mark, Scene, Text, printable
from nedag.figures.style import FONTS, WHITE


def to_svg(scene: Scene) -> str:
    frame = scene.left, scene.top, scene.width, scene.height
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    root.set("viewBox", " ".join(map(_number, frame)))
    _set(root, width=scene.width, height=scene.height, stroke_linejoin="round")
    _set(root, font_family=", ".join([*FONTS, "sans-serif"]))
    SubElement(root, "title").text = printable(scene.title)
    root.extend(map(_element, [Box(*frame, fill=WHITE), *scene.marks]))
    return tostring(root, "unicode")


def _element(mark: Mark) -> Element:
    match mark:
        case Line():
            element = Element("polygon" if mark.fill else "polyline")
            _set(element, points=" ".join(_pairs(mark.points)), fill=mark.fill or "none")
            _set(element, stroke=mark.colour, stroke_width=mark.width, opacity=mark.opacity)
            if mark.dashed:
                _set(element, stroke_dasharray=" ".join(map(_number, mark.dashes)))
            if mark.title:
                SubElement(element, "title").text = printable(mark.title)
        case Dots():
            element = Element("path", d="".join(f"M{pair}h.01" for pair in _pairs(mark.points)))
            _set(element, stroke=mark.colour, stroke_width=mark.diameter, opacity=mark.opacity)
            _set(element, stroke_linecap="round", fill="none")
        case Box():
            element = Element("rect", fill=mark.fill, stroke=mark.outline)
            _set(element, x=mark.left, y=mark.top, width=mark.width, height=mark.height)
            _set(element, rx=mark.radius, stroke_dasharray="4 3" if mark.dashed else "none")
        case Text():
            element = Element("text", fill=mark.colour)
            element.text = printable(mark.text)
            _set(element, x=mark.x, y=mark.y, font_size=mark.size, text_anchor=mark.anchor)
            if mark.upright:
                _set(element, transform=f"rotate(-90 {_number(mark.x)} {_number(mark.y)})")
    element.tail = "\n"
    return element


def _set(element: Element, **attributes: str | float) -> None:
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), value if isinstance(value, str) else _number(value))


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _pairs(points: ArrayLike) -> list[str]:
    return [f"{x:.1f},{y:.1f}" for x, y in np.reshape(points, (-1, 2)).tolist()]
