"""Refuse a body that is too large, and JSON that would trouble whatever handles it next."""

import json
import math
from dataclasses import dataclass
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nedag.errors import NedagError
from nedag_api.guard.login import API
from nedag_store.config import MB, Config


@dataclass(frozen=True)
class JsonLimits:
    levels: int
    values: int


# FastAPI validates a body on the event loop, in a time that grows with its values. Knowledge
# about every pair of 200 variables has 120,000.
FOR_API = JsonLimits(levels=20, values=200_000)
# The page's callbacks carry component trees and whole results.
FOR_PAGE = JsonLimits(levels=100, values=2_000_000)
PAGE_MB = 32
# What a form adds to the file that it carries.
_FORM_BYTES = 1 << 18


def too_large(what: str, limit_mb: float) -> NedagError:
    return NedagError(
        "too_large",
        f"The {what} is larger than the limit of {limit_mb:g} MB. Send a smaller one.",
        {"limit_mb": limit_mb},
    )


class LimitBodies:
    def __init__(self, app: ASGIApp, config: Config) -> None:
        self.app = app
        self.json_mb = config.max_json_mb
        self.file_mb = {
            f"{API}/datasets": config.max_upload_mb,
            f"{API}/projects/import": config.max_archive_mb,
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] in ("GET", "HEAD"):
            return await self.app(scope, receive, send)
        request = Request(scope)
        media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        for_api = scope["path"].startswith(f"{API}/")
        if for_api and media_type == "multipart/form-data":
            graph = scope["path"].endswith(("/knowledge/import", "/compare"))
            other_mb = self.file_mb[f"{API}/datasets"] if graph else self.json_mb
            limit_mb = self.file_mb.get(scope["path"], other_mb)
            limited = _limited(request, receive, "file", limit_mb, _FORM_BYTES)
            return await self.app(scope, limited, send)

        limited = _limited(request, receive, "request", self.json_mb if for_api else PAGE_MB)
        body = await Request(scope, limited).body()
        if body and media_type.endswith("json"):
            await run_in_threadpool(parse_json, body, FOR_API if for_api else FOR_PAGE)
        return await self.app(scope, _replay(body, receive), send)


def parse_json(text: str | bytes, most: JsonLimits = FOR_API) -> Any:
    too_deep = NedagError("json_too_deep", f"JSON may be nested {most.levels} levels deep at most.")
    try:
        parsed = json.loads(text, parse_float=_finite, parse_constant=_finite)
        # Half of a surrogate pair is legal JSON, but cannot be stored or sent back.
        json.dumps(parsed, ensure_ascii=False).encode()
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        cause = "it holds a broken character" if isinstance(error, UnicodeError) else error
        raise NedagError("invalid_json", f"The request is not valid JSON: {cause}.") from None
    level, values = [parsed], 0
    for _ in range(most.levels):
        level = [inner for outer in level for inner in _items(outer)]
        values += len(level)
    if values > most.values:
        raise NedagError("too_large", f"JSON may hold {most.values:,} values at most. Send less.")
    if any(isinstance(item, dict | list) for item in level):
        raise too_deep
    return parsed


def _items(value: Any) -> Any:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list) else ()


def _finite(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(f"{text[:20]} is not a finite number")
    return number


def _limited(
    request: Request, receive: Receive, what: str, limit_mb: float, slack: int = 0
) -> Receive:
    """Refuse at once where the length is declared, and otherwise as soon as it is passed."""
    allowed = limit_mb * MB + slack
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and float(declared) > allowed:
        raise too_large(what, limit_mb)

    async def counted() -> Message:
        nonlocal allowed
        message = await receive()
        allowed -= len(message.get("body", b""))
        if allowed < 0:
            raise too_large(what, limit_mb)
        return message

    return counted


def _replay(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def replayed() -> Message:
        return waiting.pop() if waiting else await receive()

    return replayed
