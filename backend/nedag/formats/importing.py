"""Tell which format a file has, and read it as knowledge."""

import re
from collections.abc import Callable, Sequence

from nedag.errors import NedagError
from nedag.formats import tetrad
from nedag.formats.arrows import MODEL_STRING, read_model_string, read_sif
from nedag.formats.dot_reader import OPENING, read_dot
from nedag.formats.draft import EDGE_KINDS, Draft, EdgeKind, Imported, unreadable
from nedag.formats.graphml import read_graphml
from nedag.formats.json_files import read_json
from nedag.formats.lists import read_list
from nedag.text import decode

MAX_KNOWLEDGE_BYTES = 10_000_000

_READERS: dict[str, Callable[[str, Draft], None]] = {
    "json": read_json,
    "graphml": read_graphml,
    "tetrad": tetrad.read_tetrad_knowledge,
    "tetrad-graph": tetrad.read_tetrad_graph,
    "dagitty": read_dot,
    "dot": read_dot,
    "sif": read_sif,
    "bnlearn": read_model_string,
    "list": read_list,
}
_NAMED_AS: dict[EdgeKind, str] = {
    "required": r"white.?list|required",
    "forbidden": r"black.?list|forbidden",
}


def import_knowledge(
    content: bytes, file_name: str, names: Sequence[str], edges_as: EdgeKind | None = None
) -> Imported:
    """Read a file, or pasted text, as knowledge about the variables `names`.

    `edges_as` applies to edges whose kind the file does not state. Without it they are initial
    edges, unless the file is named as a whitelist or a blacklist.
    """
    if edges_as is not None and edges_as not in EDGE_KINDS:
        raise NedagError(
            "invalid_knowledge", f'Edges can be required, initial or forbidden, not "{edges_as}".'
        )
    file_name = re.split(r"[/\\]", file_name.lower())[-1]
    hints = [kind for kind, pattern in _NAMED_AS.items() if re.search(pattern, file_name)]
    draft = Draft(names, edges_as or (hints[0] if len(hints) == 1 else "initial"))
    text = _decoded(content)
    format = _format_of(text, file_name, draft)
    _READERS[format](text, draft)
    if draft.plain_edges and edges_as is None:
        why = (
            "a guess that the data may overrule" if draft.plain_kind == "initial" else "by its name"
        )
        draft.note(
            "edge_kind_assumed",
            "The file does not say whether its edges are required, initial or forbidden. "
            f"They were taken as {draft.plain_kind}, {why}.",
        )
    return draft.finish(format)


def _decoded(content: bytes) -> str:
    if len(content) > MAX_KNOWLEDGE_BYTES:
        raise unreadable(f"It is over {MAX_KNOWLEDGE_BYTES // 10**6} MB. Is it the data table?")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise unreadable("It is a workbook or an archive. Save the list as CSV.")
    text = re.sub(r"\r+\n?", "\n", decode(content).text)
    text = re.sub(r"(?m)^```\w*[ \t]*$", "", text)  # pasted from a chat, with its code fence
    if not text.strip():
        raise unreadable("It is empty.")
    return text


def _format_of(text: str, file_name: str, draft: Draft) -> str:
    """By content first, since Tetrad, DAGitty and pasted lists all come as `.txt`."""
    start = text.lstrip()
    first_cell = re.split(r"[,;\t\n]| -", start[:1000])[0].strip()
    # A list may start with a name such as [Ca2+].
    if len(first_cell) < 2 or not draft.knows(first_cell):
        if MODEL_STRING.fullmatch(text):
            return "bnlearn"
        if re.match(r'\{|\[\s*+[\["{\]]', start):
            return "json"
        if re.match(r"<[?!\w]", start):
            return "graphml"
    if tetrad.KNOWLEDGE_HEADING.search(text):
        return "tetrad"
    if tetrad.GRAPH_HEADING.search(text):
        return "tetrad-graph"
    if opening := OPENING.search(text):
        return "dot" if "graph" in opening["type"].lower() else "dagitty"
    extension = file_name.rpartition(".")[2]
    if extension == "json":
        raise unreadable('It is not JSON, which starts with "{". Correct it, or rename it.')
    return extension if extension in ("sif", "graphml", "dagitty", "dot") else "list"
