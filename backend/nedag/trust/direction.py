"""What fixes each edge's direction: the data, the knowledge, or nothing."""

from dataclasses import dataclass

import numpy as np

from nedag.arrays import Bools
from nedag.result import Direction
from nedag.search.equivalence import Arrow, Pattern, arrows_in
from nedag.search.problem import Problem
from nedag.trust.chances import LEANING, SURE, Chances

_IMPLIED = 0.9  # the chance from which an arrow that follows from knowledge counts as known


@dataclass(frozen=True)
class DirectionMark:
    """`nats` is what the data alone say; it is None where the reverse is impossible."""

    direction: Direction
    chance: float
    nats: float | None

    @property
    def leaning(self) -> bool:
        return self.direction == "undetermined" and self.chance >= LEANING


def mark_directions(
    problem: Problem, edges: Bools, alone: Chances, informed: Chances
) -> dict[Arrow, DirectionMark]:
    """A guess fixes nothing, so only firm knowledge counts, with what follows from it."""
    data, constraints, arrows = problem.data, problem.constraints, arrows_in(edges)
    told = constraints.required | (constraints.possible & ~constraints.allowed).T
    # By design, nothing here causes the past, a subject's trait, or what was always set.
    first = data.steady | ~data.varies_freely | [bool(variable.lag) for variable in data.variables]
    told |= first[:, None] & ~constraints.possible.T
    told |= np.array([bool(variable.event) for variable in data.variables])
    chances = {arrow: 1.0 if told[arrow] else informed.direction(*arrow) for arrow in arrows}
    fixed = [arrow for arrow in arrows if chances[arrow] >= SURE and alone.fixes(*arrow)]
    given = [arrow for arrow in arrows if told[arrow] and arrow not in fixed]
    known = set(given)
    if given:
        known |= Pattern(arrows, fixed + given).arrows - Pattern(arrows, fixed).arrows
    directions: dict[Arrow, Direction] = dict.fromkeys(fixed, "data")
    directions |= {arrow: "knowledge" for arrow in known if chances.get(arrow, 0) >= _IMPLIED}
    return {
        (k, j): DirectionMark(
            directions.get((k, j), "undetermined"),
            chances[k, j],
            alone.nats(k, j) if constraints.possible[j, k] else None,
        )
        for k, j in arrows
    }
