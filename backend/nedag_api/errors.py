"""Every failure leaves as `{"error": {"code", "message", "details"}}`."""

import errno
import logging
import sqlite3
from typing import Any

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from sqlalchemy import exc as sql
from sqlalchemy.orm.exc import StaleDataError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nedag.errors import NedagError
from nedag_api.work.pool import Unfinished
from nedag_store.child import place_of

log = logging.getLogger(__name__)

# Any other code is bad input: 422.
_STATUS = {
    400: ("foreign_host", "bad_request", "upload_interrupted", "abandoned"),
    401: ("login_required", "wrong_login"),
    403: ("cross_site", "owner_only", "no_accounts", "wrong_password"),
    404: ("not_found",),
    405: ("method_not_allowed",),
    409: ("stale_revision", "run_not_finished", "stability_in_progress", "changed_meanwhile"),
    413: ("too_large",),
    424: ("download_failed",),
    429: ("too_many_runs", "too_many_logins", "too_many_tokens", "too_many_requests"),
    500: ("internal_error",),
    503: ("database_unavailable", "broker_unavailable", "out_of_memory", "interrupted"),
    507: ("disk_full",),
}
STATUS_OF = {code: status for status, codes in _STATUS.items() for code in codes}


class Problem(BaseModel):
    code: str
    message: str
    details: dict[str, Any] = {}

    @classmethod
    def of(cls, error: NedagError) -> "Problem":
        return cls(code=error.code, message=error.message, details=error.details)


class ErrorBody(BaseModel):
    error: Problem


def error_response(error: Exception) -> Response:
    ours = _restate(error)
    status = STATUS_OF.get(ours.code, 422)
    headers = dict(error.headers or {}) if isinstance(error, HTTPException) else {}
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    if status in (429, 503):
        headers["Retry-After"] = str(ours.details.get("retry_after", 5))
    body = ErrorBody(error=Problem.of(ours)).model_dump_json()
    return Response(body, status, headers, media_type="application/json")


class AnswerErrors:
    """Middleware that answers an exception in our shape, and keeps it from the server's log."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = False

        async def watch(message: Message) -> None:
            nonlocal started
            started = True
            await send(message)

        try:
            await self.app(scope, receive, watch)
        except Exception as error:
            response = error_response(error)
            if not started:
                await response(scope, receive, send)


def _restate(error: BaseException) -> NedagError:
    match error:
        case NedagError():
            return error
        case Unfinished():
            return error.error
        case RequestValidationError():
            return _invalid_request(error)
        case HTTPException():
            return _framework_error(error)
        case ClientDisconnect():
            return NedagError("upload_interrupted", "The upload was cut short. Send it again.")
        case _ if _is_disk_full(error):
            log.error("The disk is full or cannot be written")
            return NedagError(
                "disk_full",
                "The server's disk is full, so this was not saved. Earlier work is safe. "
                "Free some space, then try again.",
            )
        case _ if _lost_a_race(error):
            return NedagError(
                "changed_meanwhile", "Someone changed or deleted this meanwhile. Try again."
            )
        case sql.OperationalError() | sql.InterfaceError() | sql.TimeoutError():
            log.error("The database does not answer (%s)", type(error).__name__)
            return NedagError(
                "database_unavailable", "The database does not answer. Try again in a moment."
            )
        case MemoryError():
            log.error("The web process ran out of memory")
            return NedagError("out_of_memory", "The server ran out of memory. Try a smaller file.")
    log.error("Unexpected error at\n%s", place_of(error))
    return NedagError(
        "internal_error", "NEDAG met a fault of its own. The server's log says where."
    )


def _invalid_request(error: RequestValidationError) -> NedagError:
    problems = []
    for item in error.errors()[:5]:
        place = ".".join(str(part) for part in item["loc"][1:]) or item["loc"][0]
        text = item["msg"].removeprefix("Value error, ").rstrip(".")
        if isinstance(item.get("input"), bytes):
            text = "Send JSON, with the header Content-Type: application/json"
        problems.append(f"{place}: {text}")
    message = f"Cannot use the request. {'; '.join(problems)}."
    return NedagError("invalid_request", message, {"problems": problems})


def _framework_error(error: HTTPException) -> NedagError:
    # FastAPI wraps whatever goes wrong while it reads a body.
    cause = error.__cause__
    if isinstance(cause, NedagError | ClientDisconnect) or (cause and _is_disk_full(cause)):
        return _restate(cause)
    if error.status_code == 404:
        return NedagError("not_found", "There is no such address. /api/v1/docs lists them all.")
    if error.status_code == 405:
        return NedagError("method_not_allowed", "This address does not take that method.")
    return NedagError("bad_request", f"Cannot read the request: {error.detail.rstrip('.')}.")


def _lost_a_race(error: BaseException) -> bool:
    deadlock = getattr(getattr(error, "orig", None), "sqlstate", None) == "40P01"
    return deadlock or isinstance(error, sql.IntegrityError | StaleDataError)


def _is_disk_full(error: BaseException) -> bool:
    cause = error.orig if isinstance(error, sql.DBAPIError) else error
    if isinstance(cause, OSError):
        return cause.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    sqlite_code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
    postgres_code = getattr(cause, "sqlstate", None)
    return sqlite_code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR) or postgres_code == "53100"
