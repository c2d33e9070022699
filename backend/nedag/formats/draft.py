"""What a file states, in its own names: every reader tells what it finds to a `Draft`."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from nedag.errors import NedagError
from nedag.formats.matching import Matcher
from nedag.formats.relations import ARROW, Relation
from nedag.notices import Notice

_MOST_STEPS = 2_000_000  # groups and wildcards multiply, so a small file can mean a lot of work
_MOST_TIERS = 1000


class Link(NamedTuple):
    """One relation from each of `sources` to each of `targets`."""

    sources: Sequence[str]
    targets: Sequence[str]
    relation: Relation


class Tier(NamedTuple):
    """`closed` forbids edges inside it, and `uncaused` all edges into it."""

    members: list[str]
    name: str
    closed: bool
    uncaused: bool


def unreadable(problem: str, line: int | None = None) -> NedagError:
    """The error for a file that cannot be read. `problem` names the cause and the remedy."""
    place = f"line {line} of the knowledge file" if line else "the knowledge file"
    return NedagError("invalid_knowledge", f"Cannot read {place}. {problem}", {"line": line})


def shortened(text: str) -> str:
    """As much of a file's text as a message may quote."""
    return text if len(text) <= 60 else f"{text[:59]}…"


class Draft:
    """`latent` names are declared unmeasured, and `selected` ones decided which rows there are.

    A `database` is not written for this table. `unread` are the statements not understood.
    """

    def __init__(self, matcher: Matcher, cause_column: str | None = None) -> None:
        self.matcher = matcher
        self.cause_column = cause_column
        self.knows = matcher.knows
        self.links: list[Link] = []
        self.tiers: list[Tier] = []
        self.mentioned: dict[str, None] = {}
        self.latent: set[str] = set()
        self.selected: list[str] = []
        self.unread: list[str] = []
        self.database = False
        self.notices: list[Notice] = []
        self._steps = 0

    def mention(self, names: Iterable[str]) -> None:
        """The file takes these for variables."""
        self.mentioned.update(dict.fromkeys(names))

    def expand(self, pattern: str) -> list[str]:
        """The names that a pattern with `*` stands for, or else the pattern itself."""
        if "*" not in pattern or self.knows(pattern):
            return [pattern]
        self._spend(3 * len(self.matcher.variables))
        return self.matcher.expand(pattern) or [pattern]

    def link(
        self, sources: Sequence[str], targets: Sequence[str], relation: Relation = ARROW
    ) -> None:
        """Join every source to every target."""
        self._spend(len(sources) * len(targets))
        self.mention([*sources, *targets])
        if relation.form == "unread":
            if all(any(map(self.matcher.match, side)) for side in (sources, targets)):
                self.unread.append(" ".join([*sources, relation.written, *targets]))
            return
        if relation.form == "back":
            sources, targets, relation = targets, sources, relation._replace(form="arrow")
        self.links.append(Link(sources, targets, relation))

    def tier(
        self, members: Sequence[str], name: str = "", closed: bool = False, uncaused: bool = False
    ) -> None:
        """Add a tier after the others."""
        if len(self.tiers) == _MOST_TIERS:
            raise unreadable(f"It has more than {_MOST_TIERS:,} tiers. Check that it is a list.")
        self.mention(members)
        self.tiers.append(Tier(list(members), name, closed, uncaused))

    def note(self, code: str, message: str, level: Literal["info", "warning"] = "info") -> None:
        """Tell the user how the file was read."""
        self.notices.append(Notice(code=code, message=message, level=level))

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise unreadable(
                f"Its groups and wildcards make over {_MOST_STEPS:,} combinations. "
                "Remove repeats, or use tiers instead."
            )
