"""The rows of a variable with levels, as counts for each distinct combination of its parents."""

from dataclasses import dataclass

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.model.data import Data

_FEW_VALUES = 100


@dataclass(frozen=True)
class Cells:
    """Fitted row i has the level `level[i]` and lies in the cell `cell[i]`.

    examples  (cells,)         a row of the data for each cell
    counts    (cells, levels)  how often each level came up in it
    codes     (levels,)        the value that stands for each level in the data
    """

    examples: Ints
    counts: Floats
    codes: Floats
    cell: Ints
    level: Ints


def cells_of(data: Data, target: int, parents: tuple[int, ...], rows: Ints, most: int) -> Cells:
    """Of the first `most` rows, or of them all if they make no more cells than that."""
    first = cell = np.arange(min(len(rows), most))
    if all(len(data.bases[k].values) <= _FEW_VALUES for k in parents):
        merged = np.zeros(len(rows), dtype=np.int64)
        for k in parents:
            values, own = np.unique(data.values[rows, k], return_inverse=True)
            _, leads, merged = np.unique(merged * len(values) + own, True, True)
        if len(leads) <= most:
            first, cell = leads, merged
    column = data.values[:, target]
    codes = np.arange(float(data.variables[target].level_count))
    if not len(codes):
        codes = np.array([np.nanmin(column), np.nanmax(column)])
    level = np.searchsorted((codes[1:] + codes[:-1]) / 2, column[rows[: len(cell)]])
    counts = np.zeros((len(codes), len(first))).T
    np.add.at(counts, (cell, level), 1.0)
    return Cells(rows[first], counts, codes, cell, level)
