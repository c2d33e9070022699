"""The Knowledge step. Python lays it out; assets/knowledge/ edits and saves in the browser."""

from nedag_ui.knowledge.view import layout

__all__ = ["layout"]
