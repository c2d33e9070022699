"""Sort a file's links into the lists of a `Knowledge`, and say which were not plain arrows."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from nedag.formats.draft import Link, Tier, shortened
from nedag.formats.relations import EDGE_KINDS, EdgeKind, Relation
from nedag.knowledge import Knowledge, parse_knowledge
from nedag.knowledge.model import Pair
from nedag.notices import Notice, listed

PlainKind = EdgeKind | Literal["none"]

_MOST_LISTED = 12
_TOLD = {
    "undirected": (
        "not_arrows",
        "These links have no direction, so each is a guess that may point either way: {}.",
    ),
    "hidden": ("not_arrows", "These pairs are taken to share an unmeasured cause: {}."),
    "denied": ("denied_edges", "The file denies these edges, so they are left out: {}."),
    "unsigned": ("signs_disagree", "The file gives both signs to {}, so neither is kept."),
}


class Gathering:
    """`real` gives the variables for each of the file's names, and `plain` the unstated kind."""

    def __init__(self, real: Mapping[str, list[str]], plain: PlainKind, loops: bool) -> None:
        """Without `loops`, an edge from a variable to itself is dropped."""
        self.plain_edges = 0
        self._real, self._plain, self._loops = real, plain, loops
        self._lists: dict[str, dict[Pair, None]] = {
            key: {} for key in (*EDGE_KINDS, "undirected", "hidden", "denied")
        }
        self._signs: dict[Pair, set[int]] = {}
        self._confidence: dict[Pair, float] = {}
        self._written: dict[Pair, str] = {}

    def add(self, link: Link) -> bool:
        """Whether it joins variables of the table. One in two groups does not cause itself."""
        sources, targets, relation = link
        loops = self._loops and relation.form == "arrow" and len(sources) == len(targets) == 1
        starts, ends = self._variables(sources), self._variables(targets)
        pairs = [(a, b) for a in starts for b in ends if loops or a != b]
        for pair in pairs:
            self._add(pair, relation)
        return bool(pairs)

    def _variables(self, names: Sequence[str]) -> list[str]:
        return [variable for name in names for variable in self._real[name]]

    def _add(self, pair: Pair, relation: Relation) -> None:
        form, kind = relation.form, relation.kind or self._plain
        if form != "denied" and kind in ("forbidden", "none"):
            self._lists["forbidden"][pair] = None
            if kind == "none" or form != "arrow":
                self._lists["forbidden"][pair[::-1]] = None
        elif form == "arrow":
            self._lists[kind][pair] = None
            if relation.sign:
                self._signs.setdefault(pair, set()).add(relation.sign)
        else:
            pair = pair[::-1] if form != "denied" and pair[::-1] in self._lists[form] else pair
            self._lists[form][pair] = None
            self._written[pair] = relation.written
        if relation.confidence is not None and form in ("arrow", "undirected"):
            self._confidence[pair] = max(relation.confidence, self._confidence.get(pair, 0))
        self.plain_edges += form == "arrow" and relation.kind is None

    def _undirected(self) -> list[Pair]:
        arrows = self._lists["required"].keys() | self._lists["initial"].keys()
        return [pair for pair in self._lists["undirected"] if arrows.isdisjoint([pair, pair[::-1]])]

    def knowledge(self, tiers: Sequence[Tier]) -> Knowledge:
        """All that was added, with these tiers."""
        undirected = self._undirected()
        guessed = {*self._lists["initial"], *undirected}
        labels = [tier.name for tier in tiers]
        return parse_knowledge(
            {
                **{key: list(self._lists[key]) for key in (*EDGE_KINDS, "hidden")},
                "undirected": undirected,
                "confidence": [(*e, p) for e, p in self._confidence.items() if e in guessed],
                "signs": [(*e, *signs) for e, signs in self._signs.items() if len(signs) == 1],
                "tiers": [self._variables(tier.members) for tier in tiers],
                "tier_names": labels if any(labels) else [],
                "no_edges_within_tiers": [at for at, tier in enumerate(tiers) if tier.closed],
                "no_edges_into_tiers": [at for at, tier in enumerate(tiers) if tier.uncaused],
            }
        )

    def notices(self) -> Iterator[Notice]:
        """One for each way in which links became something other than an arrow."""
        told = {
            "undirected": [(a, self._written[a, b], b) for a, b in self._undirected()],
            "hidden": [(a, "<->", b) for a, b in self._lists["hidden"]],
            "denied": [(a, "→", b) for a, b in self._lists["denied"]],
            "unsigned": [(a, "→", b) for (a, b), signs in self._signs.items() if len(signs) > 1],
        }
        for key, links in told.items():
            if links:
                code, sentence = _TOLD[key]
                shown = listed([" ".join(map(shortened, link)) for link in links], _MOST_LISTED)
                yield Notice(code=code, message=sentence.format(shown), level="warning")
