"""Read DAGitty and DOT, which share a grammar."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nedag.errors import NedagError
from nedag.formats.draft import Draft, shortened, unreadable
from nedag.formats.graphs import GraphEdge, link_edges
from nedag.formats.relations import UNDIRECTED, Relation, connector
from nedag.formats.spelling import for_dagitty, for_dot

OPENING = re.compile(
    r"""(?:^|(?<=[('"]))[ \t]*+(?:strict[ \t]++)?(?P<type>dag|pdag|mag|pag|digraph|graph)\b"""
    r"""\s*+(?:"[^"\n]{0,200}+"|[\w.]{1,200}+)?\s*+\{""",
    re.IGNORECASE | re.MULTILINE,
)
_TOKEN = re.compile(
    r"""(?P<blank>[\s;,]+|//[^\n]*|^\#[^\n]*|/\*.*?(?:\*/|\Z))
      | "(?P<quoted>(?:\\"|[^"])*+)"
      | (?P<connector>[<@]?--?[>@]|<-|@?--)
      | (?P<sign>[{}\[\]=])
      | (?P<word>(?:[^\s;,"{}\[\]=<>@-]|-(?![->@]))++)
      | (?P<stray>.)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_MEANINGFUL = ("label", "xlabel", "kind", "type", "interaction", "sign", "beta")
_DEEPEST = 50


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


def read_dot(text: str, draft: Draft) -> None:
    opening = OPENING.search(text)
    if opening is None:
        raise unreadable('A DAGitty or DOT graph starts with "dag {" or "digraph {". Add that.')
    draft.matcher.expect(for_dot if "graph" in opening["type"].lower() else for_dagitty)
    parser = _Parser(text, opening.end())
    nodes = parser.block(0)
    if re.search(r"->|<-|\}", text[parser.end :]):
        raise parser.error("the end of the file, since the graph is closed")

    name_of = {node: node if draft.knows(node) else parser.labels.get(node, node) for node in nodes}
    draft.latent.update(name_of[node] for node in parser.latent)
    draft.selected += (name_of[node] for node in parser.selected)
    link_edges(name_of, parser.edges, draft)


def _drawn(written: str, options: dict[str, str]) -> Relation:
    """What the two ends show. Tetrad names a tail's mark without saying that it is drawn."""
    if options.keys() & {"dir", "arrowhead", "arrowtail"}:
        usual = "none" if written == "--" else "both" if "arrowtail" in options else "forward"
        tail, head = (
            options.get(key, "normal") if options.get("dir", usual) in (way, "both") else "none"
            for key, way in (("arrowtail", "back"), ("arrowhead", "forward"))
        )
        ends = {"none": "--", "odot": "oo", "tee": "||"}
        written = f"{ends.get(tail, '<>')[0]}-{ends.get(head, '<>')[1]}"
        written = {"---": "--", "|--": "|-"}.get(written, written)
    return connector(written) or UNDIRECTED


class _Parser:
    def __init__(self, text: str, start: int) -> None:
        self.edges: list[GraphEdge] = []
        self.latent: set[str] = set()
        self.selected: list[str] = []
        self.labels: dict[str, str] = {}
        self.end = start
        self._text = text
        self._edge_defaults: dict[str, str] = {}
        self._tokens = self._tokenise(start)
        self._next = next(self._tokens)

    def _tokenise(self, start: int) -> Iterator[_Token]:
        for found in _TOKEN.finditer(self._text, start):
            kind = found.lastgroup or ""
            if kind == "quoted":
                yield _Token(kind, found[kind].replace('\\"', '"'), found.start())
            elif kind != "blank":
                yield _Token(found[0] if kind == "sign" else kind, found[0], found.start())
        while True:
            yield _Token("end", "", len(self._text))

    def error(self, expected: str) -> NedagError:
        found = f'"{shortened(self._next.text)}"' if self._next.text else "the end of the file"
        line = self._text.count("\n", 0, self._next.start) + 1
        return unreadable(f"Expected {expected}, but found {found}. Correct it.", line)

    def _take(self, *kinds: str) -> _Token | None:
        if self._next.kind not in kinds:
            return None
        token, self._next = self._next, next(self._tokens)
        self.end = token.start + 1
        return token

    def _name(self, expected: str) -> _Token:
        if token := self._take("word", "quoted"):
            return token
        raise self.error(expected)

    def block(self, depth: int) -> list[str]:
        """Statements up to the closing brace. Gives the nodes that they mention."""
        if depth > _DEEPEST:
            raise self.error("fewer braces inside each other")
        nodes: dict[str, None] = {}
        defaults = self._edge_defaults
        while not self._take("}"):
            nodes |= dict.fromkeys(self._statement(depth))
        self._edge_defaults = defaults
        return list(nodes)

    def _statement(self, depth: int) -> list[str]:
        first = self._next
        groups, connectors = [self._operand(depth)], []
        if self._take("="):
            self._name("a value")
            return []
        while joint := self._take("connector"):
            connectors.append(joint.text)
            groups.append(self._operand(depth))
        has_options = self._next.kind == "["
        options = self._options()
        if has_options and not connectors:
            if first.kind == "word" and first.text in ("graph", "node", "edge"):
                if first.text == "edge":
                    self._edge_defaults = self._edge_defaults | options
                return []
            if options.get("label", r"\N") != r"\N":
                self.labels[first.text] = options["label"]
            if options.keys() & {"latent", "unobserved", "l", "u"}:
                self.latent.update(groups[0])
            if options.keys() & {"selected", "s"}:
                self.selected += groups[0]
        options = self._edge_defaults | options
        said = {key: options[key] for key in _MEANINGFUL if key in options}
        for left, written, right in zip(groups, connectors, groups[1:], strict=False):
            if "invis" not in options.get("style", ""):  # which only steers the layout
                self.edges.append(GraphEdge(left, right, _drawn(written, options), said))
        return [node for group in groups for node in group]

    def _operand(self, depth: int) -> list[str]:
        if not self._take("{"):
            token = self._name('a name or "}"')
            if token.kind == "quoted" or token.text != "subgraph":
                return [token.text]
            self._take("word", "quoted")
            if not self._take("{"):
                raise self.error('"{"')
        return self.block(depth + 1)

    def _options(self) -> dict[str, str]:
        options = {}
        while self._take("["):
            while not self._take("]"):
                key = self._name('an attribute or "]"').text
                options[key] = self._name("a value").text if self._take("=") else ""
        return options
