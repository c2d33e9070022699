"""The Data step: how the table was read, what the checks found, and the user's overrides."""

from nedag_ui.data.callbacks import register
from nedag_ui.data.view import layout

__all__ = ["layout", "register"]
