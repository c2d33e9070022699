"""Knowledge as separate facts, so that two changes collide only where they name the same one.

("edge", source, target)        its kinds; more than one only in a conflict
("confidence", source, target)  a probability
("signs", source, target)       1 or -1
("hidden", a, b)                names sorted; True, or "back" if drawn from b. Likewise "undirected"
("selected", node, variable)    "causes", "hidden" or both: how it bears on a selection node
("tier", id)                    True; written again by every change that relies on the tier
("rank", id)                    tiers lie in the order of their ranks
("name", id)                    a tier's name
("closed", id)                  True if it allows no edges inside; "uncaused", none into it
("home", variable)              the ids of its tiers; more than one only in a conflict
("position", variable)          [x, y] on the canvas
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from nedag.knowledge.model import TIER_BANS, Knowledge, Pair, Selection

Key = tuple[str, ...]

KINDS = ("required", "initial", "forbidden")
LINKS = ("hidden", "undirected")
DETAILS = ("confidence", "signs")
BEARINGS = ("causes", "hidden")


def without(items: list[str] | None, denied: Sequence[str]) -> list[str] | None:
    return [item for item in items or [] if item not in denied] or None


def as_drawn(names: Key, value: object) -> Key:
    """A link's ends in the order in which it was drawn."""
    return names[::-1] if value == "back" else names


class Facts:
    """A fact that does not hold is None.

    What is written is what a change says, whether or not it held already. `before` has the first
    value of each such fact. Of those in `denied`, the change only says that they lack some items.
    """

    def __init__(self, values: Mapping[Key, Any]) -> None:
        self.values = {key: value for key, value in values.items() if value is not None}
        self.before: dict[Key, Any] = {}
        self.denied: dict[Key, list[str]] = {}
        self._index: dict[str, dict[Key, None]] | None = None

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
                facts.link(kind, pair)
        for detail in DETAILS:
            for source, target, value in getattr(knowledge, detail):
                facts[detail, source, target] = value
        for selection, bearing in product(knowledge.selected, BEARINGS):
            for name in getattr(selection, bearing):
                facts.add(("selected", selection.name, name), bearing)
        ranks = ranks or {str(index): index for index in range(len(knowledge.tiers))}
        names = dict(enumerate(knowledge.tier_names))
        for index, (tier, members) in enumerate(zip(ranks, knowledge.tiers, strict=True)):
            facts["tier", tier], facts["rank", tier] = True, ranks[tier]
            facts["name", tier] = names.get(index) or None
            for ban, key in TIER_BANS.items():
                facts[ban, tier] = index in getattr(knowledge, key) or None
            for name in members:
                facts.add(("home", name), tier)
        return cls(facts.values)

    def __getitem__(self, key: Key) -> Any:
        return self.values.get(key)

    def __setitem__(self, key: Key, value: Any) -> None:
        self.before.setdefault(key, self.values.pop(key, None))
        self.denied.pop(key, None)
        if value is not None:
            self.values[key] = value
            if self._index is not None:
                self._enter(self._index, key)

    def link(self, kind: str, pair: Pair) -> None:
        """A link has no direction, but keeps the order in which it was drawn."""
        self[kind, *sorted(pair)] = True if pair[0] <= pair[1] else "back"

    def drop(self, key: Key) -> None:
        """Remove a fact that has lost its use. If it does not hold, nothing is said of it."""
        if key in self.values:
            self[key] = None

    def add(self, key: Key, item: str) -> None:
        """Put an item in a fact that is a list."""
        self[key] = list(dict.fromkeys([*(self[key] or []), item]))

    def discard(self, key: Key, item: str) -> None:
        """Take an item out of a fact that is a list."""
        denied = self.denied.get(key, None if key in self.before else [])
        self[key] = without(self[key], [item])
        if denied is not None:
            self.denied[key] = [*denied, item]

    def naming(self, part: str) -> list[Key]:
        """The keys of the facts that hold, and have this subject or name."""
        if self._index is None:
            self._index = {}
            for key in self.values:
                self._enter(self._index, key)
        self._index[part] = {key: None for key in self._index.get(part, ()) if key in self.values}
        return list(self._index[part])

    @staticmethod
    def _enter(index: dict[str, dict[Key, None]], key: Key) -> None:
        for part in key:
            keys = index.setdefault(part, {})
            keys[key] = keys.pop(key, None)

    def each(self, subject: str) -> Iterator[tuple[Key, Any]]:
        """The facts on one subject, keyed without it. They may be changed meanwhile."""
        return iter([(key[1:], self[key]) for key in self.naming(subject) if key[0] == subject])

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
            **{kind: [as_drawn(*link) for link in self.each(kind)] for kind in LINKS},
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
        for ban, key in TIER_BANS.items():
            lists[key] = [at for at, tier in enumerate(members) if self[ban, tier]]
        names = [self["name", tier] or "" for tier in members]
        return Knowledge(
            **lists,
            selected=list(selected.values()),
            tiers=list(members.values()),
            tier_names=names if any(names) else [],
        )
