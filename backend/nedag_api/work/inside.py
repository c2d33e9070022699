"""Inside a process of the pool: it answers one call after another, and never sees the database."""

from collections.abc import Callable, Hashable
from multiprocessing.connection import Connection
from typing import Any, TypeVar

import psutil

from nedag.errors import NedagError
from nedag_store.child import place_of

T = TypeVar("T")

_pipe: Connection
_kept: dict[tuple[str, str], tuple[Hashable, Any]] = {}


def main(pipe: Connection) -> None:
    global _pipe
    _pipe, memory = pipe, psutil.Process().memory_info
    bare = memory().rss
    while True:
        function, arguments, subject, room = pipe.recv()
        if memory().rss - bare > room:
            for place in [place for place in _kept if place[1] != subject]:
                del _kept[place]
        try:
            pipe.send(("answer", function(*arguments)))
        except NedagError as error:
            pipe.send(("refusal", error))
        except MemoryError:
            pipe.send(("no_memory", None))
        except Exception as error:
            pipe.send(("fault", place_of(error)))


def fetch(name: str) -> bytes:
    """One of the `files` that came with the call."""
    _pipe.send(("fetch", name))
    return _pipe.recv_bytes()


def kept(kind: str, subject: str, version: Hashable, make: Callable[[], T]) -> T:
    """What `make` gave an earlier call. One version is kept for each kind and subject."""
    place = kind, subject
    if place not in _kept or _kept[place][0] != version:
        _kept.pop(place, None)
        _kept[place] = version, make()
    value: T = _kept[place][1]
    return value
