"""Small plots for the report: an edge's effect curve, and a variable's residuals.

A report has hundreds, and Matplotlib's own axes take several times as long to draw.
"""

from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from nedag.figures.scene import Dots, Line, Points, Scene, Text
from nedag.fitted.answers import Curve, Outcome, Residuals
from nedag.look import Titles, cut_to, log_ticks, text_width
from nedag.look.palette import INK, MUTED, STRONG_LINE, series

_WIDTH, _HEIGHT = 320.0, 224.0
_LEFT, _RIGHT, _TOP, _BOTTOM = 64.0, 306.0, 8.0, 182.0
_MOST_POINTS = 400


def curve_scene(curve: Curve, colour: str, titles: Titles) -> Scene:
    """The rows, by condition, under the effect: one, or one for each of the target's levels."""
    curve = curve.shown or curve
    margin = [min(curve.x) - 0.4, max(curve.x) + 0.4] if curve.levels else []
    effects: Sequence[Curve | Outcome] = curve.outcomes or [curve]
    ys = [*curve.points_y, *(y for effect in effects for y in effect.low + effect.high)]
    title = f"Effect of {titles[curve.source]} on {titles[curve.target]}"
    levels = dict(zip(curve.x, curve.levels, strict=False))
    plot = _Plot(title, curve, [*curve.x, *curve.points_x, *margin], ys, levels)
    if not curve.outcomes:
        fanned = bool(curve.levels) and curve.scale != "probability"
        spread = fanned * ((np.arange(len(curve.points_x)) * 0.618) % 1 - 0.5) / 2
        plot.scatter(curve.points_x + spread, curve.points_y, curve.points_group)
    elements = plot.scene.elements
    for at, effect in enumerate(effects):
        ink = series(at) if curve.outcomes else INK if curve.groups else colour
        if curve.levels:
            for x, low, high in zip(curve.x, effect.low, effect.high, strict=True):
                elements.append(Line(plot.at([x, x], [low, high]), ink, 2))
            elements.append(Dots(plot.at(curve.x, effect.mean), ink, 7))
        else:
            band = plot.at(curve.x + curve.x[::-1], effect.low + effect.high[::-1])
            elements.append(Line(band, ink, 0, fill=ink, opacity=0.25))
            elements.append(Line(plot.at(curve.x, effect.mean), ink, 2))
    plot.key([outcome.level for outcome in curve.outcomes] or curve.groups)
    return plot.scene


def residual_scene(residuals: Residuals, titles: Titles) -> Scene:
    """Residuals against fitted values."""
    shown = residuals.shown or residuals
    ys = [shown.baseline, *shown.residuals]
    plot = _Plot(f"Residuals of {titles[shown.variable]}", shown, shown.fitted, ys, {})
    plot.scatter(shown.fitted, shown.residuals, [])
    return plot.scene


class _Axis:
    def __init__(self, values: Sequence[float], log: bool, ends: tuple[float, float]) -> None:
        self._log, self._ends = log and min(values, default=0) > 0, ends
        low, high = self._scaled([min(values, default=0.0), max(values, default=0.0)])
        pad = 0.04 * (high - low) or 0.1 * abs(low) or 1.0
        self._range = low - pad, high + pad

    def _scaled(self, values: ArrayLike) -> Points:
        return np.log10(values) if self._log else np.asarray(values, float)

    def at(self, values: ArrayLike) -> Points:
        return np.interp(self._scaled(values), self._range, self._ends)

    def ticks(self) -> dict[float, str]:
        if self._log:
            return log_ticks(*np.power(10, self._range))
        low, high = self._range
        ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
        values = [0.0 if abs(tick) < 1e-9 * (high - low) else tick for tick in ticks]
        return {value: f"{value:.6g}".replace("-", "−") for value in values if low <= value <= high}


class _Plot:
    def __init__(
        self,
        title: str,
        about: Curve | Residuals,
        xs: Sequence[float],
        ys: Sequence[float],
        levels: dict[float, str],
    ) -> None:
        self._x = _Axis(xs, about.x_log, (_LEFT, _RIGHT))
        self._y = _Axis(ys, about.y_log, (_BOTTOM, _TOP))
        self.scene = Scene(title, 0, 0, _WIDTH, _HEIGHT)
        add = self.scene.elements.append
        add(Line([(_LEFT, _TOP), (_LEFT, _BOTTOM), (_RIGHT, _BOTTOM)], STRONG_LINE))
        x_ticks = list((levels or self._x.ticks()).items())
        x_ticks = x_ticks[:: len(x_ticks) // 9 + 1]
        for value, label in x_ticks:
            x, shown = float(self._x.at(value)), cut_to(label, 42 // len(x_ticks) if levels else 99)
            add(Line([(x, _BOTTOM), (x, _BOTTOM + 4)], STRONG_LINE))
            add(Text(x, _BOTTOM + 15, shown, 10, "center", MUTED))
        chances = isinstance(about, Curve) and about.scale == "probability"
        for value, label in self._y.ticks().items():
            y = float(self._y.at(value))
            add(Line([(_LEFT - 4, y), (_LEFT, y)], STRONG_LINE))
            shown = f"{100 * value:.6g}%" if chances else label
            add(Text(_LEFT - 6, y + 3.5, shown, 10, "right", MUTED))
        if about.baseline is not None and min(ys) <= about.baseline <= max(ys):
            y = float(self._y.at(about.baseline))
            add(Line([(_LEFT, y), (_RIGHT, y)], MUTED, dashes=(2, 3)))
        add(Text((_LEFT + _RIGHT) / 2, _HEIGHT - 8, cut_to(about.x_label, 46), 11, "center"))
        add(Text(13, _HEIGHT / 2 - 6, cut_to(about.y_label, 36), 11, "center", upright=True))

    def at(self, x: ArrayLike, y: ArrayLike) -> Points:
        return np.column_stack([self._x.at(x), self._y.at(y)])

    def scatter(self, x: ArrayLike, y: ArrayLike, groups: list[int]) -> None:
        points = self.at(x, y)
        step = len(points) // _MOST_POINTS + 1
        group = np.array(groups or [-1] * len(points))[::step]
        for at in np.unique(group):
            colour = MUTED if at < 0 else series(at)
            self.scene.elements.append(Dots(points[::step][group == at], colour, 3, 0.5))

    def key(self, names: list[str]) -> None:
        """Name the series under the plot, which grows to hold them."""
        x = _WIDTH
        for at, name in enumerate(cut_to(name, 24) for name in names):
            if x + (width := text_width(name, 10) + 18) > _WIDTH:
                x, self.scene.height = 12, self.scene.height + 14
            y = self.scene.height - 7
            self.scene.elements += [Dots([x, y], series(at), 7), Text(x + 7, y + 3.5, name, 10)]
            x += width
