"""Find out who calls, and turn away nobody where accounts are required."""

from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from nedag.errors import NedagError
from nedag_store import credentials
from nedag_store.config import Config
from nedag_store.database import Database
from nedag_store.models import User

API = "/api/v1"
COOKIE = "nedag_session"
USER_KEY = "nedag.user"

_OPEN_PATHS = ("/login", f"{API}/health", f"{API}/docs", f"{API}/openapi.json")
_OPEN_FOLDERS = ("/assets/", f"{API}/static/")


def login_required() -> NedagError:
    return NedagError("login_required", "Log in first, or send an API token.")


class RequireLogin:
    def __init__(self, app: ASGIApp, config: Config, database: Database) -> None:
        self.app = app
        self.required = config.requires_accounts
        self.database = database

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path, reads = scope["path"], scope["method"] in ("GET", "HEAD")
        if not self.required or (reads and _is_open(path)):
            return await self.app(scope, receive, send)
        scope[USER_KEY] = await run_in_threadpool(self._identify, Request(scope))
        if scope[USER_KEY] or path == f"{API}/session":
            return await self.app(scope, receive, send)
        if not reads or path.startswith(("/api/", "/_dash")):
            raise login_required()
        query = scope["query_string"].decode("latin-1")
        wanted = "/" + path.lstrip("/\\") + (f"?{query}" if query else "")
        redirect = RedirectResponse(f"/login?next={quote(wanted, errors='replace')}", 303)
        return await redirect(scope, receive, send)

    def _identify(self, request: Request) -> User | None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        with self.database.single_query() as session:
            if scheme.lower() == "bearer":
                return credentials.holder(session, "token", token.strip())
            if COOKIE in request.cookies:
                return credentials.holder(session, "session", request.cookies[COOKIE])
        return None


def _is_open(path: str) -> bool:
    return path in _OPEN_PATHS or (path.startswith(_OPEN_FOLDERS) and ".." not in path)
