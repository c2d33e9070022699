"""Columns and a reading to the variables of a study, and from there to a `Dataset`."""

from nedag.tables.variables.output import to_dataset
from nedag.tables.variables.prepare import prepare, start
from nedag.tables.variables.study import Study

__all__ = ["Study", "prepare", "start", "to_dataset"]
