"""What differs between two groups: a page of the Ask step, for a table with a column of groups."""

import json
from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, dcc, html, no_update
from dash.development.base_component import Component

from nedag.look import Titles, counted
from nedag_ui import ids, theme
from nedag_ui.canvas import BASE_STYLESHEET, canvas, edge_id, node_id, nodes_data
from nedag_ui.client import ApiError, Json, api
from nedag_ui.components import (
    attributes,
    button,
    chooser,
    empty_state,
    icon,
    json_link,
    notice,
    step_url,
)
from nedag_ui.results.plots import groups_plot
from nedag_ui.results.widgets import hint

QUESTION = "What differs between two groups?"

_COLUMN, _FIRST, _SECOND, _SUBMIT = (f"groups-{n}" for n in ("column", "first", "second", "submit"))
_CHOICES, _FOUND, _MAIN, _LIST = (f"groups-{n}" for n in ("choices", "found", "main", "list"))
_CANVAS, _LINK, _PLOT = (f"groups-{n}" for n in ("canvas", "link", "plot"))
_FEWEST_ROWS, _MOST_GROUPS = 15, 20
_DRAWN = 3.0  # nats; pooling also gives links that only stand in for a difference
_DIFFERS = "#8a4fa8"

_RULES: dict[str, Json] = {
    "edge": {"line-color": theme.STRONG_LINE, "target-arrow-color": theme.STRONG_LINE},
    "edge.same": {"events": "no", "width": 1.5},
    "edge.differs": {
        "width": 4.5,
        "line-color": _DIFFERS,
        "target-arrow-color": _DIFFERS,
        "label": "data(mark)",
        "font-family": theme.CANVAS_FONT,
        "font-size": 12,
        "text-background-color": theme.SURFACE,
        "text-background-opacity": 0.9,
        "text-events": "yes",
    },
}
_STYLESHEET = [*BASE_STYLESHEET, *({"selector": s, "style": rule} for s, rule in _RULES.items())]


def link_to(project: Json) -> Component | None:
    """The way here, if the project's table has a column of groups."""
    if not _group_columns(project):
        return None
    link = dcc.Link(
        [icon("split"), QUESTION],
        step_url(project["id"], "groups"),
        className="text-button groups-way",
    )
    return html.Div(link, className="section ask-kept")


def layout(project: Json) -> Component:
    back = dcc.Link(
        [icon("arrow-left"), "Ask about an effect"],
        step_url(project["id"], "ask"),
        className="text-button quiet",
    )
    if not (columns := _group_columns(project)):
        text = (
            f"This needs both groups in one table, with at least {_FEWEST_ROWS} rows each and a "
            "column that names them. Take back any filter that keeps only one."
        )
        return empty_state("split", "No groups to compare", text, back)
    titles = {name: column["title"] for name, column in columns.items()}
    form = [
        html.Div(back),
        chooser(_COLUMN, "Column of groups", titles, next(iter(columns))),
        html.Div(
            [chooser(_FIRST, "Compare", {}), chooser(_SECOND, "With", {})], className="ask-pair"
        ),
        button("Find what differs", id=_SUBMIT, variant="filled"),
    ]
    start = empty_state(
        "split",
        QUESTION,
        "NEDAG learns one graph, and tests each link for a curve that differs between the groups. "
        "Groups that differ only in their means give nothing. No run is needed.",
    )
    return html.Div(
        [
            html.Aside(
                [html.Div(form, className="section"), html.Div(id=_LIST)],
                className="sidebar ask-side",
                **attributes(aria_label="Question"),
            ),
            html.Section(
                start, id=_MAIN, className="groups-main", **attributes(aria_label="Answer")
            ),
            dcc.Store(_CHOICES, data=columns),
            dcc.Store(_FOUND),
        ],
        className="workspace ask",
    )


def register(app: Dash) -> None:
    @app.callback(
        *(Output(id, key) for id in (_FIRST, _SECOND) for key in ("data", "value")),
        Input(_COLUMN, "value"),
        State(_CHOICES, "data"),
    )
    def offer(column: str, columns: Json) -> tuple[Any, ...]:
        levels = columns[column]["levels"]
        return levels, levels[0], levels, levels[1]

    @app.callback(
        Output(_MAIN, "children"),
        Output(_LIST, "children"),
        Output(_FOUND, "data"),
        Input(_SUBMIT, "n_clicks"),
        State(ids.PROJECT, "data"),
        State(ids.TABLE, "data"),
        *(State(id, "value") for id in (_COLUMN, _FIRST, _SECOND)),
        running=[(Output(_SUBMIT, "loading"), True, False)],
        prevent_initial_call=True,
    )
    def compare(_: int, project: str, table: str, column: str, *levels: str) -> tuple[Any, ...]:
        try:
            found = api().post(
                f"/datasets/{table}/differ", json={"group": column, "levels": levels}
            )
        except ApiError as error:
            data = dcc.Link("Go to Data", step_url(project, "data"), className="text-button")
            return notice(error.message, "error", html.Div(data)), None, None
        variables = api().get(f"/datasets/{table}/variables")
        titles = Titles({each["name"]: each["label"] for each in variables if each["label"]})
        return _answer(found, titles), _links(found, titles), found | {"titles": titles}

    @app.callback(
        Output(_LINK, "value"), Input(_CANVAS, "selectedEdgeData"), prevent_initial_call=True
    )
    def follow_canvas(edges: list[Json] | None) -> Any:
        return edges[-1]["place"] if edges else no_update

    @app.callback(Output(_PLOT, "children"), Input(_LINK, "value"), State(_FOUND, "data"))
    def show_curves(place: str, found: Json) -> list[Any]:
        link, names = found["links"][int(place)], [group["level"] for group in found["groups"]]
        title = Titles(found["titles"]).arrow(link["source"], link["target"])
        said = [
            html.P([html.Strong(f"{name}. "), curve["meaning"]])
            for name, curve in zip(names, link["curves"], strict=False)
        ]
        plot = groups_plot(link["curves"], names) if link["curves"] else None
        facts = hint(f"Adjusted {_p(link['adjusted_p'])}; on its own, {_p(link['p'])}.")
        return [html.H2(title), facts, plot, *said]


def _group_columns(project: Json) -> Json:
    """Those of two groups first, with the levels that have enough rows."""
    table = project["dataset"] and api().get(f"/datasets/{project['dataset']['id']}")
    found = {}
    for column in table["columns"] if table and table["variables"] > 2 else []:
        named = column["used"] and (column["kind"] != "numeric" or column["ordered"])
        levels = [level["label"] for level in column["levels"] if level["count"] >= _FEWEST_ROWS]
        few = len(levels) >= 2 and len(column["levels"]) <= _MOST_GROUPS
        if few and (named or column["role"] in ("batch", "condition")):
            found[column["name"]] = {"title": column["label"] or column["name"], "levels": levels}
    return dict(sorted(found.items(), key=lambda item: len(item[1]["levels"]) > 2))


def _p(value: float) -> str:
    return "p < 0.0001" if value < 1e-4 else f"p = {value:.2g}"


def _answer(found: Json, titles: Titles) -> list[Any]:
    sizes = " and ".join(f"{counted(g['rows'], 'row')} of {g['level']}" for g in found["groups"])
    head = [
        html.P(found["sentence"], className="ask-sentence", role="status"),
        hint(
            f"From {sizes}. Thick links differ, and carry their adjusted p-value; about one in "
            "twenty may be chance. The test is of the link, and does not prove its direction."
        ),
    ]
    parts = [_graph(found, titles)] if found["links"] else []
    if any(link["differs"] for link in found["links"]):
        parts.append(html.Div(id=_PLOT, className="groups-plot stack", tabIndex=0))
    return [html.Div(head, className="groups-head"), html.Div(parts, className="groups-views")]


def _graph(found: Json, titles: Titles) -> Component:
    drawn = [
        (at, link)
        for at, link in enumerate(found["links"])
        if link["differs"] or (link["pooled"] and link["evidence"] > _DRAWN)
    ]
    pairs = [[link["source"], link["target"]] for _, link in drawn]
    nodes = nodes_data(list(dict.fromkeys(name for pair in pairs for name in pair)), titles)
    wanted = {"names": [node["name"] for node in nodes], "edges": pairs, "room": [1000, 850]}
    labels = {node["name"]: node["label"] for node in nodes}
    places = api().post("/layout", json=wanted | {"labels": labels})["positions"] if nodes else {}
    elements: list[Json] = [
        {"data": node, "position": dict(zip("xy", places[node["name"]], strict=True))}
        for node in nodes
    ]
    for (at, link), (source, target) in zip(drawn, pairs, strict=True):
        data = {"id": edge_id(source, target), "source": node_id(source), "target": node_id(target)}
        data |= {"place": str(at), "mark": _p(link["adjusted_p"])}
        elements.append({"data": data, "classes": "differs" if link["differs"] else "same"})
    label = "The graph of both groups. The links that differ are listed beside it."
    options = {"layout": {"name": "preset", "fit": True, "padding": 30}, "maxZoom": 1.5}
    # A new key makes a new canvas, which fits the new graph.
    key = json.dumps([found["group"], found["groups"], pairs])
    return html.Div(
        canvas(_CANVAS, elements, _STYLESHEET, label, **options), key=key, className="groups-graph"
    )


def _links(found: Json, titles: Titles) -> list[Any]:
    def said(link: Json) -> str:
        return f"{titles.arrow(link['source'], link['target'])} ({_p(link['adjusted_p'])})"

    differing = [link for link in found["links"] if link["differs"]]
    radios = [dmc.Radio(said(link), value=str(at), size="xs") for at, link in enumerate(differing)]
    label = "Links that differ (adjusted p)"
    chosen = dmc.RadioGroup(dmc.Stack(radios, gap=8, mt=8), id=_LINK, value="0", label=label)
    others = [html.Li(said(link)) for link in found["links"][len(differing) :]]
    rest = [
        html.Summary(counted(len(others), "other link")),
        html.Ul(others, className="plain-list"),
    ]
    links = [{key: link[key] for key in link if key != "curves"} for link in found["links"]]
    saved = {key: found[key] for key in ("group", "groups", "method")} | {"links": links}
    download = json_link("Download as JSON", "differences.json", saved)
    warnings = [each for each in found["notices"] if each["level"] == "warning"]
    parts = [
        chosen if radios else None,
        html.Details(rest, className="advanced small") if others else None,
        html.Details([html.Summary("Method"), hint(found["method"])], className="advanced small"),
        html.Div(download),
        *(notice(each["message"], "warning") for each in warnings),
    ]
    return [html.Div(parts, className="section ask-kept")]
