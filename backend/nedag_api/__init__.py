"""NEDAG's HTTP API, and the guard that goes round the whole site."""

from nedag_api.app import create_app
from nedag_api.guard import guard

__all__ = ["create_app", "guard"]
