"""Plotly figures, as plain dictionaries."""

from html import escape
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from nedag.look import cut_to
from nedag_ui import theme
from nedag_ui.client import Json
from nedag_ui.components import attributes

CONFIG: Any = {"displayModeBar": False, "responsive": True}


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


def curve_plot(curve: Json, colour: str) -> Component:
    label = f"Effect of {curve['source']} on {curve['target']}, with a 95% band"
    return _framed(curve_figure(curve, colour), label)


def residual_plot(residuals: Json) -> Component:
    figure = {
        "data": [_points(residuals["fitted"], residuals["residuals"])],
        "layout": layout(
            xaxis=_axis("Predicted from its causes"),
            yaxis=_axis("Observed − predicted", zeroline=True, zerolinecolor=theme.INK),
        ),
    }
    return _framed(figure, f"Residuals of {residuals['variable']} against its predicted values")


def curve_figure(curve: Json, colour: str) -> Json:
    """The partial residuals, under a curve and its band or under one interval for each level."""
    x, mean, low, high = (curve[key] for key in ("x", "mean", "low", "high"))
    xaxis, points_x = _axis(curve["x_label"]), curve["points_x"]
    effect: Json = {"x": x, "y": mean, "hovertemplate": "%{y:.3~g}<extra></extra>"}
    if levels := curve.get("levels"):
        xaxis |= {"tickvals": x, "ticktext": [plain(level, 14) for level in levels]}
        # Rows of one level would hide each other, so fan them out evenly.
        points_x = [place + (i * 0.618 % 1 - 0.5) / 2 for i, place in enumerate(points_x)]
        bars = {
            "array": [top - middle for top, middle in zip(high, mean, strict=True)],
            "arrayminus": [middle - bottom for bottom, middle in zip(low, mean, strict=True)],
            "color": colour,
        }
        fitted = [effect | {"mode": "markers", "marker": {"color": colour}, "error_y": bars}]
    else:
        band: Json = {
            "x": [*x, *x[::-1]],
            "y": [*high, *low[::-1]],
            "mode": "none",
            "fill": "toself",
            "fillcolor": f"{colour}44",
            "hoverinfo": "skip",
        }
        fitted = [band, effect | {"mode": "lines", "line": {"color": colour, "width": 2}}]
    return {
        "data": [_points(points_x, curve["points_y"]), *fitted],
        "layout": layout(xaxis=xaxis, yaxis=_axis(curve["y_label"], longest=28)),
    }


def _points(x: list[float], y: list[float]) -> Json:
    marker = {"size": 4, "color": theme.STRONG_LINE, "opacity": 0.45}
    return {"x": x, "y": y, "mode": "markers", "marker": marker, "hoverinfo": "skip"}


def _axis(label: str, longest: int = 48, **settings: Any) -> Json:
    return {
        "title": {"text": plain(label, longest), "standoff": 6, "font": {"size": 12}},
        "automargin": True,
        "zeroline": False,
        "gridcolor": "#edf1f4",
        "exponentformat": "power",
        **settings,
    }


def _framed(figure: Json, label: str) -> Component:
    graph = dcc.Graph(figure=figure, config=CONFIG, style={"height": "100%"})
    return html.Div(graph, className="result-plot", role="img", **attributes(aria_label=label))
