"""Run a parser of a binary format in a process of its own, where it can abort without harm."""

import os
import pickle
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from nedag.errors import NedagError
from nedag.tables import limits

_OUT_OF_ROOM = re.compile(
    rb"Cell limit exceeded|memory allocation|MemoryError|bad_alloc|alloc of size"
)
_MOST_SECONDS = 300
# Arrow's own allocator and each thread reserve memory, which would count against the limit.
_LEAN = {"ARROW_DEFAULT_MEMORY_POOL": "system", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


def parse_isolated(call: tuple[Any, ...], damaged: NedagError, too_large: NedagError) -> Any:
    """The answer of a function of parser.py. `call` holds its name, the file and the rest."""
    name, content, *rest = call
    order = pickle.dumps((name, content, (limits.MAX_BYTES, limits.MAX_ROWS), *rest))
    program = [sys.executable, "-P", str(Path(__file__).with_name("parser.py"))]
    try:
        child = subprocess.run(
            program, input=order, capture_output=True, timeout=_MOST_SECONDS, env=os.environ | _LEAN
        )
    except subprocess.TimeoutExpired:
        raise damaged from None
    if not child.returncode:
        return pickle.loads(child.stdout)
    raise too_large if _OUT_OF_ROOM.search(child.stderr) else damaged
