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
            return future.result()
        try:
            value, size = compute()
        except BaseException as error:
            future.set_exception(error)
            raise
        else:
            future.set_result(value)
            with self._lock:
                if size <= self._kept.maxsize:
                    self._kept[key] = (value, size)
            return value
        finally:
            with self._lock:
                del self._coming[key]

    def resize(self, key: Hashable, size: int) -> None:
        """Count a kept value at the size to which it has grown."""
        with self._lock:
            kept = self._kept.pop(key, None)
            if kept is not None and size <= self._kept.maxsize:
                self._kept[key] = (kept[0], size)
