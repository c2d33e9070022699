"""What `learn` and `inspect` share: the table's arguments, and notices on standard error."""

import argparse
import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from nedag.errors import NedagError
from nedag.notices import Notice

if TYPE_CHECKING:
    from nedag.tables import Reading


def add_table_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, help="a table, such as CSV or Excel")
    parser.add_argument(
        "--reading", metavar="FILE", type=Path, help="JSON that overrides how the table is read"
    )


def read_small_file(path: Path, most_bytes: int = 20_000_000) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(most_bytes + 1)
    except OSError as error:
        message = f"Cannot open {path}: {error.strerror}. Check the path."
        raise NedagError("unreadable_file", message) from None
    if len(content) > most_bytes:
        message = f"{path} is over {most_bytes // 10**6} MB. Is it the data table?"
        raise NedagError("unreadable_file", message)
    return content


def given_reading(args: argparse.Namespace) -> "Reading":
    from nedag.tables import Reading, load_reading

    return load_reading(read_small_file(args.reading)) if args.reading else Reading()


def harmless(text: str) -> str:
    """Text from a user's file must not steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def tell(notices: Iterable[Notice]) -> None:
    for notice in notices:
        kind = "Question" if notice.asks else "Warning" if notice.level == "warning" else "Note"
        print(f"{kind}: {harmless(notice.message)}", file=sys.stderr)
        for fix in notice.fixes:
            patch = json.dumps(fix.reading, ensure_ascii=False)
            print(harmless(f"  {fix.label}, with this in --reading: {patch}"), file=sys.stderr)
