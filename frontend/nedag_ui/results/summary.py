"""What the side panel says about a run as a whole."""

import json
from collections import Counter
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from nedag import look
from nedag.look.edges import STABLE
from nedag_ui.client import Json
from nedag_ui.components import action, icon, json_link, notice, step_url
from nedag_ui.results.widgets import (
    advanced,
    draws_of,
    facts,
    hint,
    listing,
    method_name,
    small_button,
    titles_of,
    variable_link,
)

_FEW_ROWS = 200
_FIRST_NOTICES = 3


def heading(run: Json | None) -> list[Any]:
    if run is None:
        return [html.H2("No run yet")]
    name = html.Span(method_name(run["settings"]), className="result-badge")
    return [html.H2(f"Run {run['number']}"), name]


def summary(result: Json, project_id: str, outdated: str | None, changes: Json | None) -> list[Any]:
    """`outdated` says what has changed since the run. `changes` compares it with the one before."""
    record, edges = result["graph"], result["edges"]
    size = [
        (len(edges), "edge", "edges"),
        (len(result["nodes"]), "variable", "variables"),
        (record["rows_used"], "row", "rows"),
    ]
    tiles = [html.Div([html.Strong(f"{n:,}"), one if n == 1 else many]) for n, one, many in size]
    notices = sorted(record["notices"], key=lambda item: item["level"] != "warning")
    notes = [_notice(item, fixable=outdated is None) for item in notices]
    guess = small_button(
        "Start the next run from this graph", "result-correct", "redo-dot", kind="guess"
    )
    reading = json_link("Save the reading file", "reading.json", record["reading"])
    return [
        html.Div(tiles, className="result-tiles"),
        notice(f"{outdated} since this run. Press Run to learn again.", "warning")
        if outdated
        else None,
        hint("Click an edge or a variable to see what lies behind it.") if edges else None,
        _cautions(result) if edges else _why_empty(result, project_id),
        _shifts(record["shifts"], titles_of(result)) if record.get("shifts") else None,
        _changes(changes) if changes else None,
        html.Div(guess) if edges else None,
        *notes[:_FIRST_NOTICES],
        _more_notices(notes[_FIRST_NOTICES:]) if len(notes) > _FIRST_NOTICES else None,
        advanced(facts(_settings(record)), html.Div(reading)),
    ]


def unfinished(run: Json | None, project_id: str) -> list[Any]:
    if run is None:
        return [hint("Details of the graph appear here after the first run.")]
    if run["status"] in ("queued", "running"):
        return [hint("The graph forms as NEDAG learns. You can leave this page; the run goes on.")]
    if run["status"] == "cancelled":
        return [notice("This run was cancelled. Press Run to start another.")]
    links = [
        dcc.Link(label, href=step_url(project_id, step), className="text-button")
        for label, step in [("Check the data", "data"), ("Check the knowledge", "knowledge")]
    ]
    return [
        notice([html.Strong("This run failed. "), run["error"]["message"]], "error"),
        hint("Your data and knowledge are as you left them. Press Run to try again."),
        html.Div(links, className="row wrap"),
    ]


def _notice(item: Json, fixable: bool) -> Component:
    fixes = [
        small_button(
            f"{fix['label']} and run again",
            "result-correct",
            kind="fix",
            reading=json.dumps(fix["reading"]),
        )
        for fix in item["fixes"]
        if fixable
    ]
    return notice(item["message"], item["level"], *map(html.Div, fixes))


def _more_notices(notes: list[Component]) -> Component:
    label = html.Summary(look.counted(len(notes), "more notice"))
    return html.Details([label, html.Div(notes, className="stack")], className="advanced")


def _cautions(result: Json) -> Component:
    directions = Counter(edge["direction"] for edge in result["edges"])
    failing = sum(bool(node.get("warnings")) for node in result["nodes"])
    draws = draws_of(result)
    steady = sum(edge.get("stability", 0) >= STABLE for edge in result["edges"])
    lines: list[tuple[str, str | int, str]] = [
        (
            "Undetermined directions",
            f"{directions['undetermined']} of {len(result['edges']):,}",
            "settle",
        ),
        (
            "Stable edges",
            f"{steady} of {len(result['edges']):,}" if draws else "Not checked",
            "stability",
        ),
        ("Disagreements with you", len(result["graph"]["disagreements"]), "disagreements"),
        ("Variables that fail a check", failing, "checks"),
    ]
    rows = [
        html.Li(
            html.Button(
                [html.Span(label, className="grow"), html.Strong(value), icon("chevron-right")],
                className="text-button",
                **action("result-trust", topic=topic),
            )
        )
        for label, value, topic in lines
    ]
    return html.Div([html.H4("How far to trust it"), html.Ul(rows, className="result-cautions")])


def _why_empty(result: Json, project_id: str) -> Component:
    record = result["graph"]
    if record["settings"].get("edges") == 0:
        return notice("The graph is empty because this run was asked to keep 0 edges.")
    reasons = ["A missing edge is no proof of no effect. Ask says how large one could be."]
    if record["rows_used"] < _FEW_ROWS:
        reasons.append(
            f"With {look.counted(record['rows_used'], 'row')}, only strong effects show."
        )
    if any(record["knowledge"][key] for key in ("forbidden", "no_edges_within_tiers")):
        reasons.append("Your knowledge rules some edges out.")
    reasons.append("Skewed columns can hide an effect; Data offers a logarithm for them.")
    return notice(
        [
            html.Strong("No edges were found. "),
            "No allowed cause predicts another variable better than chance would.",
        ],
        "info",
        html.Ul([html.Li(reason) for reason in reasons], className="result-reasons"),
        html.Div(
            [
                small_button("Ask about a pair", "result-trust", topic="absent"),
                dcc.Link("Check the data", step_url(project_id, "data"), className="text-button"),
            ],
            className="row wrap",
        ),
    )


def _shifts(shifts: list[Json], titles: look.Titles) -> Component:
    def row(shift: Json) -> list[Any]:
        return [variable_link(shift["variable"], titles), html.P(shift["message"])]

    return html.Div([html.H4("Shifts that the graph is adjusted for"), listing(shifts, row, 2)])


def _changes(changes: Json) -> Component:
    counts = [f"{len(changes[k])} {k}" for k in ("added", "lost", "reversed") if changes[k]]
    if not counts:
        return hint(f"The same edges as run {changes['number']}.")
    show = small_button(
        "Compare", "result-compare", "git-compare", other=changes["id"], number=changes["number"]
    )
    text = html.Span(f"Since run {changes['number']}: {', '.join(counts)}", className="grow small")
    return html.Div([text, show], className="row")


def _settings(record: Json) -> list[tuple[str, Any]]:
    settings, seconds = record["settings"], record["seconds"]
    return [
        ("Table", record["data_file"] or None),
        ("Time to learn", f"{seconds:.1f} s" if seconds < 90 else f"{seconds / 60:.0f} min"),
        ("Noise", {"flexible": "Any shape", "gaussian": "Gaussian"}[settings["noise"]]),
        ("Likelihood", settings["likelihood"].capitalize()),
        ("Seed", str(record["seed"])),
        ("NEDAG version", record["nedag_version"]),
    ]
