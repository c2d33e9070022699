"""A hidden factor behind many columns, such as cell size or library depth.

Given all other columns, most pairs of a sparse graph are unrelated, so the signs of their partial
correlations are a matter of chance. One cause of all the columns lines those signs up.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from nedag.arrays import Floats
from nedag.notices import Notice
from nedag.tables.remarks import warning
from nedag.tables.variables import Study

_FEWEST_COLUMNS = 10
_ROWS_A_COLUMN = 4
_MOST_ROWS = 5000


def hidden_factor(study: Study) -> Iterator[Notice]:
    """Not looked for where something else is adjusted for, which the columns would still show."""
    fields = [field for field in study.used if field.kind == "numeric"]
    rows, count, reading = len(study.row_numbers), len(fields), study.reading
    adjusted = study.context or study.lagged or reading.hidden_factors or reading.composition
    if adjusted or not study.comparable or not _FEWEST_COLUMNS <= count <= rows / _ROWS_A_COLUMN:
        return
    step = 1 + rows // _MOST_ROWS
    values = np.column_stack([field.transformed()[::step] for field in fields])
    if pervasive(values, 1)[0] > 2.15 - 1.55 / np.sqrt(count):
        yield warning(
            "hidden_factor",
            "A hidden factor, such as cell size, library depth or a batch, seems to act on many "
            "columns at once. It would give a dense graph with false edges. If a column names it, "
            "adjust for that as a batch. Otherwise NEDAG can estimate it.",
            fixes={"Adjust for one hidden factor": {"hidden_factors": 1}},
            public=True,
        )


def pervasive(values: Floats, count: int) -> tuple[float, Floats]:
    """How far the signs line up, where chance gives under 2, and first guesses of the factors."""
    ranks = rankdata(values, axis=0, nan_policy="omit")
    scores = np.nan_to_num(ndtri((ranks - 0.5) / (~np.isnan(ranks)).sum(axis=0)))
    d = scores.shape[1]
    precision = np.linalg.inv(scores.T @ scores / len(scores) + 1e-3 * np.eye(d))
    sizes, vectors = np.linalg.eigh(np.eye(d) - np.sign(precision))
    factors = scores * np.sqrt(precision.diagonal()) @ vectors[:, -count:]
    return float(sizes[-1] / np.sqrt(d - 1)), factors / (factors.std(axis=0) + 1e-12)
