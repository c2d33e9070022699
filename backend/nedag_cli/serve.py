"""`nedag serve`"""

import argparse
import errno
import socket
import threading
from contextlib import ExitStack, closing

from nedag.errors import NedagError
from nedag_cli import service
from nedag_store.config import Config


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "serve",
        help="start the page, the API and a worker",
        description="Start the page, the API and a worker on one port. Ctrl-C stops them all.",
    )
    parser.add_argument("--host", help="default 127.0.0.1; any but loopback requires accounts")
    parser.add_argument("--port", type=int, help="default 8050; 0 takes any free port")
    service.add_data_dir(parser)
    parser.add_argument("--no-browser", action="store_true", help="do not open the page")
    parser.add_argument("--no-worker", action="store_true", help="leave runs to `nedag worker`")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    config = Config.from_env(data_dir=args.data_dir, host=args.host, port=args.port)
    service.start(config)
    with ExitStack() as cleanup:
        listener = cleanup.enter_context(_listen(config.host, config.port))
        config = config.model_copy(update={"port": listener.getsockname()[1]})
        queue = cleanup.enter_context(service.open_queue(config))
        stopping = service.stop_signal()

        from nedag_cli.embedded import EmbeddedWorker
        from nedag_store.child import preloading
        from nedag_store.sweeper import sweep_until

        # The pool's libraries and the worker's learner load while this process loads the page.
        cleanup.enter_context(preloading("nedag_api.work.preload"))
        worker = None
        if not args.no_worker:
            worker = cleanup.enter_context(closing(EmbeddedWorker(queue, stopping)))

        from nedag_cli.web import WebServer

        server = WebServer(queue, stopping, open_browser=not args.no_browser)
        if worker is not None:
            worker.wait_until_ready()
        sweeper = threading.Thread(target=sweep_until, args=[stopping, queue], daemon=True)
        sweeper.start()
        server.run([listener])
    return 0


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError, UnicodeError) as error:
        if getattr(error, "errno", None) in (errno.EADDRINUSE, getattr(errno, "WSAEADDRINUSE", -1)):
            message = (
                f"Port {port} is in use, perhaps by another NEDAG. "
                "Stop that program, or choose another port with --port."
            )
        else:
            cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
            message = f"Cannot listen on {host}, port {port} ({cause}). Check --host and --port."
        raise NedagError("cannot_listen", message) from None
    # asyncio sets this only on sockets of its own making. Without it, each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
