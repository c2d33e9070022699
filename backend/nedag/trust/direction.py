"""How many nats the data lose when an edge is turned round, and what that says of its direction."""

from dataclasses import dataclass, replace

import numpy as np

from nedag.arrays import Bools, Floats
from nedag.learn.constraints import Constraints
from nedag.learn.equivalence import Arrow
from nedag.learn.moves import placed, scores_by_place
from nedag.learn.orders import climb
from nedag.learn.parallel import spread
from nedag.learn.prepare import FEWEST_SHARED_ROWS
from nedag.learn.reversals import Reversals
from nedag.learn.scorer import Scorer
from nedag.result import Direction

DETERMINED = 3.0
_WORTH_A_SEARCH = 40.0
_MISFIT_WEIGHT = 2.0


@dataclass(frozen=True)
class Mark:
    """`gap` is what the data alone say; it is infinite where the reverse is impossible."""

    direction: Direction
    gap: float


class Directions(Reversals):
    """Compares the best graphs with an edge each way, near a scorer's best order."""

    def gap(self, source: int, target: int) -> float:
        """Infinite where the reverse is ruled out, and negative where the data prefer it."""
        return self._best_with(source, target) - self._best_with(target, source)

    def _best_with(self, source: int, target: int) -> float:
        if not self.scorer.constraints.allowed[source, target]:
            return -np.inf
        scorer = self.scorer.insisting(source, target)
        if self.place[source] < self.place[target]:
            return scorer.total(self.order)
        order = max(self.orders(source, target), key=scorer.total)
        if DETERMINED < self.scorer.total(self.order) - scorer.total(order) < _WORTH_A_SEARCH:
            for moved in (*self.parents[source], *self.parents[target], source, target):
                order = placed(order, moved, int(scores_by_place(scorer, order, moved).argmax()))
        return scorer.total(order)


def mark_directions(
    scorer: Scorer, order: list[int], edges: Bools, misfit: Floats, seed: int, cores: int
) -> tuple[Directions, dict[Arrow, Mark]]:
    """The search with no knowledge, and each edge's mark.

    `misfit` is the nats that each variable's model visibly leaves unexplained. A better model could
    move the gap by as much, so the gap has to clear that too.
    """
    constraints, rng = scorer.constraints, np.random.default_rng(seed)

    def under(wanted: Constraints) -> Directions:
        other = Scorer(scorer.model, wanted)
        return Directions(other, climb(other, order, rng))

    free = under(constraints.lifted())
    # A guess fixes nothing, so only firm knowledge counts here.
    firm = replace(constraints, initial=np.zeros_like(edges))
    known = under(firm) if (firm.allowed != firm.possible).any() else free
    sample, shared = scorer.model.sample, scorer.model.families.data.shared_rows
    arrows = [(k, j) for k, j in np.argwhere(edges).tolist()]

    def mark(index: int) -> Mark:
        k, j = arrows[index]
        gap, needed = free.gap(k, j), DETERMINED + _MISFIT_WEIGHT * (misfit[k] + misfit[j])
        needed += sample.doubt(k, j)
        if needed <= gap < np.inf and shared[k, j] >= 2 * FEWEST_SHARED_ROWS:
            return Mark("data", gap)
        informed = gap if known is free else known.gap(k, j)
        return Mark(
            "knowledge"
            if informed >= max(needed, gap + 1) or informed == np.inf
            else "undetermined",
            gap,
        )

    return free, dict(zip(arrows, spread(mark, len(arrows), cores), strict=True))
