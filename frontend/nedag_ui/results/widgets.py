"""Small pieces that the side panels share."""

from collections.abc import Callable, Iterable
from typing import Any

from dash import html
from dash.development.base_component import Component

from nedag.look import Titles, counted, found_in
from nedag.look.words import DETAILS
from nedag_ui.client import Json, api
from nedag_ui.components import action, icon_button, text_button
from nedag_ui.running import METHODS

_FIRST_ITEMS = 5


def result_of(run: Json | None) -> Json | None:
    if run is None or run["status"] != "succeeded":
        return None
    result: Json = api().get(f"/runs/{run['id']}/result")
    return result


def titles_of(result: Json) -> Titles:
    return Titles({node["id"]: node["label"] for node in result["nodes"] if node.get("label")})


def draws_of(result: Json) -> int:
    """How many subsamples the result's stability rests on; 0 if nobody has asked for it."""
    draws: int = (result["graph"].get("stability") or {}).get("draws", 0)
    return draws


def likeliest_absent(result: Json) -> list[tuple[str, str, float]]:
    """The candidate links that are worth a look: at most one for each variable."""
    pairs = result["graph"].get("candidates", [])[: len(result["nodes"])]
    return [(p["source"], p["target"], p["link_chance"]) for p in pairs if p["link_chance"] >= 0.05]


def stability_of(edge: Json, draws: int) -> str:
    """How often an edge, or one that narrowly missed, came back."""
    trivial = " (it is required)" if edge.get("origin") == "required" else ""
    return found_in(edge["presence"], edge["stability"], draws) + trivial


def method_name(settings: Json) -> str:
    """What a run is called beside its number."""
    kept = settings.get("edges")
    if kept is None and settings.get("detail", "balanced") != "balanced":
        return DETAILS[settings["detail"]]
    return METHODS[settings["method"]] + ("" if kept is None else f", {counted(kept, 'edge')}")


def hint(text: Any) -> Component:
    return html.P(text, className="muted small")


def title(text: str) -> Component:
    """The heading of one selected thing, with the way back to the summary."""
    close = icon_button("x", "Back to the summary", **action("result-select"))
    return html.Div([html.H3(text, className="grow"), close], className="row result-title")


def facts(rows: Iterable[tuple[str, Any]]) -> Component:
    """A list of terms and values, without the rows whose value is None."""
    cells = [(html.Dt(term), html.Dd(value)) for term, value in rows if value is not None]
    return html.Dl([cell for pair in cells for cell in pair], className="result-facts")


def advanced(*children: Any) -> Component:
    return html.Details([html.Summary("Advanced"), *children], className="advanced")


def small_button(label: str, name: str, icon_name: str | None = None, **data: Any) -> Component:
    """A button whose click goes to the script's action `name`."""
    return text_button(label, icon_name, **action(name, **data))


def edge_link(source: str, target: str, titles: Titles, label: str | None = None) -> Component:
    return _link(label or titles.arrow(source, target), source=source, target=target)


def variable_link(name: str, titles: Titles) -> Component:
    return _link(titles[name], variable=name)


def listing(items: list[Any], show: Callable[[Any], Any], first: int = _FIRST_ITEMS) -> Component:
    """One row an item. A long list folds its tail away."""

    def rows(part: list[Any]) -> Component:
        return html.Ul([html.Li(show(item)) for item in part], className="result-list")

    if len(items) <= first + 1:
        return rows(items)
    more = html.Summary(f"{len(items) - first:,} more")
    tail = html.Details([more, rows(items[first:])], className="advanced small")
    return html.Div([rows(items[:first]), tail])


def spread(left: Any, right: Any) -> Component:
    return html.Div([left, html.Span(right, className="muted")], className="result-spread")


def _link(label: str, **selection: str) -> Component:
    return html.Button(
        label, className="result-link", type="button", **action("result-select", **selection)
    )
