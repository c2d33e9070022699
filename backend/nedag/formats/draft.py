"""Knowledge under construction: every reader states what it finds to one of these."""

from collections.abc import Iterable, Mapping, Sequence
from fnmatch import filter as matching
from typing import Literal, get_args

from pydantic import BaseModel

from nedag.errors import NedagError
from nedag.formats.spelling import Rule, other_spellings, respell, tidied
from nedag.knowledge import Knowledge, parse_knowledge
from nedag.knowledge.model import Pair
from nedag.knowledge.names import did_you_mean, quoted, suggest
from nedag.notices import Notice, listed

EdgeKind = Literal["required", "initial", "forbidden"]
EDGE_KINDS: tuple[EdgeKind, ...] = get_args(EdgeKind)

_MOST_STEPS = 2_000_000  # groups and wildcards multiply, so a small file can mean a lot of work
_MOST_TIERS = 1000


class Unmatched(BaseModel):
    """A name that no variable has, and the nearest real names."""

    name: str
    suggestions: list[str]


class Imported(BaseModel):
    """`knowledge` holds only real names. Whatever mentions an `unmatched` one is not in it."""

    knowledge: Knowledge
    format: str
    unmatched: list[Unmatched]
    notices: list[Notice]


def unreadable(problem: str, line: int | None = None) -> NedagError:
    place = f"line {line} of the knowledge file" if line else "the knowledge file"
    return NedagError("invalid_knowledge", f"Cannot read {place}. {problem}", {"line": line})


def shortened(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:59]}…"


class Draft:
    def __init__(self, names: Sequence[str], plain_kind: EdgeKind) -> None:
        """`plain_kind` is given to edges of which the file does not say what they are."""
        self.names = list(names)
        self.plain_kind = plain_kind
        self.plain_edges = 0
        self.notices: list[Notice] = []
        self._edges: dict[EdgeKind, dict[Pair, None]] = {kind: {} for kind in EDGE_KINDS}
        self._tiers: list[list[str]] = []
        self._tier_names: list[str] = []
        self._closed: list[int] = []
        self._met: dict[str, str | None] = {}
        self._not_arrows: dict[str, None] = {}
        self._steps = 0

        owners: dict[str, set[str]] = {}
        for name in names:
            for spelling in other_spellings(name):
                owners.setdefault(spelling, set()).add(name)
        self._real = {spelling: min(of) for spelling, of in owners.items() if len(of) == 1}
        self._real |= {name: name for name in names}

    def expect(self, rule: Rule) -> None:
        """Recognise names as we write them in this format."""
        self._real |= {new: name for name, new in respell(self.names, rule).items()}

    def knows(self, written: str) -> bool:
        return written in self._real

    def match(self, written: Iterable[str]) -> list[str]:
        """The real names. Those that have none are remembered, to be reported."""
        found = []
        for name in written:
            if name not in self._met:
                self._met[name] = self._real.get(name) or self._real.get(tidied(name))
            found.append(self._met[name])
        return [name for name in found if name is not None]

    def expand(self, pattern: str) -> list[str]:
        """The names that a pattern with `*` stands for, or else the pattern itself."""
        if "*" not in pattern or self.knows(pattern):
            return [pattern]
        self._spend(len(self._real))
        glob = pattern.replace("[", "[[]").replace("?", "[?]")
        found = {self._real[spelling] for spelling in matching(self._real, glob)}
        return [name for name in self.names if name in found] or [pattern]

    def edges(
        self, sources: Sequence[str], targets: Sequence[str], kind: EdgeKind | None = None
    ) -> None:
        """Every combination. A variable in two groups does not thereby cause itself."""
        starts, ends = self.match(sources), self.match(targets)
        self._spend(max(len(starts) * len(ends), len(targets)))
        alone = len(sources) == len(targets) == 1
        pairs = [(a, b) for a in starts for b in ends if alone or a != b]
        self._edges[kind or self.plain_kind] |= dict.fromkeys(pairs)
        self.plain_edges += 0 if kind else len(pairs)

    def connect(
        self,
        left: Sequence[str],
        connector: str,
        right: Sequence[str],
        kind: EdgeKind | None = None,
    ) -> None:
        """Take an arrow, and list any other kind of connection for the user."""
        if connector in ("->", "-->", "→"):
            self.edges(left, right, kind)
        elif connector in ("<-", "<--", "←"):
            self.edges(right, left, kind)
        else:
            self.match([*left, *right])
            self._not_arrows[f"{listed(left)} {connector} {listed(right)}"] = None

    def tier(self, members: Iterable[str], name: str = "", closed: bool = False) -> None:
        if len(self._tiers) == _MOST_TIERS:
            raise unreadable(f"It has more than {_MOST_TIERS:,} tiers. Check that it is a list.")
        if closed:
            self._closed.append(len(self._tiers))
        self._tiers.append(self.match(members))
        self._tier_names.append(name)

    def note(self, code: str, message: str, level: Literal["info", "warning"] = "info") -> None:
        self.notices.append(Notice(code=code, message=message, level=level))

    def finish(self, format: str) -> Imported:
        knowledge = Knowledge(
            required=list(self._edges["required"]),
            forbidden=list(self._edges["forbidden"]),
            initial=list(self._edges["initial"]),
            tiers=self._tiers,
            tier_names=self._tier_names if any(self._tier_names) else [],
            no_edges_within_tiers=self._closed,
        )
        nearest = suggest((name for name, real in self._met.items() if real is None), self.names)
        if not nearest and not knowledge.names():
            self.note("nothing_imported", "The file states no edges and no tiers.", "warning")
        return Imported(
            knowledge=parse_knowledge(knowledge),
            format=format,
            unmatched=[Unmatched(name=name, suggestions=near) for name, near in nearest.items()],
            notices=[*self._losses(nearest), *self.notices],
        )

    def _losses(self, nearest: Mapping[str, list[str]]) -> Iterable[Notice]:
        if nearest:
            first = next(iter(nearest.values())) if len(nearest) == 1 else []
            message = (
                f"No variable is called {quoted([shortened(name) for name in nearest])}, so what "
                f"the file says of {'it' if len(nearest) == 1 else 'them'} was not imported."
            )
            yield Notice(
                code="unmatched_names", message=message + did_you_mean(first), level="warning"
            )
        if self._not_arrows:
            message = (
                "Only arrows with one direction can be knowledge, so these were not imported: "
                f"{listed(list(self._not_arrows), 50)}."
            )
            yield Notice(code="not_arrows", message=message, level="warning")
        respelled = {name: real for name, real in self._met.items() if real not in (None, name)}
        if respelled:
            pairs = listed([f'"{name}" as "{real}"' for name, real in respelled.items()], 50)
            yield Notice(code="respelled", message=f"Read {pairs}.")

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise unreadable(
                f"Its groups and wildcards make over {_MOST_STEPS:,} combinations. "
                "Remove repeats, or use tiers instead."
            )
