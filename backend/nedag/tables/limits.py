"""How much NEDAG reads, and what it says past that."""

from nedag.errors import NedagError
from nedag.tables.remarks import refusal

MAX_BYTES = 200 * 2**20
MAX_ROWS = 1_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = MAX_BYTES // 8
MAX_VARIABLES = 500
MAX_LEVELS = 100


def too_large(what: str = "The file is") -> NedagError:
    """The refusal of more than MAX_BYTES."""
    return refusal(
        "file_too_large",
        f"{what} larger than the limit of {MAX_BYTES // 2**20} MB. "
        "Save only the rows and columns that you need, as CSV.",
    )


def too_many_rows() -> NedagError:
    """The refusal of more than MAX_ROWS."""
    return refusal(
        "too_many_rows",
        f"The table has more than {MAX_ROWS:,} rows, which is the limit. "
        "Save a random sample of the rows, and read that.",
    )


def too_many_columns(transposed: bool = False) -> NedagError:
    """The refusal of more than MAX_COLUMNS."""
    if transposed:
        return refusal(
            "too_many_columns",
            f"With variables in rows, the table has more than {MAX_COLUMNS:,} variables, which "
            "is the limit. Save only the rows that you need.",
            {"Variables are in columns": {"transpose": None}},
        )
    return refusal(
        "too_many_columns",
        f"The table has more than {MAX_COLUMNS:,} columns, which is the limit. Save only the "
        "columns that you need. If each column is a sample, say that variables are in rows.",
        {"Variables are in rows": {"transpose": True}},
    )
