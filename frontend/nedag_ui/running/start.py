"""Queues a run and takes the user to it."""

from time import time
from typing import Any

import dash

from nedag_ui.client import ApiError, api

STARTED, ASKED = "run-started", "run-asked"


def start_run(project_id: str, settings: dict[str, Any]) -> None:
    """Learn from the project's present data and knowledge. Call it inside a callback."""
    dataset = api().get(f"/projects/{project_id}")["dataset"]
    if dataset is None:
        raise ApiError(422, "no_data", "There is no table to learn from yet. Add one under Data.")
    try:
        run = api().post("/runs", json={"dataset_id": dataset["id"], "settings": settings})
    except ApiError as error:
        if "question" not in error.details:
            raise
        dash.set_props(ASKED, {"data": {**error.details, "dataset": dataset["id"], "at": time()}})
        return
    dash.set_props(STARTED, {"data": {"project": project_id, "run": run["id"]}})
