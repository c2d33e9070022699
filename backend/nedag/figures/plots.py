"""Small plots for the report: an edge's effect curve, and a variable's residuals."""

from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from nedag.figures.labels import cut_to
from nedag.figures.routing import Points
from nedag.figures.scene import Dots, Line, Scene, Text
from nedag.figures.style import INK, MUTED, RULE
from nedag.fitted.answers import Curve, Residuals

_WIDTH, _HEIGHT = 320.0, 224.0
_LEFT, _RIGHT, _TOP, _BOTTOM = 64.0, 306.0, 8.0, 182.0
_MOST_POINTS = 400


def curve_scene(curve: Curve, colour: str) -> Scene:
    margin = [min(curve.x) - 0.4, max(curve.x) + 0.4] if curve.levels else []
    plot = _Plot(
        f"Effect of {curve.source} on {curve.target}",
        [*curve.x, *curve.points_x, *margin],
        [*curve.low, *curve.high, *curve.points_y],
    )
    plot.axes(curve.x_label, curve.y_label, dict(zip(curve.x, curve.levels, strict=False)))
    spread = 0.5 * ((np.arange(len(curve.points_x)) * 0.618) % 1 - 0.5) if curve.levels else 0.0
    plot.scatter(np.add(curve.points_x, spread), curve.points_y)
    marks = plot.scene.marks
    if curve.levels:
        for x, low, high in zip(curve.x, curve.low, curve.high, strict=True):
            marks.append(Line(plot.at([x, x], [low, high]), colour, 2))
        marks.append(Dots(plot.at(curve.x, curve.mean), colour, 7))
    else:
        band = plot.at([*curve.x, *curve.x[::-1]], [*curve.low, *curve.high[::-1]])
        marks.append(Line(band, "none", fill=colour, opacity=0.25))
        marks.append(Line(plot.at(curve.x, curve.mean), colour, 2))
    return plot.scene


def residual_scene(residuals: Residuals) -> Scene:
    plot = _Plot(f"Residuals of {residuals.variable}", residuals.fitted, [0, *residuals.residuals])
    plot.axes(f"Fitted {residuals.variable}", "Residual", {})
    plot.scatter(residuals.fitted, residuals.residuals)
    plot.scene.marks.append(Line(plot.at(plot.x_range, [0, 0]), INK, dashed=True))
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
        self.scene.marks.append(Dots(points[:: len(points) // _MOST_POINTS + 1], MUTED, 3, 0.4))

    def axes(self, x_label: str, y_label: str, levels: dict[float, str]) -> None:
        marks = self.scene.marks
        marks.append(Line([(_LEFT, _TOP), (_LEFT, _BOTTOM), (_RIGHT, _BOTTOM)], RULE))
        x_ticks = list((levels or _ticks(*self.x_range)).items())
        x_ticks = x_ticks[:: len(x_ticks) // 9 + 1]
        for value, label in x_ticks:
            x = self.at([value], [0])[0, 0]
            marks.append(Line([(x, _BOTTOM), (x, _BOTTOM + 4)], RULE))
            shown = cut_to(label, (_RIGHT - _LEFT) / len(x_ticks), 10) if levels else label
            marks.append(Text(x, _BOTTOM + 15, shown, 10, "middle", MUTED))
        for value, label in _ticks(*self.y_range).items():
            y = self.at([0], [value])[0, 1]
            marks.append(Line([(_LEFT - 4, y), (_LEFT, y)], RULE))
            marks.append(Text(_LEFT - 6, y + 3.5, label, 10, "end", MUTED))
        middle_x, middle_y = (_LEFT + _RIGHT) / 2, (_TOP + _BOTTOM) / 2
        marks.append(Text(middle_x, _HEIGHT - 8, cut_to(x_label, 270, 11), 11, "middle"))
        marks.append(Text(13, middle_y, cut_to(y_label, 195, 11), 11, "middle", upright=True))
