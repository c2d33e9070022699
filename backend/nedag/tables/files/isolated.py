"""Run a parser of a binary format in a process of its own, where it can abort without harm."""

import pickle
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from nedag.errors import NedagError

_OUT_OF_ROOM = re.compile(rb"Cell limit exceeded|memory allocation|MemoryError")
_MOST_SECONDS = 300


def parse_isolated(call: tuple[Any, ...], damaged: NedagError, too_large: NedagError) -> Any:
    """The answer of a function of parser.py. `call` holds its name and then its arguments."""
    program = [sys.executable, "-P", str(Path(__file__).with_name("parser.py"))]
    try:
        child = subprocess.run(
            program, input=pickle.dumps(call), capture_output=True, timeout=_MOST_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise damaged from None
    if not child.returncode:
        return pickle.loads(child.stdout)
    if b"PasswordError" in child.stderr:
        message = "The workbook has a password. Save a copy without one, or as CSV."
        raise NedagError("unreadable_file", message)
    raise too_large if _OUT_OF_ROOM.search(child.stderr) else damaged
