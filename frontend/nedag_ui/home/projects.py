"""The list of projects."""

from datetime import datetime
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from nedag_ui.components import action, counted, icon_button


def project_list(projects: list[dict[str, Any]], accounts: bool, now: datetime) -> Component:
    if not projects:
        text = "Your projects will appear here. Every edit is saved as you make it."
        return html.P(text, className="no-projects card muted")
    return html.Ul(
        [_row(project, accounts, now) for project in projects], className="projects card"
    )


def time_ago(moment: datetime, now: datetime) -> str:
    minutes = int((now - moment).total_seconds() // 60)
    if minutes < 1:
        return "just now"
    if minutes < 60:
        return f"{counted(minutes, 'minute')} ago"
    if minutes < 24 * 60:
        return f"{counted(minutes // 60, 'hour')} ago"
    if minutes < 14 * 24 * 60:
        return f"{counted(minutes // (24 * 60), 'day')} ago"
    return f"on {moment.day} {moment:%B %Y}"


def _row(project: dict[str, Any], accounts: bool, now: datetime) -> Component:
    name = project["name"]
    facts = [
        project["dataset"]["name"] if project["dataset"] else "No table yet",
        counted(project["run_count"], "run") if project["run_count"] else "Not run yet",
        f"Changed {time_ago(datetime.fromisoformat(project['updated_at']), now)}",
    ]
    if not project["is_owner"]:
        facts.append(f"Shared by {project['owner']}")
    elif project["shared_with"]:
        facts.append(f"Shared with {', '.join(project['shared_with'])}")

    def tool(icon_name: str, verb: str, does: str) -> Component:
        return icon_button(
            icon_name, f"{verb} {name}", title=verb, **action(does, project=project["id"])
        )

    tools = [tool("pencil", "Rename", "rename"), tool("download", "Export", "export-project")]
    if not project["is_owner"]:
        tools.append(tool("user-minus", "Leave", "leave-project"))
    else:
        tools += [tool("users", "Share", "share")] if accounts else []
        tools.append(tool("trash-2", "Delete", "delete-project"))
    link = dcc.Link(
        [
            html.Strong(name, className="clipped"),
            html.Span(" · ".join(facts), className="muted small clipped"),
        ],
        href=f"/projects/{project['id']}",
        className="project-link",
    )
    return html.Li([link, *tools], key=project["id"])
