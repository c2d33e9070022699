"""The Results step: the learned graph, how far to trust it, and what follows from it."""

from nedag_ui.results.page import layout, register

__all__ = ["layout", "register"]
