"""The one table reader, and the checks that come before a run.

bytes -> text (source, workbook) -> rows (records) -> grid of columns (layout, body, column)
-> fields with kinds and transforms (prepare) -> a summary, or a dataset to learn from (table).
"""

from nedag.tables.conditions import read_targets
from nedag.tables.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, MAX_VARIABLES
from nedag.tables.reading import Reading, load_reading
from nedag.tables.summary import TableSummary
from nedag.tables.table import Table, read_table, table_from_frame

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
