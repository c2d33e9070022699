"""Spread independent tasks over cores.

The work is many small NumPy calls, which threads cannot overlap, so helpers are forked. They share
the run's arrays at no cost. Where forking is unsafe, the tasks simply run in turn.
"""

import contextlib
import multiprocessing
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from multiprocessing.sharedctypes import Synchronized
from typing import TypeVar

T = TypeVar("T")


def spread(
    task: Callable[[int], T], count: int, cores: int, on_done: Callable[[int], None] | None = None
) -> list[T]:
    """[task(0), …, task(count − 1)]. Task 0 runs in this process; the others' side effects may be
    lost. `on_done` hears roughly how many are finished.
    """
    done: dict[int, T] = {}
    helpers = min(cores, count) - 1
    if helpers > 0 and sys.platform == "linux" and not multiprocessing.current_process().daemon:
        done = _with_helpers(task, count, helpers, on_done)
    # Whatever a helper failed at is done here, where its error can be seen.
    for index in range(count):
        if index not in done:
            done[index] = task(index)
            if on_done is not None:
                on_done(len(done))
    return [done[index] for index in range(count)]


def _with_helpers(
    task: Callable[[int], T], count: int, helpers: int, on_done: Callable[[int], None] | None
) -> dict[int, T]:
    context = multiprocessing.get_context("fork")
    taken, done, started = context.Value("i", 1), {}, []
    try:
        for _ in range(helpers):
            receiver, sender = context.Pipe(duplex=False)
            process = context.Process(target=_help, args=(task, count, taken, sender), daemon=True)
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning), sender:
                process.start()
            started.append((process, receiver))
        done[0] = task(0)
        for index in _claims(taken, count):
            if on_done is not None:
                on_done(max(len(done), index - helpers))
            done[index] = task(index)
        for _, receiver in started:
            with contextlib.suppress(EOFError, OSError):
                done |= receiver.recv()
    finally:
        for process, receiver in started:
            process.kill()
            process.join()
            receiver.close()
    return done


def _claims(taken: Synchronized, count: int) -> Iterator[int]:
    while True:
        with taken.get_lock():
            index, taken.value = taken.value, taken.value + 1
        if index >= count:
            return
        yield index


def _help(task: Callable[[int], T], count: int, taken: Synchronized, sender: Connection) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with contextlib.suppress(BaseException):
        sender.send({index: task(index) for index in _claims(taken, count)})
    os._exit(0)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
