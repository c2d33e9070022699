"""Starting, watching and ending the process that computes one job.

Each job gets a new process, forked from one that has the learner loaded. So a job starts at once,
can be killed alone, and gives back all its memory.
"""

import multiprocessing
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any

import psutil

from nedag.errors import NedagError
from nedag_worker.messages import Envelope, JobInputs, Learned, Message, Read

_COMPUTATION = "nedag_worker.computation"


class ChildDied(Exception):
    """The process ended without an answer."""


class Child:
    def __init__(self, pipe: Connection, pid: int) -> None:
        self._pipe = pipe
        self._process = psutil.Process(pid)
        self.attachment = b""

    def send(self, order: JobInputs, content: bytes) -> None:
        try:
            self._pipe.send_bytes(order.model_dump_json().encode())
            self._pipe.send_bytes(content)
        except OSError:
            raise ChildDied from None

    def listen(self, seconds: float) -> Message | None:
        try:
            if not self._pipe.poll(seconds):
                return None
            message = Envelope.model_validate_json(self._pipe.recv_bytes()).message
            if isinstance(message, Learned | Read):
                self.attachment = self._pipe.recv_bytes()
        except (EOFError, OSError):
            raise ChildDied from None
        return message

    def megabytes(self) -> float:
        """Its resident size, and what any processes that it has forked hold on their own."""
        size = 0
        with suppress(psutil.Error):
            size = self._process.memory_info().rss
            size += sum(helper.memory_full_info().uss for helper in self._helpers())
        return size / 1e6

    def kill(self) -> None:
        for process in (self._process, *self._helpers()):
            with suppress(psutil.Error):
                process.kill()

    def _helpers(self) -> list[psutil.Process]:
        try:
            return list(self._process.children(recursive=True))
        except psutil.Error:
            return []


class ChildLauncher:
    def __init__(self) -> None:
        can_fork = "forkserver" in multiprocessing.get_all_start_methods()
        self._context: Any = multiprocessing.get_context("forkserver" if can_fork else "spawn")
        if can_fork:
            self._context.set_forkserver_preload([_COMPUTATION, "nedag_worker.preload"])
        # multiprocessing reaps all children whenever one starts, which threads must not do at once.
        self._lock = threading.Lock()

    def warm_up(self) -> None:
        """Return once the learner is loaded."""
        with suppress(EOFError, OSError):
            trial = self._context.Process(target=import_module, args=[_COMPUTATION])
            trial.start()
            trial.join()
            if trial.exitcode == 0:
                return
        raise NedagError(
            "worker_failed", "The worker cannot load the learner. Install NEDAG again."
        )

    @contextmanager
    def child(self) -> Iterator[Child]:
        ours, theirs = self._context.Pipe()
        with ours:
            process = self._context.Process(target=_compute, args=[theirs])
            try:
                with self._lock, theirs:
                    process.start()
                child = Child(ours, process.pid)
            except (EOFError, OSError, psutil.Error):
                raise ChildDied from None
            try:
                yield child
            finally:
                child.kill()
                with self._lock:
                    process.join()
                    process.close()


def _compute(pipe: Connection) -> None:
    """Named this way, the module that needs the learner is imported by the child alone."""
    import_module(_COMPUTATION).main(pipe)
