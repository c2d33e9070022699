"""The home page: start a project, or return to one."""

from nedag_ui.home.view import layout

__all__ = ["layout"]
