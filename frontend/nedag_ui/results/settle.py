"""What to settle next: questions for the expert, and experiments."""

from collections import Counter
from typing import Any

from dash import html
from dash.development.base_component import Component

from nedag import look
from nedag.look.words import CHANCES
from nedag_ui.client import Json
from nedag_ui.components import notice
from nedag_ui.results.corrections import correction_button
from nedag_ui.results.widgets import (
    edge_link,
    facts,
    hint,
    listing,
    small_button,
    spread,
    titles_of,
    variable_link,
)

_MOST_NAMED = 6


def settle(result: Json, unsettable: list[str]) -> list[Any]:
    """`unsettable` are the variables that the user has ruled out for an experiment."""
    record, titles = result["graph"], titles_of(result)
    fixed = Counter(look.standing(e["direction"], e.get("leaning")) for e in result["edges"])
    counts = facts(
        (word, look.counted(fixed[key], "edge")) for key, word in look.DIRECTIONS.items()
    )
    if not record["questions"]:
        return [counts, notice("No direction is left to settle.", "success")]
    parts: list[Any] = [
        counts,
        html.H4("From what you know"),
        hint("If you know which way one runs, click it. NEDAG requires it, and runs again."),
        listing(record["questions"], lambda item: _question(item, titles), 3),
    ]
    if experiments := record.get("next_experiments"):
        possible = [item for item in experiments if item["variable"] not in unsettable]
        ruled_out = look.counted(len(experiments) - len(possible), "variable")
        parts += [
            html.H4("By experiment"),
            hint("Set one variable at random over its usual range, and measure the others."),
            listing(possible, lambda item: _experiment(item, titles), 2),
            html.Div(small_button(f"Bring back {ruled_out} ruled out", "result-unsettable"))
            if len(possible) < len(experiments)
            else None,
            hint(CHANCES),
        ]
    return parts


def _question(item: Json, titles: look.Titles) -> list[Component]:
    a, b = item["source"], item["target"]
    fewest, most = sorted([item["orients_if_kept"], item["orients_if_reversed"]])
    gain = f"Settles {most} more" if fewest == most else f"Settles up to {most} more"
    answers = [correction_button("require", *p, titles.arrow(*p)) for p in [(a, b), (b, a)]]
    return [
        spread(edge_link(a, b, titles, f"{titles[a]} and {titles[b]}"), gain if most else ""),
        html.Div(answers, className="result-answers"),
    ]


def _experiment(item: Json, titles: look.Titles) -> list[Component]:
    name, edges = item["variable"], item["edges"]
    named = [f"{titles[a]} – {titles[b]}" for a, b in edges[:_MOST_NAMED]]
    more = f" and {len(edges) - len(named)} more" * (len(edges) > len(named))
    return [
        spread(html.Span(["Set ", variable_link(name, titles)]), f"about {item['rows']:,} rows"),
        html.P(f"Would orient {', '.join(named)}{more}."),
        html.Div(small_button("It cannot be set", "result-unsettable", variable=name)),
    ]
