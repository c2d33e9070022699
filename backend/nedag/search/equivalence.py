"""Markov equivalence: which directions follow from others, by Meek's rules."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from nedag.arrays import Bools

Arrow = tuple[int, int]


def arrows_in(edges: Bools) -> list[Arrow]:
    return [(k, j) for k, j in np.argwhere(edges).tolist()]


class Pattern:
    """A graph in which some edges are arrows and the rest, `lines`, have no direction yet."""

    def __init__(self, edges: Iterable[Arrow], arrows: Iterable[Arrow]) -> None:
        self.lines = dict.fromkeys(edges)  # an ordered set; each keeps its present direction
        self.arrows: set[Arrow] = set()
        self._near: dict[int, set[int]] = defaultdict(set)
        self._into: dict[int, set[int]] = defaultdict(set)
        for a, b in self.lines:
            self._near[a].add(b)
            self._near[b].add(a)
        for arrow in arrows:
            self._point(*arrow)
        self._close()

    def orient(self, a: int, b: int) -> None:
        self._point(a, b)
        self._close()

    def extension(self) -> set[Arrow]:
        """Give every line a direction: its present one, wherever that is still possible."""
        while self.lines:
            self.orient(*next(iter(self.lines)))
        return self.arrows

    def _point(self, a: int, b: int) -> None:
        self.lines.pop((a, b), None)
        self.lines.pop((b, a), None)
        self.arrows.add((a, b))
        self._into[b].add(a)

    def _close(self) -> None:
        count = -1
        while count != len(self.lines):
            count = len(self.lines)
            for a, b in list(self.lines):
                if self._follows(a, b):
                    self._point(a, b)
                elif self._follows(b, a):
                    self._point(b, a)

    def _follows(self, a: int, b: int) -> bool:
        near, into = self._near, self._into
        if into[a] - near[b]:
            return True  # b → a would make a new collider
        shared = into[b] & near[a]
        for c in shared:
            apart = shared - into[a] - near[c] - {c}
            if a in into[c] or apart or (into[c] & near[a]) - near[b] - {b}:
                return True  # b → a would make a cycle, or force a new collider
        return False


def colliders(edges: Iterable[Arrow]) -> set[Arrow]:
    """The arrows that meet another whose source is not adjacent to theirs."""
    present = set(edges)
    parents: dict[int, list[int]] = defaultdict(list)
    for a, b in present:
        parents[b].append(a)
    return {
        (a, b)
        for a, b in present
        if any(c != a and (a, c) not in present and (c, a) not in present for c in parents[b])
    }
