"""Edges that rest on a few rows, as when a failed sample is extreme in many columns at once."""

from collections.abc import Iterator

import numpy as np

from nedag.arrays import Bools
from nedag.fitted.shape import quantiles
from nedag.model.data import Data
from nedag.model.family import evidence
from nedag.notices import Notice, listed
from nedag.search.graph import Graph

_EXTREME = 3.0  # interquartile ranges from the median: four deviations of a normal distribution
_QUARTILE_ROWS = 10_000
_FEW = 0.05
_SUPPORTED = 3.0  # nats


def outlier_notices(data: Data, graph: Graph) -> Iterator[Notice]:
    """Judge each family again without the rows that are extreme at both ends of an edge."""
    extreme = _extreme_cells(data)
    arrows: list[tuple[str, str]] = []
    blamed = np.zeros(len(extreme), dtype=bool)
    for j, family in graph.families.items():
        if not extreme[extreme[:, j]][:, family.parents].any():
            continue
        rows = data.family_rows(j, family.parents)
        shared = extreme[:, family.parents][rows] & extreme[rows, j, None]
        # Replicates of an experiment on one of its causes are meant to be extreme.
        meant = shared & data.targeted[:, family.parents][rows]
        shared[meant[:, meant.sum(axis=0) > 1].any(axis=1)] = False
        odd = shared.any(axis=1)
        if not 0 < odd.sum() <= max(1, _FEW * len(rows)):
            continue
        joint = family.posterior.equation.design.joint is not None
        left = evidence(data, j, family.parents, joint, rows[~odd])
        lost = shared.any(axis=0) & (left < _SUPPORTED) & (family.evidence >= _SUPPORTED)
        arrows += [(data.names[family.parents[p]], data.names[j]) for p in np.flatnonzero(lost)]
        blamed[rows] |= shared[:, lost].any(axis=1)
    if arrows:
        numbers = sorted(data.row_numbers[blamed].tolist())
        edges = listed([f"{a} → {b}" for a, b in arrows], 5)
        yield Notice(
            code="rests_on_few_rows",
            level="warning",
            public=f"The evidence for {edges} comes from a few rows, where both ends are extreme.",
            message=f"The evidence for {edges} comes from "
            f"{'row' if len(numbers) == 1 else 'rows'} {listed(numbers, 5)}, where both ends are "
            "extreme. The other rows do not support it. Check for failed samples, and run again "
            "without them.",
            columns=sorted({name for arrow in arrows for name in arrow}),
            rows=numbers[:100],
        )


def _extreme_cells(data: Data) -> Bools:
    extreme = np.zeros_like(data.own)
    for j, (variable, x) in enumerate(zip(data.variables, data.values.T, strict=True)):
        if variable.kind == "numeric" and data.usable[j] and not variable.context:
            low, middle, high = quantiles(x[:_QUARTILE_ROWS], np.array([0.25, 0.5, 0.75]))
            extreme[:, j] = (low < high) & (np.abs(x - middle) > _EXTREME * (high - low))
    return extreme
