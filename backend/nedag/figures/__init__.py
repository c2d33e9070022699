"""Pictures of a graph."""

from nedag.figures.layout import Positions, layered_positions
from nedag.figures.placing import placed

__all__ = ["Positions", "layered_positions", "placed"]
