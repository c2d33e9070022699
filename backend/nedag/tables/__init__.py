"""The one table reader, and the checks that come before a run."""

from nedag.tables.reading import Reading, load_reading
from nedag.tables.summary import TableSummary

__all__ = ["Reading", "TableSummary", "load_reading"]
