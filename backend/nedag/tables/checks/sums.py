"""Columns that are tied by arithmetic: totals, ratios, shares of a whole, and one-hot levels."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from typing import Any

import numpy as np

from nedag.notices import Notice, listed
from nedag.tables import limits
from nedag.tables.remarks import warning
from nedag.tables.variables import Study
from nedag.tables.variables.field import Field
from nedag.tables.variables.one_hot import shared_start
from nedag.tables.variables.relations import Relation, find_relations
from nedag.tables.variables.rounding import spread_rows

_Found = list[tuple[Relation, list[Field]]]


def sums(study: Study) -> Iterator[Notice]:
    """Totals, ratios, levels of one category, and parts of a whole that are used as they are."""
    used, levels = [field.name for field in study.used], _prefixed_levels(study.used)
    relations = _relations(study, [*_amounts(study), *study.used], products=True)
    for relation, fields in relations:
        if _is_constant(relation) and all(map(_is_indicator, fields)):
            levels.append(sorted(relation.names))
        elif not _shares_out(relation, fields) and all(field.used for field in fields):
            yield _computed(relation, used, study.reading.computed)
    for names in dict.fromkeys(map(tuple, levels)):
        if set(names) <= set(used):
            yield _one_hot(list(names), study)
    for names, total in wholes(study, relations):
        if len((set(names) & set(used)) - set(study.reading.composition)) > 1:
            yield _parts(list(names), total, len(set(names) & set(used)))


def wholes(study: Study, relations: _Found | None = None) -> list[tuple[tuple[str, ...], float]]:
    """Each set of amounts with a constant total, and that total."""
    amounts = [field for field in _amounts(study) if np.nanmin(field.values) >= 0]
    found = _whole_table(amounts)
    for relation, fields in _relations(study, amounts) if relations is None else relations:
        if _shares_out(relation, fields) and not all(map(_is_indicator, fields)):
            found.append((sorted(relation.names), float(relation.terms.sum(axis=1).mean())))
    return list({tuple(names): total for names, total in found}.items())


def _amounts(study: Study) -> list[Field]:
    return [f for f in study.fields if f.kind == "numeric" and f.measured and not f.role]


def _relations(study: Study, among: list[Field], products: bool = False) -> _Found:
    """A part that is left out still ties the others, so such columns are looked at too."""
    fields = {field.name: field for field in among}
    if len(fields) > 2 * limits.MAX_VARIABLES:
        fields = {field.name: field for field in among if field.used} if study.comparable else {}
    found = find_relations(list(fields.values()), products)
    return [(relation, [fields[name] for name in relation.names]) for relation in found]


def _is_constant(relation: Relation) -> bool:
    return not relation.product and bool((relation.weights == -1).all())


def _shares_out(relation: Relation, fields: list[Field]) -> bool:
    return _is_constant(relation) and all(np.nanmin(field.values) >= 0 for field in fields)


def _is_indicator(field: Field) -> bool:
    return field.kind == "binary" and (np.nanmin(field.values), np.nanmax(field.values)) == (0, 1)


def _whole_table(parts: list[Field]) -> list[tuple[list[str], float]]:
    """All numeric columns at once, as a table of species can have more columns than rows."""
    if len(parts) < 3 or len(parts[0].values) < 8:
        return []
    rows = spread_rows(len(parts[0].values), 200)
    values = np.column_stack([field.values[rows] for field in parts])
    totals = values.sum(axis=1)
    if np.isfinite(totals).sum() < 8:
        return []
    closed = np.nanstd(totals) < 0.05 * np.linalg.norm(np.nanstd(values, axis=0))
    return [(sorted(f.name for f in parts), float(np.nanmean(totals)))] * bool(closed)


def _prefixed_levels(fields: list[Field]) -> list[list[str]]:
    """Columns named alike that never hold two ones in a row: dummies, less their reference."""
    groups = defaultdict(list)
    for field in filter(_is_indicator, fields):
        if start := re.match(r".+?[_.:=\[ ]", field.name):
            groups[start[0]].append(field)
    found = []
    for group in groups.values():
        ones = np.column_stack([field.values == 1 for field in group])
        counts = ones.sum(axis=0)
        by_chance = (counts.sum() ** 2 - counts @ counts) / 2 / len(ones)
        if by_chance >= 5 and ones.sum(axis=1).max() == 1:
            found.append(sorted(field.name for field in group))
    return found


def _one_hot(names: list[str], study: Study) -> Notice:
    name = shared_start(names).strip("_.:=[ -") or " / ".join(names)[:60]
    name += " (category)" * any(field.name == name for field in study.fields)
    return warning(
        "one_hot",
        f"{listed(names)} never hold two ones in a row, so they look like the levels of one "
        "category. As separate columns they get edges between them that mean nothing.",
        names,
        {f"Make them one category, {name}": {"one_hot": {name: names}}},
        public=True,
    )


def _parts(names: list[str], total: float, used: int) -> Notice:
    return warning(
        "sum_of_columns",
        f"{listed(names, 12)} always add up to {total:.3g}. Parts of one whole move against each "
        "other whatever their causes, which gives false edges even if one is left out.",
        names,
        {"Use their log-ratios": {"composition": names}} if used >= 3 else None,
        public=True,
    )


def _computed(relation: Relation, order: list[str], declared: Container[str]) -> Notice:
    """Arithmetic cannot say which was computed. Its name may, or its sign, or its being last."""
    names, weights, terms, product = relation
    lone = [side for side in (weights < 0, weights > 0) if side.sum() == 1]
    total = names[int(lone[0].argmax())] if lone and not product else max(names, key=order.index)
    known = next((name for name in names if name in declared), relation.named_result())
    result = known or total
    inputs = sorted(set(names) - {result})
    fact = f"{total} is a weighted sum of {listed(sorted(set(names) - {total}), 12)}."
    through_zero = abs((terms @ weights).mean()) < 0.05 * terms.std(axis=0).max()
    if product:
        fact = f"{result} is computed from {listed(inputs, 12)}, as a ratio or a product."
    elif lone and through_zero and (np.abs(weights) == 1).all():
        fact = fact.replace(" is a weighted sum of ", " is the sum of ", 1)
    fixes = {f"Leave out {result}": {"use": {result: False}}}
    return warning(
        "product_of_columns" if product else "sum_of_columns",
        f"{fact} That is arithmetic, not cause and effect, and it can hide real edges. "
        "Consider leaving one of them out.",
        [result, *inputs],
        fixes if known else fixes | _inputs_fix(result, inputs),
        public=True,
    )


def _inputs_fix(result: str, inputs: list[str]) -> dict[str, Any]:
    return {f"Draw the others as the causes of {result}": {"computed": {result: inputs}}}
