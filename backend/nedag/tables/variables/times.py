"""A column as points in time."""

import warnings

import numpy as np
import pandas as pd

from nedag.arrays import Floats
from nedag.tables.variables.field import Field


def times_of(field: Field) -> Floats | None:
    """Its ordered levels, its numbers, or its dates in days. None if it is none of these."""
    column = field.column
    if field.ordered:
        return field.values
    if column.codes is None or not column.text_counts:
        return column.numbers
    # Dates such as 3/4/2024 could be read either way, so only ISO dates count.
    with warnings.catch_warnings(action="ignore"):
        dates = pd.to_datetime(list(column.words), format="ISO8601", errors="coerce", utc=True)
    days = np.append((dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1), np.nan)[
        column.codes
    ]
    return None if (np.isnan(days) & column.present).any() else days
