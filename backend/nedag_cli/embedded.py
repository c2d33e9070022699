"""The worker process that `nedag serve` starts, restarts and stops."""

import logging
import subprocess
import sys
import threading
from contextlib import suppress

from sqlalchemy.exc import SQLAlchemyError

from nedag.errors import NedagError
from nedag_cli.service import new_worker_name
from nedag_store.leases import Leases
from nedag_store.queue import RunQueue

_LONGEST_PAUSE_SECONDS = 30
_SECONDS_TO_STOP = 8
log = logging.getLogger(__name__)


class EmbeddedWorker:
    def __init__(self, queue: RunQueue, stopping: threading.Event) -> None:
        self._leases = Leases(queue)
        self._queue = queue
        self._stopping = stopping
        self._restarter = threading.Thread(target=self._keep_alive, name="restarter", daemon=True)
        self._start()

    def wait_until_ready(self) -> None:
        """From then on, it is restarted if it dies."""
        if self._comes_up():
            self._restarter.start()
        elif not self._stopping.is_set():
            raise NedagError("worker_failed", "The worker did not start. Its reason is above.")

    def close(self) -> None:
        """Its unfinished runs return to the queue, and go on at the next start."""
        self._stopping.set()
        if self._restarter.is_alive():
            self._restarter.join()
        with suppress(subprocess.TimeoutExpired):
            self._process.communicate(timeout=_SECONDS_TO_STOP)
        self._process.kill()
        self._process.wait()

    def _start(self) -> None:
        self._name = new_worker_name()
        command = [sys.executable, "-m", "nedag_cli", "worker", "--embedded", self._name]
        self._process = subprocess.Popen(
            [*command, "--data-dir", str(self._queue.config.data_dir)],
            stdin=subprocess.PIPE,
            # On Windows this keeps Ctrl-C from the worker's processes while they load.
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def _comes_up(self) -> bool:
        while self._runs_on():
            with suppress(SQLAlchemyError):
                if self._queue.workers(self._name):
                    return True
        return False

    def _runs_on(self) -> bool:
        return not self._stopping.wait(0.1) and self._process.poll() is None

    def _keep_alive(self) -> None:
        pause = 0.5
        while True:
            while self._runs_on():
                pass
            if self._stopping.is_set():
                return
            self._process.communicate()
            with suppress(SQLAlchemyError):
                self._leases.report_gone(self._name)
                self._leases.recover(dead_worker=self._name)
            if self._stopping.wait(pause):
                return
            log.warning("the worker ended (status %d); starting another", self._process.returncode)
            self._start()
            pause = 0.5 if self._comes_up() else min(2 * pause, _LONGEST_PAUSE_SECONDS)
