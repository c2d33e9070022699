"""The pool of processes: whose turn it is, which process is used, and when one is killed.

The libraries' process pools cannot send a call to the process that holds its table, which is what
makes a preview quick.
"""

import logging
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from nedag.errors import NedagError
from nedag_store.child import FORKS, Child, ChildDied
from nedag_store.config import MB, Config
from nedag_store.machine import usable_megabytes

T = TypeVar("T")

MODULES = ("nedag_api.work.preload", "nedag_api.work.inside")
_BEAT_SECONDS = 0.1
_LONGEST_BEAT = 5.0  # past this the machine was asleep, which does not count
# A killed process forgets its tables, so short work is finished even if nobody waits for it.
_GRACE_SECONDS = 1.0
_MOST_AT_ONCE, _MOST_WAITING = 2, 24  # of one user
log = logging.getLogger(__name__)


class Unfinished(Exception):
    """The work was dropped through no fault of its input. It holds the `NedagError` to answer."""

    def __init__(self, code: str, message: str) -> None:
        self.error = NedagError(code, message)


@dataclass(frozen=True)
class Asker:
    user: str | None = None
    has_left: Callable[[], bool] = lambda: False


ASKER: ContextVar[Asker] = ContextVar("asker")


@dataclass(eq=False)
class _Call:
    owner: str | None
    task: tuple[str, str | None]  # what is done, and to which subject
    check: Callable[[], None]


@dataclass(eq=False)
class _Place:
    child: Child | None = None
    call: _Call | None = None
    done: deque[tuple[str, str | None]] = field(default_factory=lambda: deque(maxlen=50))
    megabytes: float = 0.0


class Pool:
    def __init__(self, config: Config, fork: bool = FORKS) -> None:
        self.most_seconds = config.max_work_seconds
        self.most_megabytes = config.max_work_memory_mb or min(4000, usable_megabytes() / 2)
        self._room, self._fork = config.cache_mb * MB / config.work_processes, fork
        self._places = [_Place() for _ in range(config.work_processes)]  # least recently used first
        self._waiting: list[_Call] = []
        self._changed = threading.Condition()
        self._closed = False
        self._start_spare()

    def run(
        self,
        function: Callable[..., T],
        *arguments: Any,
        seconds: float | None = None,
        subject: str | None = None,
        task: str = "",
        files: Mapping[str, Callable[[], bytes]] | None = None,
        is_deleted: Callable[[], bool] = lambda: False,
    ) -> T:
        """`function(*arguments)`, in another process. Call it from a route that is not async.

        All that goes in and comes out is pickled. Calls with the same `task` and `subject` follow
        one another, in the same process if it is free, and so find what is `kept` there.
        """
        asker = ASKER.get(Asker())

        def check() -> None:
            if asker.has_left():
                raise Unfinished("abandoned", "The request was withdrawn.")
            if is_deleted():
                raise Unfinished("not_found", "The data file has been deleted. Upload it again.")

        # Without accounts, it is the tables that take turns.
        call = _Call(asker.user or subject, (task or function.__name__, subject), check)
        place = self._take_place(call)
        try:
            order = function, arguments, subject, self._room
            budget = seconds or self.most_seconds
            kind, value = self._see_through(place, call, order, files or {}, budget)
        except BaseException:
            self._empty(place)
            raise
        finally:
            self._leave(place)
        if kind == "refusal":
            raise value
        answer: T = value
        return answer

    def close(self) -> None:
        """End all processes. Requests that wait are told so."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            for place in self._idle():
                self._empty(place)

    def _take_place(self, call: _Call) -> _Place:
        with self._changed:
            if sum(other.owner == call.owner for other in self._waiting) >= _MOST_WAITING:
                message = "Many of your requests are waiting already. Try again in a moment."
                raise Unfinished("too_many_requests", message)
            self._waiting.append(call)
        try:
            while True:
                with self._changed:
                    if self._changed.wait_for(
                        lambda: self._closed or self._next() is call, _GRACE_SECONDS
                    ):
                        self._ensure_open()
                        place = _best(self._idle(), call)
                        place.call = call
                        return place
                call.check()
        finally:
            with self._changed:
                self._waiting.remove(call)
                self._changed.notify_all()

    def _next(self) -> _Call | None:
        """The user with least under way goes first. The last free place is for one with nothing."""
        running = [place.call for place in self._places if place.call]
        under_way = Counter(call.owner for call in running)
        tasks = {call.task for call in running if call.task[1] is not None}
        most = min(_MOST_AT_ONCE, len(self._places) - len(running))
        ready = [c for c in self._waiting if under_way[c.owner] < most and c.task not in tasks]
        return min(ready, key=lambda call: under_way[call.owner], default=None)

    def _leave(self, place: _Place) -> None:
        with self._changed:
            owner, place.call = place.call and place.call.owner, None
            self._places.sort(key=lambda other: other is place)
            self._waiting.sort(key=lambda call: call.owner == owner)
            if self._closed:
                self._empty(place)
            self._changed.notify_all()
        self._start_spare()

    def _see_through(
        self,
        place: _Place,
        call: _Call,
        order: tuple[Any, ...],
        files: Mapping[str, Callable[[], bytes]],
        budget: float,
    ) -> tuple[str, Any]:
        try:
            child = self._send(place, order)
            place.done.append(call.task)
            self._start_spare()
            beat, seconds = time.monotonic(), 0.0
            while True:
                match child.pipe.recv() if child.pipe.poll(_BEAT_SECONDS) else None:
                    case ("fetch", name):
                        child.pipe.send_bytes(files[name]())
                    case ("fault", where):
                        log.error("Unexpected error at\n%s", where)
                        raise _our_fault()
                    case ("no_memory", _):
                        raise self._out_of_memory()
                    case (kind, value):
                        self._bound_memory(place, child.megabytes(helpers=False))
                        return kind, value
                seconds += min(-beat + (beat := time.monotonic()), _LONGEST_BEAT)
                self._ensure_open()
                self._bound_memory(place, child.megabytes(helpers=seconds > _BEAT_SECONDS))
                if seconds > budget:
                    raise _out_of_time(budget)
                if seconds > _GRACE_SECONDS:
                    call.check()
        except (ChildDied, EOFError, ConnectionError):
            self._ensure_open()
            log.error("A process ended in the middle of its work")
            message = "The work was interrupted, perhaps for want of memory. Try again."
            raise Unfinished("interrupted", message) from None

    def _send(self, place: _Place, order: tuple[Any, ...]) -> Child:
        if place.child is not None and not place.child.megabytes(helpers=False):
            self._empty(place)  # Someone else killed it.
        place.child = place.child or Child(*MODULES, fork=self._fork)
        place.child.pipe.send(order)
        return place.child

    def _bound_memory(self, place: _Place, megabytes: float) -> None:
        """Over the bound, idle processes go first, and then the largest."""
        with self._changed:
            place.megabytes = megabytes
            while sum(other.megabytes for other in self._places) > self.most_megabytes:
                largest = max(self._places, key=lambda p: (p.megabytes and not p.call, p.megabytes))
                if largest is place:
                    raise self._out_of_memory()
                if largest.call:
                    return
                self._empty(largest)

    def _start_spare(self) -> None:
        """Without fork a process takes seconds to load, so an unused one stands by."""
        with self._changed, suppress(ChildDied):
            unused = [place for place in self._idle() if not place.done]
            if not (self._fork or self._closed or any(place.child for place in unused)) and unused:
                unused[0].child = Child(*MODULES, fork=False)

    def _idle(self) -> list[_Place]:
        return [place for place in self._places if place.call is None]

    def _empty(self, place: _Place) -> None:
        if place.child is not None:
            place.child.kill()
        place.child, place.megabytes = None, 0.0
        place.done.clear()

    def _ensure_open(self) -> None:
        if self._closed:
            raise Unfinished("interrupted", "The server is stopping. Try again when it is back.")

    def _out_of_memory(self) -> NedagError:
        return NedagError(
            "memory_limit",
            f"This needs more memory than the limit of {self.most_megabytes:,.0f} MB. Use fewer "
            "variables or rows, or ask whoever runs this server to raise NEDAG_MAX_WORK_MEMORY_MB.",
        )


def _best(idle: list[_Place], call: _Call) -> _Place:
    """The last to do this task, or to see its subject; else a spare, or the longest idle."""
    subject = call.task[1]
    did = [place for place in idle if call.task in place.done]
    saw = [place for place in idle if subject and any(subject == it for _, it in place.done)]
    if known := did or saw:
        return known[-1]
    return min(idle, key=lambda place: (bool(place.done), place.child is None))


def _out_of_time(seconds: float) -> NedagError:
    return NedagError(
        "time_limit",
        f"This takes longer than the limit of {seconds:,g} seconds. Use fewer variables or rows.",
        {"limit_seconds": seconds},
    )


def _our_fault() -> Unfinished:
    return Unfinished(
        "internal_error", "NEDAG met a fault of its own. The server's log says where."
    )
