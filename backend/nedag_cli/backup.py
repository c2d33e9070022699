"""`nedag backup`"""

import argparse
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote

from nedag.errors import NedagError
from nedag_cli import service
from nedag_store.config import Config


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "backup",
        help="copy all projects and runs to a new folder",
        description="Copy all projects, runs and accounts, even while the server runs. The copy "
        "is itself a data folder: to restore it, give it to `nedag serve --data-dir`.",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="must not hold a backup yet")
    service.add_data_dir(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    config = Config.from_env(data_dir=args.data_dir)
    source = _sqlite_file(config)
    target = _sqlite_file(Config(data_dir=args.folder))
    if not source.is_file():
        raise NedagError("not_found", f"There is no database at {source}. Check --data-dir.")
    if target.exists():
        raise NedagError("backup_exists", f"{target} exists already. Choose a new folder.")
    try:
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _copy(source, target)
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", error)
        raise NedagError("backup_failed", f"Cannot write {target} ({cause}).") from None
    print(f"Backed up to {target.parent}.", file=sys.stderr)
    return 0


def _sqlite_file(config: Config) -> Path:
    if not config.database.startswith("sqlite:///"):
        raise NedagError("not_sqlite", "This command copies SQLite. For PostgreSQL use pg_dump.")
    return Path(unquote(config.database.removeprefix("sqlite:///")))


def _copy(source: Path, target: Path) -> None:
    """A copy that is cut short never bears the database's name."""
    unfinished = target.with_suffix(".unfinished")
    try:
        unfinished.unlink(missing_ok=True)
        with closing(sqlite3.connect(source, timeout=30)) as live:
            live.execute("VACUUM INTO ?", [str(unfinished)])  # which leaves out all free pages
        unfinished.rename(target)
    finally:
        unfinished.unlink(missing_ok=True)
