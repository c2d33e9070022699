"""Columns that say the same thing twice: in other units, or with other names for the levels."""

from dataclasses import replace

import numpy as np

from nedag.arrays import Floats
from nedag.notices import Notice
from nedag.tables.cells.column import Column
from nedag.tables.remarks import warning
from nedag.tables.variables.field import Field
from nedag.tables.variables.rounding import is_exact, rounding_steps, spread_rows
from nedag.tables.variables.study import Study

_FEWEST_ROWS = 8
# Rounding may blur a copy this much. Beyond it, agreement within rounding means little.
_LEAST_R2 = 0.995
_NEAR_R2 = 0.9999
_MOST_NEAR = 10


def drop_copies(study: Study) -> Study:
    """Of each set of copies keep the fullest, then the finest, then the first by name."""
    if not study.comparable:
        return study
    reading = study.reading
    ranked = sorted(
        study.used,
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
        if relation:
            notices.append(_notice(kept, other, relation, other.name in original))
    reasons = {name: f"It is a copy of {kept}." for name, kept in original.items()}
    fields = [replace(f, reason=reasons[f.name]) if f.name in reasons else f for f in study.fields]
    return study.changed(*notices, fields=fields)


def _candidates(ranked: list[Field]) -> list[tuple[Field, Field]]:
    """Pairs worth a close look, judged on a sample of the rows. The better column comes first."""
    if len(ranked) < 2:
        return []
    rows = spread_rows(len(ranked[0].values))
    samples = [field.values[rows] for field in ranked]
    unexplained = 1 - _squared_correlations(np.column_stack(samples))
    blur = np.array([_blur(sample) for sample in samples])
    close = np.triu(unexplained <= np.minimum(np.add.outer(blur, blur) ** 2 + 1e-9, 0.01), 1)
    near = np.argwhere(np.triu(unexplained < 1 - _NEAR_R2, 1))
    close[tuple(near[:_MOST_NEAR].T)] = True
    if any(field.kind == "categorical" for field in ranked):
        # Numbered as they first appear, the same groups get the same numbers.
        groups = np.column_stack([Column("", sample).levels()[0] for sample in samples])
        same = _squared_correlations(np.where(groups < 0, np.nan, groups)) > 0.999
        categorical = np.array([field.kind == "categorical" for field in ranked])
        close |= np.triu(same & np.logical_or.outer(categorical, categorical), 1)
    return [(ranked[i], ranked[j]) for i, j in np.argwhere(close).tolist()]


def _blur(values: Floats) -> float:
    """The most that rounding can add to a column, as a share of its spread."""
    values = values[~np.isnan(values)]
    if len(values) < 2 or not values.std() > 0:
        return 0.0
    return float(np.nan_to_num(np.sqrt(np.mean(rounding_steps(values) ** 2)) / values.std() / 2))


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
    if r2 > 1 - 1e-9 and _is_tight(dx, dy):
        return "copy"
    if r2 < _LEAST_R2 or min(kept.distinct, other.distinct) < _FEWEST_ROWS:
        return None
    slope = (dx @ dy) / (dx @ dx) * y_scale / x_scale
    steps = np.column_stack([rounding_steps(x), rounding_steps(y)])
    # Two readings of one thing on one scale can differ by a last digit; a conversion cannot.
    x_step, y_step = steps.min(axis=0)
    one_scale = abs(abs(slope) - 1) < 0.02 and np.isclose(x_step, y_step, atol=0)
    two_readings = one_scale and np.ptp(y - np.sign(slope) * x) > 1.5 * x_step
    if not two_readings and is_exact(np.column_stack([x, y]), steps, np.array([slope, -1.0])):
        return "copy"
    return "near" if r2 > _NEAR_R2 and _is_tight(dx, dy) else None


def _is_tight(x: Floats, y: Floats) -> bool:
    """Whether the bulk of the rows agrees too, as one shared wild row gives any pair r near 1."""
    residuals = y - x * (x @ y) / (x @ x)
    low, high = np.quantile(y, [0.1, 0.9])
    return bool(np.ptp(np.quantile(residuals, [0.1, 0.9])) <= 0.03 * (high - low) + 1e-14)


def _same_groups(x: Floats, y: Floats) -> bool:
    a, b = (Column("", values).levels()[0] for values in (x, y))
    return bool(a.max() > 0 and (a == b).all())


def _notice(kept: Field, other: Field, relation: str, dropped: bool) -> Notice:
    names = [other.name, kept.name]
    if dropped:
        how = "with other names for its levels" if kept.levels or other.levels else "up to units"
        swap = {"use": {other.name: True, kept.name: False}}
        message = f"{other.name} is a copy of {kept.name}, {how}, so it is left out."
        return warning("copy", message, names, {f"Keep {other.name} instead": swap}, public=True)
    how = {
        "copy": "are copies",
        "near": "are almost copies",
        "same_groups": "divide the rows into the same groups",
    }[relation]
    return warning(
        "near_copy",
        f"{kept.name} and {other.name} {how}. The data cannot tell which of them acts on the other "
        "variables. Consider leaving one out.",
        names,
        {f"Leave out {name}": {"use": {name: False}} for name in names},
        public=True,
    )
