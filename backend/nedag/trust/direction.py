"""What fixes each edge's direction: the data, the knowledge, or nothing."""

from dataclasses import dataclass

import numpy as np

from nedag.result import Direction
from nedag.search.equivalence import Arrow, Pattern
from nedag.search.graph import Graph
from nedag.search.problem import Problem

_LEANING = 3.0  # nats


@dataclass(frozen=True)
class DirectionMark:
    """`gap` is what the data alone say; it is infinite where the reverse is impossible."""

    direction: Direction
    gap: float

    @property
    def leaning(self) -> bool:
        return self.direction == "undetermined" and _LEANING <= self.gap < np.inf


def mark_directions(problem: Problem, graph: Graph) -> dict[Arrow, DirectionMark]:
    """A guess fixes nothing, so only firm knowledge counts, with what follows from it."""
    constraints, free = problem.constraints, graph.free
    arrows = [(k, j) for k, j in np.argwhere(graph.edges).tolist()]
    marks = {
        arrow: DirectionMark(
            "data" if free.fixes(*arrow) else "undetermined", free.best.gap(*arrow)
        )
        for arrow in arrows
    }
    fixed = [arrow for arrow in arrows if marks[arrow].direction == "data"]
    told = constraints.required | (constraints.possible & ~constraints.allowed).T
    by_design = [bool(variable.lag) or variable.steady for variable in problem.data.variables]
    told |= np.array(by_design)[:, None] & ~constraints.possible.T
    given = [arrow for arrow in arrows if told[arrow] and arrow not in fixed]
    following = (
        Pattern(arrows, fixed + given).arrows - Pattern(arrows, fixed).arrows if given else ()
    )
    for arrow in {*given, *following}:
        if arrow in marks and (told[arrow] or graph.known.gap(*arrow) > free.needed):
            marks[arrow] = DirectionMark("knowledge", marks[arrow].gap)
    return marks
