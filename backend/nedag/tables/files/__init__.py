"""Bytes to a grid of cells. Nothing here knows where the header is."""

from nedag.tables.files.grid import Grid, Record
from nedag.tables.files.source import load, read_grid

__all__ = ["Grid", "Record", "load", "read_grid"]
