"""Tell which format a file has, and read it as knowledge."""

import re
from collections.abc import Callable, Iterable, Sequence

from nedag.errors import NedagError, checked
from nedag.formats import tetrad
from nedag.formats.dot_reader import OPENING, read_dot
from nedag.formats.draft import Draft, shortened, unreadable
from nedag.formats.gathering import PlainKind
from nedag.formats.graphml import read_graphml
from nedag.formats.graphs import read_gml
from nedag.formats.json_files import read_json
from nedag.formats.lists import database_columns, read_list
from nedag.formats.matching import Matcher
from nedag.formats.relations import EDGE_KINDS, EdgeKind
from nedag.formats.settling import Imported, settle
from nedag.formats.statements import MODEL_STRING, read_model_string, read_sif
from nedag.knowledge.model import Pair
from nedag.text import decode

MOST_UNMEASURED_STEPS = 3
MAX_DATABASE_BYTES = 200_000_000
_MOST_BYTES = 10_000_000

_READERS: dict[str, Callable[[str, Draft], None]] = {
    "json": read_json,
    "graphml": read_graphml,
    "tetrad": tetrad.read_tetrad_knowledge,
    "tetrad-graph": tetrad.read_tetrad_graph,
    "dagitty": read_dot,
    "dot": read_dot,
    "gml": read_gml,
    "sif": read_sif,
    "bnlearn": read_model_string,
    "list": read_list,
}
_NAMED_AS: dict[EdgeKind, str] = {
    "required": r"white.?list|required",
    "forbidden": r"black.?list|forbidden",
}


@checked
def import_knowledge(
    content: bytes,
    file_name: str,
    names: Sequence[str],
    edges_as: PlainKind | None = None,
    *,
    aliases: Iterable[Pair] = (),
    via: int = 0,
    cause_column: str | None = None,
    latent: Iterable[str] = (),
) -> Imported:
    """Read a file, or pasted text, as knowledge about the variables `names`.

    `edges_as` applies to edges whose kind the file does not state; `none` forbids them either
    way. Without it they are initial edges, unless the file is named as a whitelist or a blacklist.
    `aliases` are pairs of a name in the file and the variable that it stands for. `via` joins two
    variables through chains with up to so many names that the table lacks. `cause_column` is the
    heading of the causes, where a list's headings do not say. `latent` names were not measured.
    """
    matcher = Matcher(names, aliases)
    _check_choices(edges_as, matcher, via)
    file_name = re.split(r"[/\\]", file_name.lower())[-1]
    hints = [kind for kind, pattern in _NAMED_AS.items() if re.search(pattern, file_name)]
    draft = Draft(matcher, cause_column)
    if _MOST_BYTES < len(content) <= MAX_DATABASE_BYTES and (
        cut := database_columns(content, draft)
    ):
        text = cut.decode()
    else:
        text = text_of(content)
    format = _format_of(text, file_name, draft)
    _READERS[format](text, draft)
    draft.latent.update(draft.mentioned.keys() & latent)
    return settle(draft, format, edges_as, hints[0] if len(hints) == 1 else "initial", via)


def _check_choices(edges_as: str | None, matcher: Matcher, via: int) -> None:
    strange = {name for names in matcher.aliases.values() for name in names} - {*matcher.variables}
    if edges_as not in (None, "none", *EDGE_KINDS):
        problem = f'Edges can be required, initial, forbidden or none, not "{edges_as}".'
    elif not 0 <= via <= MOST_UNMEASURED_STEPS:
        problem = f"A chain may pass 0 to {MOST_UNMEASURED_STEPS} unmeasured names, not {via}."
    elif strange:
        problem = f'An alias stands for "{shortened(min(strange))}", which is no variable.'
    else:
        return
    raise NedagError("invalid_knowledge", problem)


def text_of(content: bytes) -> str:
    """With plain line ends. Raises for what is too large, or is no text."""
    if len(content) > _MOST_BYTES:
        raise unreadable(
            f"It is over {_MOST_BYTES // 10**6} MB, or for a pathway database over "
            f"{MAX_DATABASE_BYTES // 10**6} MB. Is it the data table?"
        )
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise unreadable("It is a workbook or an archive. Save the list as CSV.")
    try:
        text = re.sub(r"\r+\n?", "\n", decode(content).text)
    except NedagError as error:
        raise unreadable(error.message) from None
    if "\0" in text:
        raise unreadable("It is binary, or holds NUL characters. Save it as UTF-8 text.")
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
    if re.search(r"(?m)^[ \t]*+graph\s*+\[", text[:5000]):
        return "gml"
    extension = file_name.rpartition(".")[2]
    if extension == "json":
        raise unreadable('It is not JSON, which starts with "{". Correct it, or rename it.')
    return extension if extension in ("sif", "graphml", "dagitty", "dot") else "list"
