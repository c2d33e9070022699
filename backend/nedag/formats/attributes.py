"""A result as flat attributes, for formats that hold no lists or objects."""

import json
import re
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel

from nedag.knowledge import Knowledge
from nedag.notices import Notice, listed
from nedag.result import Result

Flat = dict[str, str | bool | int | float]

_PARTS = {
    "forbidden": "forbidden edges",
    "tiers": "tiers",
    "confidence": "confidences",
    "signs": "signs",
    "undirected": "undirected guesses",
    "hidden": "unmeasured causes",
    "selected": "selection nodes",
}


def flat(model: BaseModel, *leave_out: str) -> Flat:
    """Fields that are not set are absent, and nested ones become JSON text."""
    fields = model.model_dump(mode="json", exclude_none=True, exclude=set(leave_out))
    return {key: _plain(value) for key, value in fields.items() if value is not None}


def _plain(value: Any) -> str | bool | int | float:
    if not isinstance(value, list | dict):
        return value
    # DOT cannot quote a backslash before a quote, so those two are spelled by their numbers.
    text = json.dumps(value, ensure_ascii=False)
    return re.sub(r'\\(["\\])', lambda escape: f"\\u{ord(escape[1]):04x}", text)


def graph_attributes(result: Result) -> Flat:
    name = f"NEDAG graph of {result.graph.data_file}" if result.graph.data_file else "NEDAG graph"
    return {"name": name, "method": result.graph.settings.method, **flat(result.graph)}


def as_text(value: str | bool | int | float) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def left_out(knowledge: Knowledge, tool: str, keys: Iterable[str]) -> list[Notice]:
    """A warning that names those of the `keys` which the knowledge uses and a file lacks."""
    lost = [_PARTS[key] for key in keys if getattr(knowledge, key)]
    message = f"{tool} has no place for your {listed(lost)}. The JSON export keeps everything."
    return [Notice(code="left_out", message=message, level="warning")] if lost else []
