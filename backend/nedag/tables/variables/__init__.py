"""Columns and a reading to the variables of a study, and from there to a `Dataset`."""

from nedag.tables.variables.prepare import prepare
from nedag.tables.variables.study import Study

__all__ = ["Study", "prepare"]
