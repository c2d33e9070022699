"""On a worker's PYTHONPATH, this lets a test catch a computation however short it is.

A forked child starts a thread once it has its inputs. If it can then take a file from the folder
HOLD_TICKETS, it suspends itself.
"""

import os
import signal
import threading
from contextlib import suppress
from pathlib import Path


def _watch():
    start = threading.Thread.start

    def start_and_hold(thread):
        threading.Thread.start = start
        start(thread)
        for ticket in Path(os.environ["HOLD_TICKETS"]).iterdir():
            with suppress(FileNotFoundError):
                ticket.unlink()
                return os.kill(os.getpid(), signal.SIGSTOP)
        return None

    threading.Thread.start = start_and_hold


os.register_at_fork(after_in_child=_watch)
