"""Starting, watching and ending the process that computes one job.

On Linux each job gets a new process, forked from one that has the learner loaded. So a job starts
at once, can be killed alone, and gives back all its memory. Elsewhere forking is absent or unsafe,
so a process that has answered is kept for the next job, and one that was killed is replaced.
"""

import multiprocessing
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

import psutil

from nedag_worker.messages import Drawn, Envelope, Failed, JobInputs, Learned, Message, Read

_COMPUTATION = "nedag_worker.computation"
_PRELOAD = "nedag_worker.preload"
_MOST_KEPT_MB = 1000


class ChildDied(Exception):
    """The process ended without an answer."""


class Child:
    """A computing process. `answered` says that it has ended its job and awaits another."""

    def __init__(self, pipe: Connection, process: BaseProcess) -> None:
        self._pipe, self.process = pipe, process
        self._process = psutil.Process(process.pid)
        self.attachment, self.answered = b"", False

    def send(self, order: JobInputs, content: bytes) -> None:
        self.answered = False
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
        self.answered = isinstance(message, Learned | Drawn | Failed)
        return message

    def megabytes(self) -> float:
        """Resident memory, with that of any parser that it has started."""
        size = 0
        for process in (self._process, *self._helpers()):
            with suppress(psutil.Error):
                size += process.memory_info().rss
        return size / 1e6

    def kill(self) -> None:
        for process in (self._process, *self._helpers()):
            with suppress(psutil.Error):
                process.kill()
        self._pipe.close()

    def _helpers(self) -> list[psutil.Process]:
        try:
            return list(self._process.children(recursive=True))
        except psutil.Error:
            return []


class ChildLauncher:
    """Gives each job a process that has the learner loaded."""

    def __init__(self, fork: bool = sys.platform == "linux") -> None:
        self._context: Any = multiprocessing.get_context("forkserver" if fork else "spawn")
        if fork:
            self._context.set_forkserver_preload([_COMPUTATION, _PRELOAD])
        self._keeps = not fork
        self._idle: list[Child] = []
        # multiprocessing reaps all children whenever one starts, which threads must not do at once.
        self._lock = threading.Lock()

    def warm_up(self) -> bool:
        """Load the learner, and say whether that worked."""
        with suppress(EOFError, OSError, ChildDied):
            trial = self._context.Process(target=import_module, args=[_PRELOAD], daemon=True)
            trial.start()
            trial.join()
            if self._keeps:
                self._idle.append(self._start())
            return bool(trial.exitcode == 0)
        return False

    @contextmanager
    def child(self) -> Iterator[Child]:
        """For one job."""
        with self._lock:
            kept = self._idle.pop() if self._idle else None
        child = kept or self._start()
        try:
            yield child
        finally:
            if self._keeps and child.answered and child.megabytes() < _MOST_KEPT_MB:
                self._idle.append(child)
            else:
                self._end(child)
                if self._keeps:
                    self._idle.append(self._start())

    def close(self) -> None:
        """End the processes that wait for a job."""
        self._keeps = False
        while self._idle:
            self._end(self._idle.pop())

    def _start(self) -> Child:
        ours, theirs = self._context.Pipe()
        process = self._context.Process(target=_compute, args=[theirs])
        try:
            with self._lock, theirs:
                process.start()
            return Child(ours, process)
        except (EOFError, OSError, psutil.Error):
            ours.close()
            raise ChildDied from None

    def _end(self, child: Child) -> None:
        child.kill()
        with self._lock:
            child.process.join()
            child.process.close()


def _compute(pipe: Connection) -> None:
    """Named this way, the modules that need the learner are imported by the child alone."""
    import_module(_PRELOAD)
    import_module(_COMPUTATION).main(pipe)
