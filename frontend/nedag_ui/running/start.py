"""Queues a run and takes the user to it."""

from typing import Any

import dash

from nedag_ui.client import ApiError, api

STARTED = "run-started"


def start_run(project_id: str, settings: dict[str, Any]) -> None:
    """Learn from the project's present data and knowledge. Call it inside a callback."""
    dataset = api().get(f"/projects/{project_id}")["dataset"]
    if dataset is None:
        raise ApiError(422, "no_data", "There is no table to learn from yet. Add one under Data.")
    run = api().post("/runs", json={"dataset_id": dataset["id"], "settings": settings})
    dash.set_props(STARTED, {"data": {"project": project_id, "run": run["id"]}})
