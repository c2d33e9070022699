"""Graphs written as lines of text: arrows, sentences, SIF, and bnlearn's model strings."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from nedag.formats.draft import Draft, shortened, unreadable
from nedag.formats.relations import ARROW, CONNECTOR, PHRASE, kind_of, meaning_of
from nedag.formats.rows import Row, is_comment, split_rows

MODEL_STRING = re.compile(
    r"""\s*+(?:\[1\]\s*+)?["']?(?P<nodes>(?:\[[^\[\]"]++\]\s*+)++)["']?\s*+"""
)
_JOINER = re.compile(r"[,;]\s*+(?:and\s)?|\s(?:and|or|[+&])\s")
_LONGEST_LINE = 100_000


class Statements:
    """Reads lines such as `age -> blood pressure -> stroke` and `age does not cause sex`."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._tricky = sorted(
            (
                name
                for name in draft.matcher.spellings()
                if any(part.search(f" {name} ") for part in (CONNECTOR, PHRASE, _JOINER))
            ),
            key=lambda name: -len(name),
        )

    def fits(self, line: str) -> bool:
        """Whether a line has a connector, or a known phrase between two variables."""
        if self._has_connector(self._unlisted(line)):
            return True
        operands, _ = self._split(self._unlisted(line))
        return len(operands) > 1 and all(any(map(self._draft.knows, side)) for side in operands)

    def read(self, lines: Iterable[tuple[int, str]]) -> None:
        """A line such as `Forbidden:` says what the edges below it are."""
        kind = None
        for number, line in lines:
            line = self._unlisted(line.strip())
            if len(line) > _LONGEST_LINE:
                raise unreadable("It is too long. Write one edge on each line.", number)
            heading = re.fullmatch(r"[#/\s]*+(\w+)(?: edges)?:?", line)
            if heading and kind_of(heading[1]) and not self._draft.knows(line):
                kind = kind_of(heading[1])
                continue
            if not line or (line.startswith(("#", "//")) and not self._starts_with_name(line)):
                continue
            pieces = [self._split(p) for p in self._cut(line, r"[;,]|\.\s")[::2] if p.strip()]
            whole = not all(len(operands) > 1 for operands, _ in pieces)
            for operands, joints in [self._split(line)] if whole else pieces:
                if not all(operands) and self._has_connector(line):
                    problem = f'"{shortened(line)}" is no edge. Write it as "a -> b".'
                    raise unreadable(problem, number)
                if not self._understood(operands, joints):
                    self._draft.unread.append(line)
                    continue
                self._draft.mention(operands[0])
                for (left, right), joint in zip(pairwise(operands), joints, strict=True):
                    meant = meaning_of(joint)
                    self._draft.link(left, right, meant._replace(kind=meant.kind or kind))

    def _has_connector(self, line: str) -> bool:
        return bool(CONNECTOR.search(self._masked(line)))

    def _understood(self, operands: list[list[str]], joints: list[str]) -> bool:
        """Beside a phrase, more words are no name: in "a increases with b" they turn it round."""
        matcher, names = self._draft.matcher, [name for side in operands for name in side]
        if not joints:
            return all(map(matcher.knows, names))
        return all(operands) and (
            not PHRASE.search(f" {joints[0]} ")
            or all(matcher.match(n) or matcher.alike(n) or len(n.split()) == 1 for n in names)
        )

    def _starts_with_name(self, line: str) -> bool:
        return self._draft.knows(self._cut(line, CONNECTOR)[0].strip())

    def _unlisted(self, line: str) -> str:
        """Without the bullet or number that a pasted list may have."""
        return line if self._starts_with_name(line) else re.sub(r"^(\d+[.)]|[-*•])\s+", "", line)

    def _masked(self, text: str) -> str:
        for name in self._tricky:
            if name in text:
                text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", "x" * len(name), text)
        return text

    def _cut(self, text: str, at: str | re.Pattern[str]) -> list[str]:
        """The text between and of the matches in turn. A variable's name is never cut."""
        spans = [end for found in re.finditer(at, self._masked(text)) for end in found.span()]
        return [text[start:end] for start, end in pairwise([0, *spans, len(text)])]

    def _split(self, text: str) -> tuple[list[list[str]], list[str]]:
        parts = self._cut(text, CONNECTOR)
        if len(parts) == 1 and len(words := self._cut(text, PHRASE)) == 3:
            parts = words
        return [self._names(part) for part in parts[::2]], parts[1::2]

    def _names(self, text: str) -> list[str]:
        names = []
        for name in filter(None, map(str.strip, self._cut(text, _JOINER)[::2])):
            if not self._draft.knows(name):
                name = re.sub(r"""^["'“`](.+)["'”`]$""", r"\1", name.removesuffix("."))
            several = not self._draft.knows(name) and all(map(self._draft.knows, name.split()))
            names += name.split() if several else [name]
        return names


def read_sif(text: str, draft: Draft) -> None:
    """Cytoscape's lines of a source, a type and targets."""
    rows = split_rows(text, "\t" if "\t" in text else " ", draft)
    read_sif_rows([row for row in rows if not is_comment(row, draft)], draft)


def read_sif_rows(rows: Sequence[Row], draft: Draft) -> None:
    """The type says whether a link has a direction."""
    for number, cells in rows:
        source, *rest = filter(None, cells)
        if len(rest) == 1:
            raise unreadable("A SIF line holds a source, a type, and its targets.", number)
        draft.link([source], rest[1:], meaning_of(rest[0]) if rest else ARROW)


def read_model_string(text: str, draft: Draft) -> None:
    """`[A][B|A][C|A:B]` gives each variable's parents."""
    for family in re.findall(r"\[([^\[\]]+)\]", text.strip().removeprefix("[1] ")):
        child, _, parents = family.partition("|")
        draft.link([name.strip() for name in parents.split(":") if name.strip()], [child.strip()])
