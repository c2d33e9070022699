"""Small plots for the report: an edge's effect curve, and a variable's residuals."""

from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from nedag.figures.scene import Dots, Line, Points, Scene, Text
from nedag.fitted.answers import Curve, Residuals
from nedag.look import cut_to
from nedag.look.palette import INK, MUTED, STRONG_LINE

_WIDTH, _HEIGHT = 320.0, 224.0
_LEFT, _RIGHT, _TOP, _BOTTOM = 64.0, 306.0, 8.0, 182.0
_MOST_POINTS = 400


def curve_scene(curve: Curve, colour: str) -> Scene:
    """The partial residuals, under a curve and its band or under one interval for each level."""
    margin = [min(curve.x) - 0.4, max(curve.x) + 0.4] if curve.levels else []
    plot = _Plot(
        f"Effect of {curve.source} on {curve.target}",
        [*curve.x, *curve.points_x, *margin],
        [*curve.low, *curve.high, *curve.points_y],
    )
    plot.axes(curve.x_label, curve.y_label, dict(zip(curve.x, curve.levels, strict=False)))
    spread = 0.5 * ((np.arange(len(curve.points_x)) * 0.618) % 1 - 0.5) if curve.levels else 0.0
    plot.scatter(np.add(curve.points_x, spread), curve.points_y)
    elements = plot.scene.elements
    if curve.levels:
        for x, low, high in zip(curve.x, curve.low, curve.high, strict=True):
            elements.append(Line(plot.at([x, x], [low, high]), colour, 2))
        elements.append(Dots(plot.at(curve.x, curve.mean), colour, 7))
    else:
        band = plot.at([*curve.x, *curve.x[::-1]], [*curve.low, *curve.high[::-1]])
        elements.append(Line(band, colour, 0, fill=colour, opacity=0.25))
        elements.append(Line(plot.at(curve.x, curve.mean), colour, 2))
    return plot.scene


def residual_scene(residuals: Residuals) -> Scene:
    """Residuals against fitted values."""
    plot = _Plot(f"Residuals of {residuals.variable}", residuals.fitted, [0, *residuals.residuals])
    plot.axes(f"Fitted {residuals.variable}", "Residual", {})
    plot.scatter(residuals.fitted, residuals.residuals)
    plot.scene.elements.append(Line(plot.at(plot.x_range, [0, 0]), INK, dashes=(6, 4)))
    return plot.scene


def _padded(values: Sequence[float]) -> tuple[float, float]:
    low, high = min(values, default=0.0), max(values, default=0.0)
    pad = 0.04 * (high - low) or 0.1 * abs(low) or 1.0
    return low - pad, high + pad


def _ticks(low: float, high: float) -> dict[float, str]:
    ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
    values = [0.0 if abs(tick) < 1e-9 * (high - low) else tick for tick in ticks]
    return {value: f"{value:.6g}".replace("-", "−") for value in values if low <= value <= high}


class _Plot:
    def __init__(self, title: str, xs: Sequence[float], ys: Sequence[float]) -> None:
        self.scene = Scene(title, 0, 0, _WIDTH, _HEIGHT)
        self.x_range, self.y_range = _padded(xs), _padded(ys)

    def at(self, x: ArrayLike, y: ArrayLike) -> Points:
        across = np.interp(np.asarray(x, float), self.x_range, (_LEFT, _RIGHT))
        down = np.interp(np.asarray(y, float), self.y_range, (_BOTTOM, _TOP))
        return np.column_stack([across, down])

    def scatter(self, x: ArrayLike, y: ArrayLike) -> None:
        points = self.at(x, y)
        self.scene.elements.append(Dots(points[:: len(points) // _MOST_POINTS + 1], MUTED, 3, 0.4))

    def axes(self, x_label: str, y_label: str, levels: dict[float, str]) -> None:
        elements = self.scene.elements
        elements.append(Line([(_LEFT, _TOP), (_LEFT, _BOTTOM), (_RIGHT, _BOTTOM)], STRONG_LINE))
        x_ticks = list((levels or _ticks(*self.x_range)).items())
        x_ticks = x_ticks[:: len(x_ticks) // 9 + 1]
        for value, label in x_ticks:
            x = self.at([value], [0])[0, 0]
            elements.append(Line([(x, _BOTTOM), (x, _BOTTOM + 4)], STRONG_LINE))
            shown = cut_to(label, 42 // len(x_ticks)) if levels else label
            elements.append(Text(x, _BOTTOM + 15, shown, 10, "center", MUTED))
        for value, label in _ticks(*self.y_range).items():
            y = self.at([0], [value])[0, 1]
            elements.append(Line([(_LEFT - 4, y), (_LEFT, y)], STRONG_LINE))
            elements.append(Text(_LEFT - 6, y + 3.5, label, 10, "right", MUTED))
        middle_x, middle_y = (_LEFT + _RIGHT) / 2, (_TOP + _BOTTOM) / 2
        elements.append(Text(middle_x, _HEIGHT - 8, cut_to(x_label, 46), 11, "center"))
        elements.append(Text(13, middle_y, cut_to(y_label, 32), 11, "center", upright=True))
