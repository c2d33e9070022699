"""Columns that say the same thing twice: in other units, or with other names for the levels."""

from dataclasses import replace

import numpy as np

from nedag.notices import Fix, Notice
from nedag.tables.column import Floats
from nedag.tables.field import Field
from nedag.tables.reading import Reading
from nedag.tables.rounding import is_exact, rounding_steps, spread_rows

_FEWEST_ROWS = 8
# Rounding may blur a copy this much. Beyond it, agreement within rounding means little.
_LEAST_R2 = 0.995
_NEAR_R2 = 0.9999


def drop_copies(fields: list[Field], reading: Reading) -> tuple[list[Field], list[Notice]]:
    """Of each set of copies keep the fullest, then the finest, then the first by name."""
    ranked = sorted(
        (field for field in fields if field.used),
        key=lambda f: (
            not reading.use.get(f.name),
            -int(f.present.sum()),
            -f.distinct,
            len(f.name),
            f.name,
        ),
    )
    original: dict[str, str] = {}
    notices: list[Notice] = []
    for kept, other in _candidates(ranked):
        if kept.name in original or other.name in original:
            continue
        relation = _relation(kept, other)
        if relation == "copy" and not reading.use.get(other.name):
            original[other.name] = kept.name
        if relation and len(notices) < 50:
            notices.append(_notice(kept, other, relation, other.name in original))
    return [
        replace(field, reason=f"It is a copy of {original[field.name]}.")
        if field.name in original
        else field
        for field in fields
    ], notices


def _candidates(ranked: list[Field]) -> list[tuple[Field, Field]]:
    """Pairs worth a close look, the better column first."""
    pairs = set()
    places = [p for p, field in enumerate(ranked) if field.kind != "categorical"]
    if len(places) > 1:
        rows = spread_rows(len(ranked[0].values))
        squares = _squared_correlations(np.column_stack([ranked[p].values[rows] for p in places]))
        close = np.argwhere(np.triu(squares > 0.98, 1))
        pairs = {(places[i], places[j]) for i, j in close.tolist()}
    groups = [p for p, field in enumerate(ranked) if field.kind == "categorical"]
    for group in groups:
        for place, field in enumerate(ranked):
            if place != group and field.distinct == ranked[group].distinct:
                pairs.add((min(place, group), max(place, group)))
    return [(ranked[i], ranked[j]) for i, j in sorted(pairs)]


def _squared_correlations(values: Floats) -> Floats:
    """Each pair over the rows that both have."""
    there = (~np.isnan(values)).astype(float)
    values = np.nan_to_num(values)
    values /= np.maximum(np.abs(values).max(axis=0), 1e-300)
    values = (values - values.sum(axis=0) / np.maximum(there.sum(axis=0), 1)) * there
    count = np.maximum(there.T @ there, 1)
    sums = values.T @ there
    spread = (values * values).T @ there - sums * sums / count
    return (values.T @ values - sums * sums.T / count) ** 2 / np.maximum(spread * spread.T, 1e-300)


def _relation(kept: Field, other: Field) -> str | None:
    both = kept.present & other.present
    if both.sum() < max(_FEWEST_ROWS, 0.8 * other.present.sum()):
        return None
    x, y = kept.values[both], other.values[both]
    if "categorical" in (kept.kind, other.kind):
        # A dose and its label share their levels, but the numbers say more than the label.
        if kept.kind != other.kind:
            return "same_groups" if _same_groups(x, y) else None
        return "copy" if _same_groups(x, y) else None
    x_scale, y_scale = np.abs(x).max(), np.abs(y).max()
    if np.ptp(x) == 0 or np.ptp(y) == 0 or max(x_scale, y_scale) > 1e100:
        return None
    dx, dy = (x - x.mean()) / x_scale, (y - y.mean()) / y_scale
    r2 = (dx @ dy) ** 2 / (dx @ dx) / (dy @ dy)
    if r2 > 1 - 1e-12 and _is_tight(dx, dy):
        return "copy"
    if r2 < _LEAST_R2 or min(kept.distinct, other.distinct) < _FEWEST_ROWS:
        return None
    slope = (dx @ dy) / (dx @ dx) * y_scale / x_scale
    # Two readings of one thing on one scale can differ by a last digit; a conversion cannot.
    x_step, y_step = rounding_steps(x).min(), rounding_steps(y).min()
    one_scale = abs(abs(slope) - 1) < 0.02 and np.isclose(x_step, y_step, atol=0)
    differences = y - np.sign(slope) * x
    if one_scale and np.ptp(differences) > 1.5 * x_step:
        return "near" if r2 > _NEAR_R2 and _is_tight(dx, dy) else None
    if is_exact(np.column_stack([x, y]), np.array([slope, -1.0])):
        return "copy"
    return "near" if r2 > _NEAR_R2 and _is_tight(dx, dy) else None


def _is_tight(x: Floats, y: Floats) -> bool:
    """Whether the bulk of the rows agrees too, as one shared wild row gives any pair r near 1."""
    residuals = y - x * (x @ y) / (x @ x)
    low, high = np.quantile(y, [0.1, 0.9])
    return bool(np.ptp(np.quantile(residuals, [0.1, 0.9])) <= 0.03 * (high - low) + 1e-14)


def _same_groups(x: Floats, y: Floats) -> bool:
    for rows in (slice(500), slice(None)):
        a, b = (np.unique(values[rows], return_inverse=True)[1] for values in (x, y))
        if not a.max() == b.max() == len(np.unique(a * (b.max() + 1) + b)) - 1:
            return False
    return bool(a.max() > 0)


def _notice(kept: Field, other: Field, relation: str, dropped: bool) -> Notice:
    names = [kept.name, other.name]
    if dropped:
        how = "with other names for its levels" if kept.levels or other.levels else "up to units"
        swap = {"use": {other.name: True, kept.name: False}}
        return Notice(
            code="copy",
            level="warning",
            message=f"{other.name} is a copy of {kept.name}, {how}, so it is left out.",
            columns=names,
            fixes=[Fix(label=f"Keep {other.name} instead", reading=swap)],
        )
    how = {
        "copy": "are copies",
        "near": "are almost copies",
        "same_groups": "divide the rows into the same groups",
    }[relation]
    return Notice(
        code="near_copy",
        level="warning",
        message=f"{kept.name} and {other.name} {how}. The data cannot tell which of them acts on "
        "the other variables. Consider leaving one out.",
        columns=names,
        fixes=[Fix(label=f"Leave out {name}", reading={"use": {name: False}}) for name in names],
    )
