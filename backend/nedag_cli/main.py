"""Parses the command line. Each subcommand imports its heavy parts only when it runs."""

import argparse
import os
import sys
from collections.abc import Sequence

from nedag import __version__
from nedag.errors import NedagError
from nedag_cli import backup, differ, effect, inspect, learn, serve, test, user, worker

_SUBCOMMANDS = (serve, learn, effect, test, differ, inspect, worker, user, backup)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="nedag",
        description="Learn a causal graph with edge strengths from a table and what you know.",
        epilog="Start with: nedag serve",
    )
    parser.add_argument("--version", action="version", version=f"nedag {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for subcommand in _SUBCOMMANDS:
        subcommand.add_parser(subparsers)
    args = parser.parse_args(argv)
    try:
        status = int(args.run(args))
        sys.stdout.flush()
    except NedagError as error:
        print(f"nedag: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, say `head`, has left. Python's last flush must not complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status
