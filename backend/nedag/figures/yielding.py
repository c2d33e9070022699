"""Long loops of tiny NumPy calls starve a server's other threads, unless they give way."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
_TURN_SECONDS = 0.001


def giving_way(items: Iterable[T]) -> Iterator[T]:
    """The same items, with a pause in which another thread can take the GIL."""
    since = time.perf_counter()
    for item in items:
        if time.perf_counter() - since > _TURN_SECONDS:
            time.sleep(0)
            since = time.perf_counter()
        yield item
