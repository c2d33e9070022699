"""The web page. It reaches data only through the HTTP API."""

from nedag_ui.app import create_app

__all__ = ["create_app"]
