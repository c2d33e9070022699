"""Where a result's nodes go: the user's own positions, or else layers."""

import math

from nedag.errors import NedagError
from nedag.figures.labels import node_size
from nedag.figures.layout import Positions, layered_positions
from nedag.result import Result

_FARTHEST = 1e6


def placed(result: Result, positions: Positions | None = None) -> dict[str, tuple[float, float]]:
    """A position for every node. Those that `positions` lacks are laid out below the others."""
    names = [node.id for node in result.nodes]
    given = {name: _checked(name, positions) for name in names if positions and name in positions}
    rest = [name for name in names if name not in given]
    edges = [(edge.source, edge.target) for edge in result.edges]
    layered = layered_positions(rest, edges, result.graph.knowledge.tiers)
    left = min((x for x, _ in given.values()), default=0.0)
    top = max((y + node_size(name)[1] + 60 for name, (_, y) in given.items()), default=0.0)
    return given | {name: (left + x, top + y) for name, (x, y) in layered.items()}


def _checked(name: str, positions: Positions) -> tuple[float, float]:
    try:
        x, y = map(float, positions[name])
    except (TypeError, ValueError, OverflowError):
        x = y = math.nan
    if not math.hypot(x, y) < _FARTHEST:
        raise NedagError(
            "invalid_positions",
            f"The position of {name} must be two numbers, within {_FARTHEST:,.0f} of the origin.",
        )
    return x, y
