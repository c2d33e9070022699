"""Ties a call that the page makes to the browser's request behind it, so that both end together.

The page passes its request's ticket on to the API, as it does the credentials.
"""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

_HEADER = "Nedag-Ticket"


class Tickets:
    def __init__(self) -> None:
        self._requests: dict[str, Request] = {}

    def issuing(self, page: ASGIApp) -> ASGIApp:
        """The page, with a ticket in each of its requests."""

        async def app(scope: Scope, receive: Receive, send: Send) -> None:
            MutableHeaders(scope=scope)[_HEADER] = ticket = secrets.token_hex(16)
            self._requests[ticket] = Request(scope, receive)
            try:
                await page(scope, receive, send)
            finally:
                del self._requests[ticket]

        return app

    def origin(self, request: Request) -> Request:
        """The request of whoever waits for the answer to this one."""
        return self._requests.get(request.headers.get(_HEADER, ""), request)
