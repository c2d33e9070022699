"""Pictures of a graph: layout and routing by Graphviz, a `Scene`, and Matplotlib to draw it."""

from nedag.figures.layout import Positions, layered_positions, placed

__all__ = ["Positions", "layered_positions", "placed"]
