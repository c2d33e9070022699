"""Refuse requests that another web site makes a browser send."""

import ipaddress
import re
import socket
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from nedag.errors import NedagError
from nedag_store.config import Config, is_loopback

_HOST = re.compile(r"(?:\[(?P<bracketed>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::\d{1,5})?")
_READS = ("GET", "HEAD", "OPTIONS")


class RefuseForeigners:
    """A loopback `Host` is always ours: the page's server and health checks call that way."""

    def __init__(self, app: ASGIApp, config: Config) -> None:
        self.app = app
        self.public_url = config.public_url
        self.public_name = urlsplit(config.public_url or "").hostname
        self.names = {config.host.lower(), self.public_name} - {None, "0.0.0.0", "::"}
        self.on_network = config.requires_accounts and config.public_url is None
        if self.on_network:
            self.names.add(socket.gethostname().lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        host = ",".join(headers.getlist("host")).lower()
        match = _HOST.fullmatch(host)
        name = (match["bracketed"] or match["name"]) if match else ""
        if not self._is_ours(name):
            raise NedagError(
                "foreign_host",
                "This server does not answer to that host name. To reach it under another "
                "address, set NEDAG_PUBLIC_URL to that address.",
            )
        if "\n" in scope["path"]:
            # Routers disagree on such a path, and the checks that follow go by the path.
            raise NedagError("not_found", "There is no such address.")
        if scope["method"] not in _READS and _is_cross_site(headers, self._origins(host, name)):
            raise NedagError(
                "cross_site",
                "Another web site may not change anything here. If this is NEDAG's own page, "
                "NEDAG_PUBLIC_URL must be the address that the browser shows.",
            )
        await self.app(scope, receive, send)

    def _is_ours(self, name: str) -> bool:
        return is_loopback(name) or name in self.names or (self.on_network and _is_address(name))

    def _origins(self, host: str, name: str) -> list[str]:
        public = [self.public_url] if self.public_url else []
        return (
            public if name == self.public_name else [*public, f"http://{host}", f"https://{host}"]
        )


def _is_cross_site(headers: Headers, origins: list[str]) -> bool:
    """Scripts send none of these headers. A browser sends at least one, and pages cannot lie."""
    if headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        return True
    if "origin" in headers:
        return headers["origin"].lower() not in origins
    if "referer" in headers:
        return "/".join(headers["referer"].lower().split("/")[:3]) not in origins
    return False


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
