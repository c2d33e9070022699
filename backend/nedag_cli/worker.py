"""`nedag worker`"""

import argparse
import os
import signal
import socket
import threading
from pathlib import Path

from nedag_cli import service
from nedag_store.config import Config


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "worker",
        help="compute the runs that a server has queued",
        description="Compute queued runs. Give it the server's data folder, or the same "
        "NEDAG_DATABASE_URL and NEDAG_BROKER_URL.",
    )
    service.add_data_dir(parser)
    parser.add_argument(
        "--check", action="store_true", help="only exit 0 if a worker on this host is alive"
    )
    # `nedag serve` gives the name by which it knows its own worker.
    parser.add_argument("--embedded", metavar="NAME", help=argparse.SUPPRESS)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    config = Config.from_env(data_dir=args.data_dir)
    if args.check:
        with service.open_queue(config) as queue:
            return 0 if queue.workers(f"@{socket.gethostname()}") else 1

    stopping = service.stop_signal()
    if args.embedded:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        # On Windows, a library that loads while standard input is being read waits for ever.
        pipe = os.dup(0)
        with Path(os.devnull).open() as nothing:
            os.dup2(nothing.fileno(), 0)
        threading.Thread(target=_follow_server, args=[pipe, stopping], daemon=True).start()
    service.start(config)
    with service.open_queue(config) as queue:
        from nedag_store.child import preloading
        from nedag_worker.app import work_until
        from nedag_worker.child import MODULES

        with preloading(*MODULES):
            asked_to_stop = work_until(stopping, queue, args.embedded or service.new_worker_name())
    return 0 if asked_to_stop else 1


def _follow_server(pipe: int, stopping: threading.Event) -> None:
    """The server's pipe closes however the server ends."""
    os.read(pipe, 1)
    stopping.set()
