"""Rows that nearly repeat each other, as technical replicates do."""

from collections.abc import Iterator

import numpy as np

from nedag.arrays import Floats
from nedag.notices import Notice
from nedag.tables.remarks import warning
from nedag.tables.variables import Study

_FEWEST_ROWS = 20
_FEWEST_VALUES = 13  # columns with fewer put rows on a grid
_MOST_MEASURED = 1_000
_LARGEST_GROUP = 12
_FEWEST_GROUPS = 6
_LEAST_JUMP = 1.5
_BEYOND_USUAL = 4.0


def replicates(study: Study) -> Iterator[Notice]:
    """Looked for only while no subject is marked."""
    if study.role("subject") or len(study.row_numbers) < _FEWEST_ROWS or not study.comparable:
        return
    fine = [f for f in study.used if f.kind == "numeric" and f.distinct >= _FEWEST_VALUES]
    if len(fine) > 1 and (
        size := _group_size(np.column_stack([_ranks(f.transformed()) for f in fine]))
    ):
        message = (
            f"The rows come in tight groups of about {size}, as technical replicates do. Each "
            "counts as new evidence, which can give strong false edges. If a group is one sample, "
            "mark the column that names it as the subject, and average."
        )
        yield warning("replicates", message, public=True)


def _ranks(values: Floats) -> Floats:
    """From 0 to 1 over the leading rows; a missing cell is in the middle."""
    x = values[:_MOST_MEASURED]
    seen = np.sort(x[~np.isnan(x)])
    return np.where(np.isnan(x), 0.5, np.searchsorted(seen, x) / max(len(seen), 1))


def _group_size(points: Floats) -> int | None:
    """The k at which the distance to a row's k-th nearest neighbour jumps, if it does.

    On a smooth cloud of any dimension, k·log(distance k + 1 over distance k) is the same for all k.
    """
    squares = (points**2).sum(axis=1)
    distances = np.sqrt((squares[:, None] + squares - 2 * points @ points.T).clip(0))
    nearest = np.sort(distances, axis=1)[:, 1 : min(_LARGEST_GROUP, len(points) // 3) + 2]
    # Ranks move in steps, so a smaller distance than one step says no more.
    jumps = np.median(np.diff(np.log(nearest.clip(1 / len(points))), axis=1), axis=0)
    scaled = jumps * np.arange(1, len(jumps) + 1)
    best = int(jumps.argmax())
    plain = jumps[best] > np.log(_LEAST_JUMP) and scaled[best] > _BEYOND_USUAL * np.median(scaled)
    size, on_a_grid = best + 2, np.median(nearest[:, 0]) < 1e-6
    return size if plain and not on_a_grid and len(points) >= _FEWEST_GROUPS * size else None
