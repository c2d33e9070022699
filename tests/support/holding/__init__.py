"""Suspend a worker's computations in mid-run, for as long as a test needs."""

import os
import uuid
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support.processes import wait_for


class Holder:
    """Give its `environment` to the workers."""

    def __init__(self, folder):
        self._tickets = Path(folder) / "tickets"
        self._tickets.mkdir()
        path = filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")])
        self.environment = {"HOLD_TICKETS": str(self._tickets), "PYTHONPATH": os.pathsep.join(path)}

    def hold_next(self, count=1):
        for _ in range(count):
            (self._tickets / uuid.uuid4().hex).touch()

    @staticmethod
    def suspended(processes):
        found = []
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                found += [process] * (process.status() == psutil.STATUS_STOPPED)
        return found

    def held(self, computations, besides=()):
        """Wait for a suspended process among `computations()`."""

        def found():
            return [child for child in self.suspended(computations()) if child not in besides]

        return wait_for(found, "a computation to start")[0]
