"""Tetrad's knowledge files, and its graph text, which causal-learn writes too."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from nedag.formats.attributes import left_out
from nedag.formats.draft import Draft, shortened, unreadable
from nedag.formats.relations import DENIED, UNDIRECTED, EdgeKind, Relation, connector
from nedag.formats.spelling import for_tetrad, renaming_notices, respell
from nedag.formats.tier_list import tier_name
from nedag.knowledge import Knowledge
from nedag.notices import Notice

_DIRECT: dict[str, EdgeKind] = {"forbiddirect": "forbidden", "requiredirect": "required"}
_GROUPS: dict[str, EdgeKind] = {"forbiddengroup": "forbidden", "requiredgroup": "required"}
_SECTIONS = ("addtemporal", *_DIRECT, *_GROUPS)

KNOWLEDGE_HEADING = re.compile(
    rf"^[ \t]*+(/knowledge\b|tierstructure\b|({'|'.join(_SECTIONS)})[ \t]*+(//|#|$))",
    re.IGNORECASE | re.MULTILINE,
)
_BY_SPACES = re.compile(r'"([^"]*+)"|(\S+)')
_BY_COMMAS = re.compile(r'"([^"]*+)"|([^\s,](?:[^,]*[^\s,])?)')
GRAPH_HEADING = re.compile(r"^[ \t]*+Graph (Nodes|Edges):", re.IGNORECASE | re.MULTILINE)


class _Line(NamedTuple):
    number: int
    words: list[str]


def write_tetrad(knowledge: Knowledge, names: Sequence[str]) -> tuple[str, list[Notice]]:
    spelled = respell([*names, *knowledge.names()], for_tetrad)
    lines = ["/knowledge", "addtemporal", ""]
    for index, tier in enumerate(knowledge.tiers):
        number = f"{index + 1}{'*' if index in knowledge.no_edges_within_tiers else ''}"
        lines.append(" ".join([number, *(spelled[name] for name in tier)]))
    tiered = knowledge.tier_of()
    into = [
        (a, b)
        for b in knowledge.uncaused()
        for a in spelled
        if a != b and tiered.get(a, -1) <= tiered[b]
    ]
    edges = {"forbidden": [*knowledge.forbidden, *into], "required": knowledge.required}
    for heading, kind in _DIRECT.items():
        lines += ["", heading, *(f"{spelled[a]} {spelled[b]}" for a, b in edges[kind])]

    notices = renaming_notices(
        spelled if into else {n: spelled[n] for n in knowledge.names()}, "Tetrad"
    )
    if knowledge.initial:
        message = (
            f"Tetrad's knowledge has no initial edges, so the file lacks {len(knowledge.initial)} "
            "of yours. The JSON export keeps them."
        )
        notices.append(Notice(code="initial_left_out", message=message, level="warning"))
    notices += left_out(knowledge, "Tetrad", ("undirected", "hidden", "signs", "selected"))
    return "\n".join([*lines, ""]), notices


def read_tetrad_knowledge(text: str, draft: Draft) -> None:
    draft.matcher.expect(for_tetrad)
    sections: list[tuple[str, list[_Line]]] = []
    names = _BY_SPACES
    for number, line in enumerate(text.split("\n"), 1):
        words = _words(line, _BY_SPACES, draft)
        heading = words[0].lower() if words else "/knowledge"
        if heading == "tierstructure" or (heading in _SECTIONS and len(words) == 1):
            sections.append((heading, []))
        elif heading == "/knowledge":
            names = _BY_COMMAS if "comma" in map(str.lower, words) else names
        elif not sections:
            raise unreadable(f"Start with a section: one of {', '.join(_SECTIONS)}.", number)
        else:
            # A tier's number ends at a space, whatever separates the names.
            lead = words[:1] if sections[-1][0] in ("addtemporal", "tierstructure") else []
            lead = [word.partition(",")[0] for word in lead]
            rest = line.lstrip().removeprefix("".join(lead))
            sections[-1][1].append(_Line(number, [*lead, *_words(rest, names, draft)]))

    main = [line for name, lines in sections if name == "addtemporal" for line in lines]
    orders = [lines for lines in (main, *(s for n, s in sections if n == "tierstructure")) if lines]
    for at, lines in enumerate(orders):
        _read_tiers(lines, draft, as_bans=at > 0)
    if orders[1:]:
        message = "The file has several orders of tiers. All but the first became forbidden edges."
        draft.note("tier_structures", message)
    for heading, lines in sections:
        if heading in _DIRECT:
            for number, words in lines:
                if len(words) != 2:
                    problem = "Give a source and a target, and quote names that hold a space."
                    raise unreadable(problem, number)
                sources, targets = map(draft.expand, words)
                draft.link(sources, targets, Relation(kind=_DIRECT[heading]))
        elif heading in _GROUPS:
            if len(lines) % 2:
                raise unreadable("These sources lack their line of targets.", lines[-1].number)
            groups = [_expanded(line.words, draft) for line in lines]
            for sources, targets in zip(groups[::2], groups[1::2], strict=True):
                draft.link(sources, targets, Relation(kind=_GROUPS[heading]))


def _words(line: str, names: re.Pattern[str], draft: Draft) -> list[str]:
    words = []
    for quoted, bare in names.findall(line):
        if bare.startswith(("//", "#")) and not draft.knows(bare):
            break
        words.append(bare or quoted)
    return words


def _expanded(patterns: Sequence[str], draft: Draft) -> list[str]:
    return [name for pattern in patterns for name in draft.expand(pattern)]


def _read_tiers(lines: list[_Line], draft: Draft, as_bans: bool) -> None:
    members: dict[int, list[str]] = {}
    marks: dict[int, str] = {}
    for number, words in lines:
        head = re.fullmatch(r"([0-9]{1,6})([*-]*)", words[0])
        if head is None:
            problem = f'A tier starts with its number, not with "{shortened(words[0])}".'
            raise unreadable(problem, number)
        if words[1:2] == ["*"] and words[2:]:
            problem = 'A lone "*" means every variable. To close the tier, join it to the number.'
            raise unreadable(problem, number)
        tier = int(head[1])
        members.setdefault(tier, []).extend(_expanded(words[1:], draft))
        marks[tier] = marks.get(tier, "") + head[2]
    for tier in sorted(members):
        closed = "*" in marks[tier]
        if as_bans:
            earlier = [name for at in members if at < tier + closed for name in members[at]]
            for name in members[tier]:
                draft.link([name], [e for e in earlier if e != name], Relation(kind="forbidden"))
        else:
            draft.tier(members[tier], tier_name(tier, min(members)), closed)
        if "-" in marks[tier]:
            beyond = [name for later in members if later > tier + 1 for name in members[later]]
            draft.link(members[tier], beyond, Relation(kind="forbidden"))
            message = f"Tier {tier} may cause only the next tier, so edges further are forbidden."
            draft.note("next_tier_only", message)


def read_tetrad_graph(text: str, draft: Draft) -> None:
    draft.matcher.expect(for_tetrad)
    section = ""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if heading := GRAPH_HEADING.match(line):
            section, line = heading[1].lower(), line[heading.end() :].strip()
        elif re.match(r"Graph [\w ]+:|[\w ]+ triples\b", line):
            section = ""  # scores, attributes and triples
        if not line or line.startswith(("//", "#")):
            continue
        if section == "nodes":
            for name in filter(None, map(str.strip, re.split("[;,]", line))):
                if re.fullmatch(r"\(.+\)", name) and not draft.knows(name):
                    draft.latent.add(name := name[1:-1])
                draft.mention([name])
        elif section == "edges":
            edge = re.fullmatch(r"(?:\d+\.\s++)?(.*?\S)\s++([<o-]-[>o-]|\.{3})\s++(.+)", line)
            if edge is None:
                raise unreadable('Write an edge as in "1. age --> bmi".', number)
            relation = _after_bootstrap(connector(edge[2]) or UNDIRECTED, edge[3])
            draft.link([edge[1]], [_leading_name(edge[3], draft)], relation)


def _after_bootstrap(relation: Relation, remarks: str) -> Relation:
    """A line may go on with the share of draws for each kind of edge, and for none."""
    found = re.findall(r"\[([^\[\]]++)\]:\s*+([01](?:[.,]\d+)?)", remarks)
    shares = {what.strip(): float(share.replace(",", ".")) for what, share in found}
    shares.pop("edge", None)  # their sum
    absent = shares.pop("no edge", 0)
    if absent and absent >= max(shares.values(), default=1 - absent):
        return DENIED
    return relation._replace(confidence=min(1, max(shares.values()))) if shares else relation


def _leading_name(text: str, draft: Draft) -> str:
    """Remarks may follow an edge, and causal-learn leaves the spaces in a name."""
    words = text.split(" ", 20)
    starts = (" ".join(words[:count]) for count in range(len(words), 0, -1))
    return next(filter(draft.knows, starts), text.split()[0])
