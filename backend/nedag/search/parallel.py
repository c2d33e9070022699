"""Spread independent tasks over threads. The kernels and NumPy release the GIL."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def spread(
    task: Callable[[int], T], count: int, cores: int, on_done: Callable[[int], None] | None = None
) -> list[T]:
    """[task(0), …, task(count − 1)]. `on_done` hears, in this thread, how many are finished."""
    done: dict[int, T] = {}
    claims = iter(range(count))

    def work(tell: Callable[[int], None] | None) -> None:
        try:
            for index in claims:
                done[index] = task(index)
                if tell is not None:
                    tell(len(done))
        finally:
            deque(claims, maxlen=0)  # after an error, nobody starts another task

    with ThreadPoolExecutor(max(cores - 1, 1)) as pool:
        helpers = [pool.submit(work, None) for _ in range(min(cores, count) - 1)]
        work(on_done)
        for helper in helpers:
            helper.result()
    return [done[index] for index in range(count)]
