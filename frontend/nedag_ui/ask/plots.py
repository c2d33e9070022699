"""An answer's plots of intervals and of balance."""

from dash.development.base_component import Component

from nedag.look import Titles
from nedag.look.effects import BALANCED, Part
from nedag_ui import theme
from nedag_ui.client import Json
from nedag_ui.results.plots import axis, framed, layout, plain

_ROW, _MOST_ROWS = 26, 15


def forest_plot(parts: list[Part], label: str) -> Component:
    """One interval a row, with its numbers at the right."""
    known = [(at, *part.ends) for at, part in enumerate(parts) if part.ends]
    trace = {
        "y": [at for at, *_ in known],
        "x": [estimate for _, estimate, _, _ in known],
        "error_x": {
            "array": [high - estimate for _, estimate, _, high in known],
            "arrayminus": [estimate - low for _, estimate, low, _ in known],
            "color": theme.ACCENT,
        },
        "mode": "markers",
        "marker": {"color": theme.ACCENT, "size": 8},
        "hoverinfo": "skip",
    }
    frame = _frame([part.label for part in parts], label, 0)
    frame["yaxis2"] = _rows([part.text for part in parts]) | {"overlaying": "y", "side": "right"}
    figure = {"data": [trace, {"yaxis": "y2", "x": [0], "y": [0], "mode": "none"}], "layout": frame}
    words = "; ".join(f"{part.label}: {part.text}" for part in parts)
    return framed(figure, words, height=_ROW * len(parts) + 76)


def balance_plot(answer: Json) -> Component:
    """The variables that differed most, before and after the rows were weighted."""
    titles = Titles(answer["titles"])
    rows = sorted(answer["balance"], key=lambda row: -max(abs(row["before"]), abs(row["after"])))
    rows = rows[:_MOST_ROWS]
    traces = [
        {
            "y": list(range(len(rows))),
            "x": [abs(row[key]) for row in rows],
            "name": name,
            "mode": "markers",
            "marker": {"color": colour, "size": 9, "symbol": symbol},
            "hovertemplate": "%{x:.2f}<extra></extra>",
        }
        for key, name, colour, symbol in (
            ("before", "As observed", theme.MUTED, "circle-open"),
            ("after", "After adjusting", theme.ACCENT, "circle"),
        )
    ]
    label = "Difference between the groups, in standard deviations"
    frame = _frame([titles[row["variable"]] for row in rows], label, BALANCED)
    frame |= {"showlegend": True, "legend": {"orientation": "h", "y": 1, "yanchor": "bottom"}}
    return framed({"data": traces, "layout": frame}, label, height=_ROW * len(rows) + 100)


def _frame(names: list[str], label: str, mark: float) -> Json:
    line = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "x0": mark, "x1": mark}
    line |= {"line": {"color": theme.MUTED, "width": 1, "dash": "dot"}}
    xaxis = axis(label, 60) | {"rangemode": "tozero", "fixedrange": True}
    return layout(xaxis=xaxis, yaxis=_rows(names), shapes=[line])


def _rows(names: list[str]) -> Json:
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [plain(name, 44) for name in names],
        "tickfont": {"size": 13, "color": theme.INK},
        "ticklabelstandoff": 8,
        "range": [len(names) - 0.5, -0.5],
        "automargin": True,
        "fixedrange": True,
        "zeroline": False,
        "gridcolor": "#edf1f4",
    }
