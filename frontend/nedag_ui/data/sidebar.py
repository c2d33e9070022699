"""The checks with their one-click fixes, and the changes made so far."""

import json
from typing import Any

from dash import html
from dash.development.base_component import Component

from nedag_ui.client import api
from nedag_ui.components import action, icon_button, notice, section, text_button
from nedag_ui.data.overrides import overrides

_MOST_SHOWN = 60
_LATEST_FILES = 3


def sidebar(dataset: dict[str, Any]) -> list[Component]:
    changes = [*_changes(dataset["reading"]), *_other_files(dataset["id"])]
    return changes if dataset["problem"] else [*_checks(dataset["notices"]), *changes]


def fix_buttons(fixes: list[dict[str, Any]]) -> list[Component]:
    return [text_button(fix["label"], **_patching(fix["reading"])) for fix in fixes]


def _patching(patch: dict[str, Any]) -> dict[str, Any]:
    return action("patch-reading", patch=json.dumps(patch))


def _checks(notices: list[dict[str, Any]]) -> list[Component]:
    if not notices:
        return [section("Checks", notice("The checks found nothing to mend.", "success"))]
    questions = [_check(each) for each in notices if each.get("asks")]
    others = [_check(each) for each in notices if not each.get("asks")]
    parts = (("Before you run", questions), ("Checks", others))
    return [section(title, *cards) for title, cards in parts if cards]


def _check(found: dict[str, Any]) -> Component:
    buttons = fix_buttons(found["fixes"])
    extras = [html.Div(buttons, className="row wrap")] if buttons else []
    return notice(found["message"], found["level"], *extras)


def _changes(reading: dict[str, Any]) -> list[Component]:
    made = list(overrides(reading))
    if not made:
        return []
    items = [
        html.Li(
            [
                html.Span(words, className="grow small"),
                icon_button("x", f"Take back: {words}", title="Take back", **_patching(patch)),
            ]
        )
        for words, patch in made[:_MOST_SHOWN]
    ]
    if len(made) > _MOST_SHOWN:
        items.append(html.Li(f"And {len(made) - _MOST_SHOWN} more.", className="muted small"))
    reset = text_button("Take back all", "rotate-ccw", **action("reset-reading"))
    note = html.P("Your file itself is never changed.", className="muted small")
    return [section("Your changes", html.Ul(items, className="plain-list"), html.Div(reset), note)]


def _other_files(dataset_id: str) -> list[Component]:
    items = [
        html.Li(
            [
                html.Span(
                    [
                        other["name"],
                        html.Br(),
                        html.Time(
                            dateTime=other["created_at"],
                            className="muted",
                            id=f"added-{other['id']}",
                        ),
                    ],
                    className="grow small",
                ),
                icon_button(
                    "undo-2",
                    f"Go back to {other['name']}",
                    title="Go back to this file",
                    **action("restore-table", table=other["id"]),
                ),
            ]
        )
        for other in api().get(f"/datasets/{dataset_id}/others")
    ]
    lists: list[Component] = [html.Ul(items[:_LATEST_FILES], className="plain-list")]
    if earlier := items[_LATEST_FILES:]:
        summary = html.Summary(f"{len(earlier)} more", className="small")
        lists.append(html.Details([summary, html.Ul(earlier, className="plain-list")]))
    note = html.P("Each keeps the reading choices that it had.", className="muted small")
    return [section("Other files", *lists, note)] * bool(items)
