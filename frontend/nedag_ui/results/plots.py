"""Plotly figures, as plain dictionaries."""

import textwrap
from html import escape
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from nedag.look import cut_to, log_ticks
from nedag.look.palette import series
from nedag_ui import theme
from nedag_ui.client import Json
from nedag_ui.components import attributes

CONFIG: Any = {"displayModeBar": False, "responsive": True}
_HEIGHT = 196
_ALONG, _UP = ("x", "points_x", "fitted"), ("low", "high", "points_y", "residuals")


def plain(text: str, longest: int | None = None) -> str:
    """Text that Plotly will not read as markup, cut in the middle if longer than `longest`."""
    return escape(cut_to(text, longest or len(text)), quote=False)


def layout(**settings: Any) -> Json:
    return {
        "font": {"family": theme.FONT, "size": 11, "color": theme.MUTED},
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "showlegend": False,
        "hovermode": "closest",
        **settings,
    }


def curve_plot(curve: Json, colour: str, height: int = _HEIGHT) -> Component:
    """The API's curve, in the table's units, with a key to its conditions or levels."""
    shown = curve.get("shown") or curve
    label = f"{shown['y_label']} against {shown['x_label']}, with a 95% band"
    return _keyed(curve_figure(shown, colour), label, height)


def groups_plot(curves: list[Json], names: list[str]) -> Component:
    """One edge's curve in each of several groups, over that group's rows."""
    curves = [curve.get("shown") or curve for curve in curves]
    # A target with more levels shows the first group's most telling one, in each group.
    level = curves[0]["level"]
    curves = [c | next((o for o in c["outcomes"] if o["level"] == level), {}) for c in curves]
    figure = curve_figure(curves[0], theme.INK)
    if curves[0]["outcomes"]:
        figure["layout"]["yaxis"] |= axis(f"Chance of {level}", 28)
    dots, lines = [], []
    for at, (curve, name) in enumerate(zip(curves, names, strict=True)):
        if curve["levels"]:  # side by side, and without the rows, which would hide them
            curve = curve | {"x": [x + 0.2 * (at - 0.5) for x in curve["x"]]}
        elif not curve["outcomes"]:
            dots.append(_points(curve["points_x"], curve["points_y"]))
            dots[-1]["marker"] |= {"color": series(at), "opacity": 0.3}
        lines += _effect(curve, series(at), name)
    label = (
        f"Effect of {curves[0]['source']} on {curves[0]['target']} in each group, with 95% bands"
    )
    return _keyed(figure | {"data": [*dots, *lines]}, label, 280)


def _keyed(figure: Json, label: str, height: int) -> Component:
    keys = [
        html.Span([html.I(style={"background": trace["meta"]}), trace["name"]])
        for trace in figure["data"]
        if "name" in trace
    ]
    return html.Div([framed(figure, label, height), html.Div(keys, className="result-key small")])


def residual_plot(residuals: Json) -> Component:
    """The API's residuals, in the table's units."""
    shown = residuals.get("shown") or residuals
    figure = {"data": [_points(shown["fitted"], shown["residuals"])], "layout": _axes(shown)}
    return framed(figure, f"Residuals against {shown['x_label']}")


def curve_figure(curve: Json, colour: str) -> Json:
    """The rows, by condition, under the effect: one, or one for each of the target's levels."""
    frame, x, y = _axes(curve), curve["points_x"], curve["points_y"]
    if levels := curve.get("levels"):
        frame["xaxis"] |= {"tickvals": curve["x"], "ticktext": [plain(at, 14) for at in levels]}
        frame["xaxis"]["range"] = [min(curve["x"]) - 0.5, max(curve["x"]) + 0.5]
        if curve.get("scale") != "probability":  # rows of one level would hide each other
            x = [place + (i * 0.618 % 1 - 0.5) / 2 for i, place in enumerate(x)]
    if outcomes := curve.get("outcomes"):
        lines = [_effect(curve | each, series(i), each["level"]) for i, each in enumerate(outcomes)]
        return {"data": [trace for line in lines for trace in line], "layout": frame}
    points = [_points(x, y)]
    if groups := curve.get("groups") and curve["points_group"]:
        points = []
        for group in sorted(set(groups)):
            own = ([at for at, g in zip(a, groups, strict=True) if g == group] for a in (x, y))
            points.append(_points(*own))
            if group >= 0:
                points[-1] |= {"name": curve["groups"][group], "meta": series(group)}
                points[-1]["marker"] |= {"color": series(group), "opacity": 0.6}
        colour = theme.INK
    return {"data": [*points, *_effect(curve, colour)], "layout": frame}


def _effect(curve: Json, colour: str, name: str | None = None) -> list[Json]:
    """A line in its band, or one interval for each of the source's levels."""
    x, mean, low, high = (curve[key] for key in ("x", "mean", "low", "high"))
    effect: Json = {"x": x, "y": mean, "hovertemplate": "%{y:.3~g}<extra></extra>"}
    effect |= {} if name is None else {"name": name, "meta": colour}
    if curve.get("levels"):
        bars = {
            "array": [top - middle for top, middle in zip(high, mean, strict=True)],
            "arrayminus": [middle - bottom for bottom, middle in zip(low, mean, strict=True)],
            "color": colour,
        }
        return [
            effect | {"mode": "markers", "marker": {"color": colour, "size": 8}, "error_y": bars}
        ]
    band = {"x": [*x, *x[::-1]], "y": [*high, *low[::-1]], "mode": "none", "hoverinfo": "skip"}
    return [
        band | {"fill": "toself", "fillcolor": f"{colour}44"},
        effect | {"mode": "lines", "line": {"color": colour, "width": 2}},
    ]


def _points(x: list[float], y: list[float]) -> Json:
    marker = {"size": 4, "color": theme.STRONG_LINE, "opacity": 0.45 if len(x) > 40 else 1}
    return {"x": x, "y": y, "mode": "markers", "marker": marker, "hoverinfo": "skip"}


def _axes(plotted: Json) -> Json:
    """The layout for a curve or residuals, with a dashed line where no effect lies."""
    xaxis, yaxis = axis(plotted["x_label"], 48), axis(plotted["y_label"], 28)
    for own, name, keys in ((xaxis, "x", _ALONG), (yaxis, "y", _UP)):
        values = [value for key in keys for value in plotted.get(key, []) if value > 0]
        if plotted.get(f"{name}_log") and values:
            ticks = log_ticks(min(values), max(values))
            own |= {"type": "log", "tickvals": list(ticks), "ticktext": list(ticks.values())}
    if plotted.get("scale") == "probability":
        yaxis |= {"tickformat": "~%", "rangemode": "tozero"}
    line: Json = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "layer": "below"}
    line |= {"line": {"color": theme.MUTED, "width": 1, "dash": "dot"}}
    baseline = plotted.get("baseline")
    shapes = [] if baseline is None else [line | {"y0": baseline, "y1": baseline}]
    return layout(xaxis=xaxis, yaxis=yaxis, shapes=shapes)


def axis(label: str, longest: int) -> Json:
    """An axis whose label is wrapped at `longest` letters."""
    lines = [plain(line) for line in textwrap.wrap(cut_to(label, 2 * longest - 6), longest)]
    return {
        "title": {"text": "<br>".join(lines), "standoff": 6, "font": {"size": 12}},
        "automargin": True,
        "zeroline": False,
        "gridcolor": "#edf1f4",
        "exponentformat": "power",
    }


def framed(figure: Json, label: str, height: int = _HEIGHT) -> Component:
    """`label` is what a screen reader says."""
    graph = dcc.Graph(figure=figure, config=CONFIG, style={"height": "100%"})
    return html.Div(graph, style={"height": height}, role="img", **attributes(aria_label=label))
