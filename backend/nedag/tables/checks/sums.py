"""Columns that were computed from others: totals, means, and shares that add up to 100."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from nedag.arrays import Floats
from nedag.notices import Notice, listed
from nedag.tables.remarks import warning
from nedag.tables.variables import Study
from nedag.tables.variables.rounding import is_exact, rounding_steps, spread_rows

_SPARE_ROWS = 8
_MOST_UNEXPLAINED = 0.005
_MOST_NOTICES = 20


def sums(study: Study) -> Iterator[Notice]:
    """Linear relations that are exact but for rounding."""
    fields = [field for field in study.used if field.kind != "categorical"]
    if len(fields) < 3 or not study.comparable:
        return
    rows = spread_rows(len(fields[0].values), 3000)
    fields = sorted(fields, key=lambda field: field.name)
    values = np.column_stack([field.values[rows] for field in fields])
    values, places = _complete_block(values)
    for members, weights in islice(_relations(values), _MOST_NOTICES):
        names = [fields[places[member]].name for member in members]
        yield _notice(names, weights, values[:, members])


def _complete_block(values: Floats) -> tuple[Floats, list[int]]:
    """Give up the gappiest columns until enough whole rows remain. Small columns come first."""
    gaps = np.isnan(values) | (np.abs(values) > 1e100)
    order = np.argsort(gaps.sum(axis=0), kind="stable")
    whole = ~np.logical_or.accumulate(gaps[:, order], axis=1)
    enough = whole.sum(axis=0) >= np.minimum(np.arange(len(order)), len(values) / 2) + _SPARE_ROWS
    count = len(order) if enough.all() else int(enough.argmin())
    block = values[whole[:, count - 1]] if count else values[:0]
    places = [place for place in order[:count].tolist() if block[:, place].std() > 1e-100]
    places.sort(key=lambda place: (float(np.abs(block[:, place]).mean()), place))
    return block[:, places], places


def _relations(values: Floats) -> Iterator[tuple[list[int], Floats]]:
    """Gram-Schmidt: a column that those before it explain in full gives one relation."""
    rows, width = values.shape
    if width < 3:
        return
    scales = values.std(axis=0)
    standard = (values - values.mean(axis=0)) / scales
    correlations = standard.T @ standard / rows
    steps = np.column_stack([rounding_steps(column) for column in values.T])
    basis: list[int] = []
    whitening = np.zeros((width, width))
    for place in range(width):
        size = len(basis)
        if size > rows - _SPARE_ROWS:
            return
        projection = whitening[:size, :size] @ correlations[basis, place]
        unexplained = max(1 - projection @ projection, 1e-14)
        slopes = projection @ whitening[:size, :size]
        if unexplained < _MOST_UNEXPLAINED:
            errors = np.linalg.norm(whitening[:size, :size], axis=0)
            clear = np.abs(slopes) > 5 * errors * np.sqrt(unexplained / (rows - size))
            members = [basis[k] for k in np.flatnonzero(clear)] + [place]
            weights = _exact_weights(
                correlations[np.ix_(members, members)], values[:, members], steps[:, members]
            )
            if weights is not None and len(members) > 2:
                yield members, weights
            if weights is not None or unexplained < 1e-12:
                continue
        whitening[size, : size + 1] = np.append(-slopes, 1) / np.sqrt(unexplained)
        basis.append(place)


def _exact_weights(correlations: Floats, terms: Floats, steps: Floats) -> Floats | None:
    """The weights that make the terms cancel, the last being -1. None if they do not cancel."""
    if terms.shape[1] < 2:
        return None
    scales = terms.std(axis=0)
    slopes = np.linalg.lstsq(correlations[:-1, :-1], correlations[:-1, -1])[0]
    weights = np.append(slopes, -1) * scales[-1] / scales
    signs = np.sign(weights)
    if np.allclose(weights, signs, atol=0.05) and is_exact(terms, steps, signs):
        return signs
    return weights if is_exact(terms, steps, weights) else None


def _notice(names: list[str], weights: Floats, terms: Floats) -> Notice:
    total, plain = names[-1], bool((np.abs(weights) == 1).all())
    lone = [side for side in (weights < 0, weights > 0) if side.sum() == 1]
    offset = float((terms @ weights).mean())
    if lone:
        total = names[int(lone[0].argmax())]
    parts = listed(sorted(name for name in names if name != total), 12)
    if plain and lone and abs(offset) < 0.05 * terms.std(axis=0).max():
        fact = f"{total} is the sum of {parts}."
    elif plain and abs(weights.sum()) == len(names):
        fact = f"{listed(sorted(names), 12)} always add up to {abs(offset):.3g}."
    else:
        fact = f"{total} is a weighted sum of {parts}."
    return warning(
        "sum_of_columns",
        f"{fact} That is arithmetic, not cause and effect, and it can hide real edges. "
        "Consider leaving one of them out.",
        [total, *sorted(set(names) - {total})],
        {f"Leave out {total}": {"use": {total: False}}},
    )
