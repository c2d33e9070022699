"""The rows and columns that an answer rests on, and how they were sampled."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import sparse

from nedag.arrays import Bools, Floats, Ints
from nedag.dataset import WHY_NO_VARIABLE, Dataset
from nedag.effects.question import Asked
from nedag.look import counted
from nedag.notices import Notice

# The key in `Rows.values` of the log amount behind a share. No column's name has a line break.
AMOUNT = "\namount"

_MOST_CELLS = 5_000_000  # rows × variables; each variable becomes several columns
_MOST_FOLLOWED = 20_000  # each becomes a row for each stretch of time
_MOST_OFFSETS = 50
_FEWEST_IN_BATCH = 8


@dataclass(frozen=True)
class Rows:
    """`values` has each variable after any transform, with NaN for a gap until it is imputed.

    categories  the variables whose values have no order
    context     those that the design adjusts for
    weights     the sampling weights, with a mean of 1
    clusters    equal for rows that are not independent
    groups      equal for rows that share an offset, so that they are compared with each other
    clustered   what a sentence calls a cluster, and `grouped` a group
    """

    values: dict[str, Floats]
    categories: frozenset[str]
    weights: Floats
    context: tuple[str, ...] = ()
    limits: dict[str, Floats] = field(default_factory=dict)
    status: Ints | None = None
    strata: Ints | None = None
    clusters: Ints | None = None
    groups: Ints | None = None
    clustered: str = ""
    grouped: str = ""

    def __len__(self) -> int:
        return len(self.weights)

    def where(self, kept: Bools | Ints) -> "Rows":
        """Some of the rows."""
        changes: dict[str, Any] = {
            key: {name: x[kept] for name, x in getattr(self, key).items()}
            for key in ("values", "limits")
        }
        for key in ("strata", "clusters", "groups"):
            if (labels := getattr(self, key)) is not None:
                changes[key] = np.unique(labels[kept], return_inverse=True)[1]
        weights = self.weights[kept]
        status = None if self.status is None else self.status[kept]
        scale = len(weights) / (weights.sum() or 1)
        return replace(self, weights=scale * weights, status=status, **changes)


def summing(labels: Ints, weights: Floats | None = None) -> sparse.csr_array:
    """(labels, rows): the matrix that adds up the rows of each label."""
    n = len(labels)
    return sparse.csr_array((np.ones(n) if weights is None else weights, (labels, np.arange(n))))


def totals_by(labels: Ints, x: Floats, count: int = 0) -> Floats:
    """The sum for each label, of at least `count`."""
    return np.asarray(np.bincount(labels, x, count), dtype=float)


def means_by(labels: Ints, x: Floats, weights: Floats | None = None) -> Floats:
    """(labels, columns of x). A label with no weight has zeros."""
    total = summing(labels, weights)
    return total @ x / total.sum(axis=1).clip(1e-300)[:, None]


def is_steady(x: Floats, labels: Ints) -> bool:
    """Whether it is the same in all rows of each label."""
    seen = ~np.isnan(x)
    one = np.zeros(labels.max() + 1)
    one[labels[seen]] = x[seen]
    return bool((one[labels] == x)[seen].all())


def rows_for(
    dataset: Dataset, asked: Asked, mediators: Collection[str]
) -> tuple[Rows, list[Notice]]:
    """The rows that can speak to the question, and what was left out."""
    exposure, outcome = asked.exposure, asked.outcome
    notices = []

    def leave_out(rows: Bools, code: str, why: str) -> Bools:
        if rows.any():
            message = f"Left out: {counted(int(rows.sum()), 'row')} {why}."
            notices.append(Notice(code=code, message=message, public=True))
        return ~rows

    kept = leave_out(
        _overridden(dataset, exposure.name, [outcome.name, *mediators]),
        "experiments_left_out",
        "in which an experiment overrode the way from the exposure to the outcome",
    )
    empty, why = np.isnan(outcome.values) & kept, f"with no follow-up in {outcome.name}"
    if asked.horizon is None:
        empty, why = empty & np.isnan(exposure.values), "with neither exposure nor outcome"
    positions = np.flatnonzero(kept & leave_out(empty, "rows_left_out", why))
    most = _MOST_FOLLOWED if asked.horizon else _MOST_CELLS // min(len(dataset.names), 100)
    if len(positions) > most:
        message = f"A random {most:,} of the {len(positions):,} rows were used."
        notices.append(Notice(code="rows_sampled", message=message, public=True))
        positions = np.sort(np.random.default_rng(0).choice(positions, most, replace=False))

    values = dict(zip(dataset.names, dataset.values.T, strict=True))
    if outcome.name in dataset.shares:
        values[AMOUNT] = values[outcome.name]
    values |= {exposure.name: exposure.values, outcome.name: outcome.values}
    rows = Rows(
        values,
        frozenset(v.name for v in dataset.variables if v.kind == "categorical"),
        np.ones(len(dataset.values)) if dataset.weights is None else dataset.weights,
        tuple(v.name for v in dataset.variables if v.context and v.role != "subject"),
        {name: limit for name, limit in dataset.limits.items() if name not in dataset.shares},
        dataset.status,
        dataset.strata,
    )
    return _grouped(rows, dataset, exposure.values, outcome.values).where(positions), notices


def _column(dataset: Dataset, part: str) -> str:
    """The column that has this part in the design."""
    return next((n for n, why in dataset.left_out.items() if why == WHY_NO_VARIABLE[part]), part)


def _overridden(dataset: Dataset, exposure: str, below: Collection[str]) -> Bools:
    """A drug that acts on the exposure leaves its measured level meaningless, too."""
    rows = np.zeros(len(dataset.values), dtype=bool)
    for marks, names in ((dataset.intervened, below), (dataset.acted_on, [exposure, *below])):
        if marks is not None:
            rows |= marks[:, [dataset.names.index(name) for name in names]].any(axis=1)
    return rows


def _grouped(rows: Rows, dataset: Dataset, exposure: Floats, outcome: Floats) -> Rows:
    """Subjects are clusters, and so are batches that are many, small, or each of one exposure.

    Rows are compared within them where both ends vary there. Else an offset would hold the
    effect itself.
    """
    if (subjects := dataset.subjects) is not None:
        name = _column(dataset, "subject")
        within = not (is_steady(exposure, subjects) or is_steady(outcome, subjects))
        levels = [v for v in dataset.variables if v.role == "subject" and within]
        groups = subjects if levels else None
        if levels and levels[0].kind == "numeric" and any(v.lag for v in dataset.variables):
            # In a short panel offsets are biased (Nickell, 1981), so take its random effects.
            rows, groups = replace(rows, context=(*rows.context, *(v.name for v in levels))), None
        rows = replace(rows, clusters=subjects, groups=groups, clustered=name, grouped=name)
    for batch in (v for v in dataset.variables if v.role == "batch" and v.kind != "numeric"):
        labels = np.unique(rows.values[batch.name], return_inverse=True)[1]
        count, steady = labels.max() + 1, is_steady(exposure, labels) or is_steady(outcome, labels)
        many = count > min(_MOST_OFFSETS, max(len(rows) / _FEWEST_IN_BATCH, 10))
        nested = rows.clusters is None or is_steady(labels.astype(float), rows.clusters)
        if (steady and nested) or (many and rows.clusters is None):
            rows = replace(
                rows,
                context=tuple(name for name in rows.context if name != batch.name),
                clusters=labels,
                groups=None if steady else labels,
                clustered=batch.name,
                grouped=batch.name,
            )
    if dataset.clusters is not None:
        rows = replace(rows, clusters=dataset.clusters, clustered=_column(dataset, "clusters"))
    return rows
