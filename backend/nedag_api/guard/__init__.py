"""The checks that every request passes, whether it is for the API or for the page."""

from starlette.types import ASGIApp, Receive, Scope, Send

from nedag_api.errors import AnswerErrors
from nedag_api.guard.bodies import LimitBodies
from nedag_api.guard.headers import AddSecurityHeaders
from nedag_api.guard.login import RequireLogin
from nedag_api.guard.origins import RefuseForeigners
from nedag_store.config import Config
from nedag_store.database import Database


def guard(site: ASGIApp, config: Config, database: Database) -> ASGIApp:
    """Wrap a site that has the API at /api/v1. No body is read until its sender is let in."""
    checked = RefuseForeigners(RequireLogin(LimitBodies(site, config), config, database), config)
    guarded = AddSecurityHeaders(AnswerErrors(checked))

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await guarded(scope, receive, send)
        elif scope["type"] == "lifespan":
            await site(scope, receive, send)
        else:
            await send({"type": "websocket.close"})

    return route
