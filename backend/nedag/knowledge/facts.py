"""Knowledge as separate facts, so that two changes collide only where they name the same one.

("edge", source, target)        its kinds; more than one only in a conflict
("confidence", source, target)  a probability
("signs", source, target)       1 or -1
("hidden", a, b)                True, with the names sorted; likewise "undirected"
("selected", node, variable)    "causes", "hidden" or both: how it bears on a selection node
("tier", id)                    True; written again by every change that relies on the tier
("rank", id)                    tiers lie in the order of their ranks
("name", id), ("closed", id)    a tier's name; True if it allows no edges inside
("home", variable)              the ids of its tiers; more than one only in a conflict
("position", variable)          [x, y] on the canvas
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from nedag.knowledge.model import Knowledge, Selection

Key = tuple[str, ...]

KINDS = ("required", "initial", "forbidden")
LINKS = ("hidden", "undirected")
DETAILS = ("confidence", "signs")
BEARINGS = ("causes", "hidden")


class Facts:
    """A fact that does not hold is None. `before` has the first value of each that was written."""

    def __init__(self, values: Mapping[Key, Any]) -> None:
        self.values = {key: value for key, value in values.items() if value is not None}
        self.before: dict[Key, Any] = {}

    @classmethod
    def of(
        cls,
        knowledge: Knowledge,
        ranks: Mapping[str, float] | None = None,
        positions: Mapping[str, Sequence[float]] | None = None,
    ) -> "Facts":
        """`ranks` has the tiers' ids, in order. Without it a tier's id is its index."""
        facts = cls({("position", name): list(at) for name, at in (positions or {}).items()})
        for kind in KINDS:
            for pair in getattr(knowledge, kind):
                facts.add(("edge", *pair), kind)
        for kind in LINKS:
            for pair in getattr(knowledge, kind):
                facts[kind, *sorted(pair)] = True
        for detail in DETAILS:
            for source, target, value in getattr(knowledge, detail):
                facts[detail, source, target] = value
        for selection, bearing in product(knowledge.selected, BEARINGS):
            for name in getattr(selection, bearing):
                facts.add(("selected", selection.name, name), bearing)
        ranks = ranks or {str(index): index for index in range(len(knowledge.tiers))}
        names, closed = dict(enumerate(knowledge.tier_names)), set(knowledge.no_edges_within_tiers)
        for index, (tier, members) in enumerate(zip(ranks, knowledge.tiers, strict=True)):
            facts["tier", tier], facts["rank", tier] = True, ranks[tier]
            facts["name", tier] = names.get(index) or None
            facts["closed", tier] = index in closed or None
            for name in members:
                facts.add(("home", name), tier)
        return cls(facts.values)

    def __getitem__(self, key: Key) -> Any:
        return self.values.get(key)

    def __setitem__(self, key: Key, value: Any) -> None:
        if value is None and key not in self.values:
            return
        self.before.setdefault(key, self.values.pop(key, None))
        if value is not None:
            self.values[key] = value

    def add(self, key: Key, item: str) -> None:
        """Put an item in a fact that is a list."""
        self[key] = list(dict.fromkeys([*(self[key] or []), item]))

    def discard(self, key: Key, item: str) -> None:
        """Take an item out of a fact that is a list."""
        if item in (self[key] or []):
            self[key] = [other for other in self[key] if other != item] or None

    def each(self, subject: str) -> Iterator[tuple[Key, Any]]:
        """The facts on one subject, keyed without it. They may be changed meanwhile."""
        return ((key[1:], value) for key, value in [*self.values.items()] if key[0] == subject)

    def ranks(self) -> dict[str, float]:
        """Each tier's id and rank, earliest first."""
        ranked = sorted((self["rank", tier] or 0, tier) for (tier,), _ in self.each("tier"))
        return {tier: rank for rank, tier in ranked}

    def positions(self) -> dict[str, list[float]]:
        """Where each variable lies on the canvas."""
        return {name: at for (name,), at in self.each("position")}

    def knowledge(self) -> Knowledge:
        """What the facts say."""
        edges = list(self.each("edge"))
        lists: dict[str, Any] = {
            **{kind: [pair for pair, kinds in edges if kind in kinds] for kind in KINDS},
            **{kind: [pair for pair, _ in self.each(kind)] for kind in LINKS},
            **{key: [(*pair, value) for pair, value in self.each(key)] for key in DETAILS},
        }
        members: dict[str, list[str]] = {tier: [] for tier in self.ranks()}
        for (name,), homes in self.each("home"):
            for tier in filter(members.__contains__, homes):
                members[tier].append(name)
        selected: dict[str, Selection] = {}
        for (node, name), bearings in self.each("selected"):
            for bearing in bearings:
                getattr(selected.setdefault(node, Selection(name=node)), bearing).append(name)
        names = [self["name", tier] or "" for tier in members]
        return Knowledge(
            **lists,
            selected=list(selected.values()),
            tiers=list(members.values()),
            tier_names=names if any(names) else [],
            no_edges_within_tiers=[at for at, tier in enumerate(members) if self["closed", tier]],
        )
