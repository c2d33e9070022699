"""A process that computes for a server or a worker, which can measure it and kill it.

On Linux it is forked from one that has the libraries loaded, so it starts at once. Elsewhere
forking is absent or unsafe, and it loads them itself.
"""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing import forkserver
from multiprocessing.connection import Connection
from typing import Any

import psutil

FORKS = sys.platform == "linux"
# multiprocessing reaps all children whenever one starts, which threads must not do at once.
_REAPING = threading.Lock()


class ChildDied(Exception):
    """The process ended without an answer."""


@contextmanager
def preloading(*modules: str) -> Iterator[None]:
    """Load these modules in the background, for all children. Enter it in the main thread."""
    others = set(psutil.Process().children())
    if FORKS:
        forkserver.set_forkserver_preload(list(modules))
        # It inherits this, and so takes no notice of Ctrl-C while it loads.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        forkserver.ensure_running()
        signal.signal(signal.SIGINT, handler)
    started = set(psutil.Process().children()) - others
    try:
        yield
    finally:
        for process in started:  # Left alone, it would first finish loading, or compiling.
            with suppress(psutil.Error):
                process.terminate()


class Child:
    """It imports `modules`, and calls `main` of the last with the other end of `pipe`."""

    def __init__(self, *modules: str, fork: bool = FORKS) -> None:
        context: Any = multiprocessing.get_context("forkserver" if fork else "spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_begin, args=[theirs, modules], daemon=True)
        try:
            with _REAPING, theirs:
                self.process.start()
            self._measured = psutil.Process(self.process.pid)
        except (EOFError, OSError, psutil.Error):
            self.pipe.close()
            raise ChildDied from None

    def megabytes(self, helpers: bool = True) -> float:
        """Resident memory. Finding `helpers`, such as a parser that it has started, is slow."""
        size = 0
        for process in self._family() if helpers else [self._measured]:
            with suppress(psutil.Error):
                size += process.memory_info().rss
        return size / 1e6

    def kill(self) -> None:
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()
        self.pipe.close()
        with _REAPING:
            self.process.join()
            self.process.close()

    def _family(self) -> list[psutil.Process]:
        try:
            return [self._measured, *self._measured.children(recursive=True)]
        except psutil.Error:
            return []


def place_of(error: BaseException) -> str:
    """An exception's type and place, for the log. Its own text may quote a user's data."""
    return "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__


def _begin(pipe: Connection, modules: tuple[str, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    loaded = [import_module(module) for module in modules]
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        loaded[-1].main(pipe)


def _exit_with_parent() -> None:
    if (parent := multiprocessing.parent_process()) is not None:
        parent.join()
        os._exit(1)
