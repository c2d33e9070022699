"""The one table reader, and the checks that come before a run.

files (bytes to a `Grid`) -> cells (`Columns`) -> variables (a `Study`) -> checks (notices).
A `Table` holds the stages together, and gives the summary and the dataset.
"""

from nedag.tables.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, MAX_VARIABLES
from nedag.tables.reading import Reading, load_reading
from nedag.tables.summary import TableSummary
from nedag.tables.table import Table, read_table, table_from_frame
from nedag.tables.targets import read_targets

__all__ = [
    "MAX_BYTES",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "MAX_VARIABLES",
    "Reading",
    "Table",
    "TableSummary",
    "load_reading",
    "read_table",
    "read_targets",
    "table_from_frame",
]
