"""Run Graphviz in a process of its own: it holds the GIL, and is not safe in threads."""

import json
import subprocess
import sys
from collections.abc import Iterable
from typing import Any

from nedag.errors import NedagError

_PROGRAM = """import sys, pygraphviz
graph = pygraphviz.AGraph(string=sys.stdin.read())
sys.stdout.buffer.write(graph.draw(format="json0", prog=sys.argv[1]))"""
_NODES = 'node [shape=box, fixedsize=true, label=""]'
_PATIENCE_S = 120


def graphviz(engine: str, statements: Iterable[str]) -> dict[str, Any]:
    """Graphviz's JSON for a digraph of these statements, which must hold no user's text."""
    source = "digraph {" + ";".join([_NODES, *statements]) + "}"
    command = [sys.executable, "-P", "-c", _PROGRAM, engine]
    try:
        done = subprocess.run(
            command, input=source, capture_output=True, text=True, timeout=_PATIENCE_S, check=True
        )
    except subprocess.SubprocessError as error:
        message = "Graphviz could not lay this graph out. Try again with fewer edges."
        if "ImportError" in str(getattr(error, "stderr", "")):
            message = (
                "Graphviz, which lays graphs out, cannot load. On a Linux server, install the "
                "packages libglib2.0-0, libx11-6, libxext6 and libxrender1."
            )
        raise NedagError("layout_failed", message) from error
    answer: dict[str, Any] = json.loads(done.stdout)
    return answer
