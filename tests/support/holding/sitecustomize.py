"""On a worker's PYTHONPATH, this lets a test catch a computation however short it is.

Once a forked child has its inputs, it tries to take a file from the folder HOLD_TICKETS. If it gets
one, it suspends itself.
"""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path


def _watch():
    if computation := sys.modules.get("nedag_worker.computation"):
        answer = computation._answer
        computation._answer = lambda *job: _hold() or answer(*job)


def _hold():
    for ticket in Path(os.environ["HOLD_TICKETS"]).iterdir():
        with suppress(FileNotFoundError):
            ticket.unlink()
            return os.kill(os.getpid(), signal.SIGSTOP)
    return None


os.register_at_fork(after_in_child=_watch)
