"""The web process: the API and the page behind one guard, on uvicorn."""

import gc
import os
import socket
import sys
import threading
import webbrowser
from types import FrameType
from typing import Any

import uvicorn
from a2wsgi import WSGIMiddleware
from anyio import to_thread
from sqlalchemy import select
from starlette.applications import Starlette
from starlette.routing import Mount

import nedag_api
import nedag_ui
from nedag_store.config import Config
from nedag_store.models import User
from nedag_store.queue import RunQueue

_API_PATH = "/api/v1"
_PAGE_THREADS = 20
# Most only wait for the pool, where one user can hold about 25.
_API_THREADS = 200


class WebServer(uvicorn.Server):
    def __init__(self, queue: RunQueue, stopping: threading.Event, open_browser: bool) -> None:
        self._api = nedag_api.create_app(queue.config, queue.database, queue)
        super().__init__(
            uvicorn.Config(
                _application(queue, self._api),
                lifespan="off",
                log_config=None,
                access_log=False,
                server_header=False,
                # Longer than clients keep a connection, so that none is closed as it is reused.
                timeout_keep_alive=75,
                timeout_graceful_shutdown=3,
            )
        )
        self._queue = queue
        self._stopping = stopping
        self._open_browser = open_browser

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        gc.freeze()  # or each full collection would stop all requests to walk the loaded modules
        to_thread.current_default_thread_limiter().total_tokens = _API_THREADS
        await super().startup(sockets)
        if self._stopping.is_set():
            self.should_exit = True
            return
        config = self._queue.config
        address = config.public_url or _own_address(config)
        print(f"NEDAG is ready at {address} (Ctrl-C stops it).", file=sys.stderr)
        if config.requires_accounts and not self._has_users():
            print("It requires accounts. Make the first with: nedag user add NAME", file=sys.stderr)
        if self._open_browser and _has_screen():
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._api.state.services.pool.close()
        await super().shutdown(sockets)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._stopping.set()
        super().handle_exit(sig, frame)

    def _has_users(self) -> bool:
        with self._queue.database.read() as session:
            return session.scalar(select(User.id).limit(1)) is not None


def _application(queue: RunQueue, api: Starlette) -> Any:
    config, database = queue.config, queue.database
    page: Any = nedag_ui.create_app(_own_address(config) + _API_PATH).server
    page = api.state.services.tickets.issuing(WSGIMiddleware(page, workers=_PAGE_THREADS))
    routes = [Mount(_API_PATH, api), Mount("/", page)]
    return nedag_api.guard(Starlette(routes=routes), config, database)


def _own_address(config: Config) -> str:
    """Where this machine reaches the server."""
    host = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(config.host, config.host)
    return f"http://[{host}]:{config.port}" if ":" in host else f"http://{host}:{config.port}"


def _has_screen() -> bool:
    """Without one, Python would start a text browser in this terminal."""
    named = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    return named or sys.platform != "linux"
