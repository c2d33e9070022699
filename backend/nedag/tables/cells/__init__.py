"""A grid to named, typed columns. Nothing here depends on what the columns mean."""

from nedag.tables.cells.column import Column, Columns
from nedag.tables.cells.cutting import read_columns
from nedag.tables.cells.frame import frame_columns

__all__ = ["Column", "Columns", "frame_columns", "read_columns"]
