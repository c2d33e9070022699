"""Columns that are tied by arithmetic: a sum or a product, exact but for rounding."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from nedag.arrays import Floats
from nedag.tables.variables import naming
from nedag.tables.variables.field import Field
from nedag.tables.variables.rounding import is_exact, rounding_steps, spread_rows

_SPARE_ROWS = 8
_MOST_UNEXPLAINED = 0.005
_MOST_RELATIONS = 20


class Relation(NamedTuple):
    """`terms @ weights` is constant. The terms of a `product` are the columns' logarithms."""

    names: list[str]
    weights: Floats
    terms: Floats
    product: bool

    def named_result(self) -> str | None:
        """The one column whose name says that it was computed, if there is just one."""
        named = [name for name in self.names if naming.names_a_computation(name)]
        return named[0] if len(named) == 1 and len(set(np.sign(self.weights))) > 1 else None


def find_relations(fields: list[Field], products: bool = True) -> list[Relation]:
    """The sums among these fields, and then the products that are not sums too."""
    fields = sorted((f for f in fields if f.kind != "categorical"), key=lambda field: field.name)
    positive = [f for f in fields if products and f.kind == "numeric" and np.nanmin(f.values) > 0]
    sums = list(islice(_among(fields, False), _MOST_RELATIONS))
    ratios = islice(_among(positive, True), _MOST_RELATIONS)
    return sums + [p for p in ratios if not any({*p.names} <= {*s.names} for s in sums)]


def _among(fields: list[Field], product: bool) -> Iterator[Relation]:
    if len(fields) < 3:
        return
    rows = spread_rows(len(fields[0].values), 3000)
    values, places = _complete_block(np.column_stack([field.values[rows] for field in fields]))
    if len(places) < 3:
        return
    steps = np.column_stack([rounding_steps(column) for column in values.T])
    if product:
        values, steps = np.log(values), steps / values
    for members, weights in _relations(values, steps):
        names = [fields[places[member]].name for member in members]
        yield Relation(names, weights, values[:, members], product)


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


def _relations(values: Floats, steps: Floats) -> Iterator[tuple[list[int], Floats]]:
    """Gram-Schmidt: a column that those before it explain in full gives one relation."""
    rows, width = values.shape
    scales = values.std(axis=0)
    standard = (values - values.mean(axis=0)) / scales
    correlations = standard.T @ standard / rows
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
    plain = np.round(2 * weights) / 2
    if plain.all() and np.allclose(weights, plain, atol=0.05) and is_exact(terms, steps, plain):
        return plain
    return weights if is_exact(terms, steps, weights) else None
