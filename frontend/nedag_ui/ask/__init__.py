"""The Ask step: what one variable does to another."""

from nedag_ui.ask.page import layout, register

__all__ = ["layout", "register"]
