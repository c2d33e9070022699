"""What the long-running commands share: the data folder, the queue, signals and the log."""

import argparse
import logging
import os
import signal
import socket
import threading
import traceback
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nedag_store.config import Config

if TYPE_CHECKING:
    from nedag_store.queue import RunQueue


def add_data_dir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data-dir",
        type=Path,
        metavar="DIR",
        help="where projects are kept (default: NEDAG_DATA_DIR, or ~/.nedag)",
    )


@contextmanager
def open_queue(config: Config) -> Iterator["RunQueue"]:
    """Raises a one-line `NedagError` if the folder, the database or the broker is unusable."""
    from nedag_store.database import open_database
    from nedag_store.queue import RunQueue

    with closing(open_database(config)) as database, closing(RunQueue(config, database)) as queue:
        queue.broker.ensure_reachable()
        yield queue


def stop_signal() -> threading.Event:
    """An event that Ctrl-C and SIGTERM set, and on Windows Ctrl-Break."""
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGBREAK", signal.SIGTERM)):
        signal.signal(number, lambda *_: stopping.set())
    return stopping


def new_worker_name() -> str:
    return f"{uuid.uuid4().hex[:8]}@{socket.gethostname()}"


def start(config: Config) -> None:
    """Set up the log, and the environment of the processes that this one will start."""
    os.environ["PYTHONSAFEPATH"] = "1"  # No file in the current folder stands in for a module.
    os.environ["NEDAG_DATA_DIR"] = str(config.data_dir)  # They may keep compiled code there.
    _start_logging()


def _start_logging() -> None:
    """Libraries log only warnings: their other lines hold addresses, and so column names."""
    handler = logging.StreamHandler()
    handler.setFormatter(
        _FormatterWithoutUserData("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
    )
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    for package in ("nedag_cli", "nedag_store", "nedag_worker"):
        logging.getLogger(package).setLevel(logging.INFO)


class _FormatterWithoutUserData(logging.Formatter):
    """Gives an exception's place and type, and not its text, which may quote a user's data."""

    def formatException(self, ei: Any) -> str:
        kind, _, trace = ei
        return "".join(traceback.format_tb(trace)) + getattr(kind, "__name__", "")
