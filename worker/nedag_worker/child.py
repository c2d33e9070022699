"""The process that computes one job.

Where children are forked, each job gets a new one, which gives back all its memory. Elsewhere a
process that has answered is kept for the next job, and one that was killed is replaced.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from nedag_store.child import FORKS, Child, ChildDied
from nedag_worker.messages import Drawn, Envelope, Failed, JobInputs, Learned, Message, Read

# Named this way, the modules that need the learner are imported by the children alone.
MODULES = ("nedag_worker.preload", "nedag_worker.computation")
_MOST_KEPT_MB = 1000


class Computation(Child):
    """`answered` says that it has ended its job and awaits another."""

    attachment, answered = b"", False

    def send(self, order: JobInputs, content: bytes) -> None:
        self.answered = False
        try:
            self.pipe.send_bytes(order.model_dump_json().encode())
            self.pipe.send_bytes(content)
        except OSError:
            raise ChildDied from None

    def listen(self, seconds: float) -> Message | None:
        try:
            if not self.pipe.poll(seconds):
                return None
            message = Envelope.model_validate_json(self.pipe.recv_bytes()).message
            if isinstance(message, Learned | Read):
                self.attachment = self.pipe.recv_bytes()
        except (EOFError, OSError):
            raise ChildDied from None
        self.answered = isinstance(message, Learned | Drawn | Failed)
        return message


class ChildLauncher:
    """Gives each job a process that has the learner loaded."""

    def __init__(self, fork: bool = FORKS) -> None:
        self._fork, self._keeps = fork, not fork
        self._idle: list[Computation] = []

    def warm_up(self) -> bool:
        """Load the learner, and say whether that worked."""
        with suppress(ChildDied):
            trial = self._start()
            trial.pipe.close()
            trial.process.join()
            if self._keeps:
                self._idle.append(self._start())
            return bool(trial.process.exitcode == 0)
        return False

    @contextmanager
    def child(self) -> Iterator[Computation]:
        """For one job."""
        try:
            child = self._idle.pop()
        except IndexError:
            child = self._start()
        try:
            yield child
        finally:
            if self._keeps and child.answered and child.megabytes() < _MOST_KEPT_MB:
                self._idle.append(child)
            else:
                child.kill()
                if self._keeps:
                    self._idle.append(self._start())

    def close(self) -> None:
        """End the processes that wait for a job."""
        self._keeps = False
        while self._idle:
            self._idle.pop().kill()

    def _start(self) -> Computation:
        return Computation(*MODULES, fork=self._fork)
