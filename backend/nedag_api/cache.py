"""Keep what is slow to compute, within a number of bytes."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, TypeVar

from cachetools import LRUCache

T = TypeVar("T")


class Cache:
    """Threads that want the same missing value wait for one computation of it."""

    def __init__(self, most_bytes: float) -> None:
        self._kept: LRUCache[Hashable, tuple[Any, int]] = LRUCache(most_bytes, lambda kept: kept[1])
        self._coming: dict[Hashable, Future[Any]] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], tuple[T, int]]) -> T:
        """`compute` returns the value and its size. A value beyond the bound is not kept."""
        with self._lock:
            if key in self._kept:
                return self._kept[key][0]
            computing = key not in self._coming
            future = self._coming.setdefault(key, Future())
        if not computing:
            # The other thread's failure may be its own: its user may have left.
            return self.get(key, compute) if future.exception() else future.result()
        try:
            value, size = compute()
        except BaseException as error:
            with self._lock:
                self._coming.pop(key).set_exception(error)
            raise
        with self._lock:
            if size <= self._kept.maxsize:
                self._kept[key] = (value, size)
            self._coming.pop(key).set_result(value)
        return value
