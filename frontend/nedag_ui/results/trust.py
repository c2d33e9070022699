"""The Trust tab: open directions, stability, disagreements, absent edges and model checks."""

from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, html
from dash.development.base_component import Component

from nedag import look
from nedag.look.edges import STABLE
from nedag_ui.client import Json, api
from nedag_ui.components import attributes, chooser, icon, notice
from nedag_ui.results import ids
from nedag_ui.results.edge import absence_answer
from nedag_ui.results.settle import settle
from nedag_ui.results.widgets import (
    draws_of,
    edge_link,
    hint,
    likeliest_absent,
    listing,
    result_of,
    small_button,
    spread,
    stability_of,
    titles_of,
    variable_link,
)

_TOPICS = {
    "settle": "What to settle next",
    "stability": "Stability",
    "disagreements": "Where the data disagree with you",
    "absent": "Why is there no edge?",
    "checks": "Model checks",
}
_DISAGREEMENTS = {
    "required_unsupported": "Required, without support",
    "guess_dropped": "Guess dropped",
    "opposite_sign": "Opposite sign",
    "guess_reversed": "Guess reversed",
    "kept_out": "Kept out by your knowledge",
}


def panel() -> Component:
    return html.Div([_topic(topic, title) for topic, title in _TOPICS.items()])


def stability(result: Json, job: Json | None) -> list[Any]:
    """`job` is the run's latest request for draws."""
    draws, status = draws_of(result), job and job["status"]
    parts: list[Any] = []
    if draws:
        parts = _stability_findings(result, draws)
    else:
        parts = [hint("Learn again on random subsamples of the rows, to see which edges hold.")]
    if status in ("queued", "running"):
        return [*parts, notice("Checking now. You can go on looking at this result.")]
    if job and status == "failed":
        parts.append(notice(f"The check failed. {job['error']['message']}", "error"))
    count = dmc.TextInput(
        id="result-draws", label="Subsamples", value=str(draws or 20), size="xs", w=90
    )
    ask = small_button("Check again" if draws else "Check stability", "result-stability", "repeat")
    return [*parts, html.Div([count, ask], className="row result-form")]


def disagreements(result: Json) -> list[Any]:
    def row(item: Json) -> list[Any]:
        return [
            spread(edge_link(item["source"], item["target"], titles), look.nats(item["evidence"])),
            html.P([html.Strong(f"{_DISAGREEMENTS[item['kind']]}. "), item["message"]]),
        ]

    record, titles = result["graph"], titles_of(result)
    if record["disagreements"]:
        return [listing(record["disagreements"], row)]
    if any(record["knowledge"][kind] for kind in ("required", "forbidden", "initial", "tiers")):
        return [notice("Nothing in the data speaks against your knowledge.", "success")]
    return [hint("This run was given no knowledge to disagree with.")]


def absent(result: Json) -> list[Any]:
    def candidate(pair: tuple[str, str, float]) -> Component:
        a, b, chance = pair
        return spread(edge_link(a, b, titles, f"{titles[a]} and {titles[b]}"), look.odds(chance))

    titles = titles_of(result)
    names = {node["id"]: node.get("label") or node["id"] for node in result["nodes"]}
    ends = [
        chooser(f"result-absent-{end.lower()}", end, names, size="xs") for end in ("From", "To")
    ]
    answer = html.Div(id="result-absent-answer", className="stack", role="status")
    parts: list[Any] = [html.Div(ends, className="result-choices"), answer]
    if pairs := likeliest_absent(result):
        parts += [html.H4("The likeliest links that are not drawn"), listing(pairs, candidate)]
    return parts


def checks(result: Json) -> list[Any]:
    """The few worst misfits with their remedies, and then the share explained of each variable."""

    def misfit(item: Json) -> list[Any]:
        grade = html.Strong(item["grade"].capitalize(), className=f"grade-{item['grade']}")
        remedy = html.P([html.Strong("What to do. "), item["remedy"]]) if item["remedy"] else None
        return [
            spread(variable_link(item["variable"], titles), grade),
            html.P(item["message"]),
            remedy,
        ]

    def explained(node: Json) -> Component:
        share = look.percent(node["r2_held_out"]) if node["id"] in caused else "No causes"
        return spread(variable_link(node["id"], titles), share)

    titles = titles_of(result)
    caused = {edge["target"] for edge in result["edges"]}
    nodes = sorted(result["nodes"], key=lambda node: -node["r2_held_out"])
    # The first release stored warnings, and no grades.
    misfits = result["graph"].get("misfits") or [
        {"variable": node["id"], "grade": "warning", "message": warning, "remedy": ""}
        for node in nodes
        for warning in node.get("warnings", [])
    ]
    if any(item["grade"] != "slight" for item in misfits):
        verdict = notice("Worst first. Round these, treat edges as associations.", "warning")
    else:
        found = "Only slight misfits, which are unlikely to change the graph."
        verdict = notice(found if misfits else "Every variable passes its checks.", "success")
    advice = "Share explained on unseen rows (held-out R²). Click a name for its residual plot."
    return [verdict, listing(misfits, misfit, 3), hint(advice), listing(nodes, explained, first=12)]


def register(app: Dash) -> None:
    views = [disagreements, absent, checks]
    unfinished = hint("This needs a finished run.")

    @app.callback(
        *(Output(f"trust-{view.__name__}", "children") for view in views),
        Input(ids.RUN, "data"),
        prevent_initial_call=True,
    )
    def show(run: Json | None) -> list[Any]:
        result = result_of(run)
        return [view(result) if result else unfinished for view in views]

    @app.callback(
        Output("trust-settle", "children"),
        Input(ids.RUN, "data"),
        Input(ids.UNSETTABLE, "data"),
        prevent_initial_call=True,
    )
    def show_next_steps(run: Json | None, unsettable: list[str] | None) -> Any:
        result = result_of(run)
        return settle(result, unsettable or []) if result else unfinished

    @app.callback(
        Output("trust-stability", "children"),
        Input(ids.RUN, "data"),
        Input(ids.STABILITY, "data"),
        prevent_initial_call=True,
    )
    def show_stability(run: Json | None, job: Json | None) -> Any:
        result = result_of(run)
        return stability(result, job) if result else unfinished

    @app.callback(
        Output("result-absent-answer", "children"),
        Input("result-absent-from", "value"),
        Input("result-absent-to", "value"),
        State(ids.RUN, "data"),
        prevent_initial_call=True,
    )
    def explain(source: str | None, target: str | None, run: Json) -> Any:
        result = result_of(run)
        if result is None or source is None or target is None:
            return None
        if source == target:
            return hint("Choose two different variables.")
        if any((edge["source"], edge["target"]) == (source, target) for edge in result["edges"]):
            return notice(
                ["The graph has this edge: ", edge_link(source, target, titles_of(result))]
            )
        pair = {"source": source, "target": target}
        return absence_answer(api().get(f"/runs/{run['id']}/why-absent", params=pair), result)


def _topic(topic: str, title: str) -> Component:
    body = html.Section(
        id=f"trust-{topic}", className="stack small", **attributes(aria_label=title)
    )
    summary = html.Summary([title, icon("chevron-down")])
    return html.Details([summary, body], className="result-topic", open=topic == "settle")


def _stability_findings(result: Json, draws: int) -> list[Any]:
    def row(edge: Json) -> list[Any]:
        bar = html.Progress(value=str(edge["stability"]), max="1", **attributes(aria_hidden="true"))
        link = edge_link(edge["source"], edge["target"], titles)
        return [spread(link, bar), hint(stability_of(edge, draws))]

    titles = titles_of(result)
    edges = sorted(result["edges"], key=lambda edge: edge["stability"])
    steady = sum(edge["stability"] >= STABLE for edge in edges)
    misses = result["graph"]["stability"]["near_misses"]
    verdict = f"{steady} of {look.counted(len(edges), 'edge')} came back the same way"
    return [
        html.P(f"{verdict} in at least 90% of {look.counted(draws, 'subsample')}."),
        html.Div([html.H4("Least stable first"), listing(edges, row, 4)]) if edges else None,
        html.Div([html.H4("Narrowly missed"), listing(misses, row, 4) if misses else hint("None")]),
    ]
