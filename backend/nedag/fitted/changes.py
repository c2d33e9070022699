"""A downstream variable's change, as numbers in its units and as a sentence."""

import numpy as np

from nedag.arrays import Floats
from nedag.fitted.answers import Z95, Change, Effect, Measure
from nedag.fitted.column import Column
from nedag.look import apart, number, percents


def in_number(column: Column, before: float, change: float, error: float) -> Effect:
    """From a standardised mean, its change and that change's standard error."""
    changes = change + Z95 * error * np.array([0, -1, 1])
    if column.variable.kind == "binary":
        span = column.high - column.low
        return in_chance(column, 1, (before - column.low) / span, change / span, error / span)
    name, transform = column.variable.title, column.variable.transform
    was, (now, least, most) = column.in_table(before), column.in_table(before + changes)
    label = f"{column.measure} of {name}"
    if transform == "log1p":
        label = f"typical {name} (the geometric mean of 1 + {name}, less 1)"
    shown = _change(label, column.measure, was, now, least, most, apart(was, now))
    if transform and was > 0:
        shown.fold, shown.fold_low, shown.fold_high = now / was, least / was, most / was
        low, high = apart(shown.fold_low, shown.fold_high)
        size = f"{apart(shown.fold, 1.0)[0]} times as much (95% interval {low} to {high})"
    else:
        low, high = apart(shown.low, shown.high)
        size = f"a change of {number(shown.change)} (95% interval {low} to {high})"
    shown.sentence += f": {size}."
    return _effect(column, column.in_units(before), column.scale * changes, shown)


def in_chance(column: Column, level: int, before: float, change: float, error: float) -> Effect:
    """From one level's probability. Its interval stays within 0 and 1."""
    changes = change + Z95 * error * np.array([0, -1, 1])
    now, least, most = (before + changes).clip(0, 1)
    label = column.chance_of(level)
    shown = _change(label, "probability", before, now, least, most, percents(before, now))
    low, high = apart(100 * shown.low, 100 * shown.high)
    shown.sentence += (
        f": a change of {number(100 * shown.change)} percentage points "
        f"(95% interval {low} to {high})."
    )
    if column.variable.kind == "binary":  # its mean, in the numbers that code its levels
        span = column.scale * (column.high - column.low)
        effect = _effect(column, column.in_units(column.low) + span * before, span * changes, shown)
    else:
        effect = _effect(column, before, np.array([now, least, most]) - before, shown)
    if column.variable.levels or column.level_names == ["0", "1"]:
        effect.label = shown.label
    effect.level = column.level_names[level]
    return effect


def _change(
    label: str,
    measure: Measure,
    before: float,
    after: float,
    least: float,
    most: float,
    words: tuple[str, str],
) -> Change:
    return Change(
        label=label[0].upper() + label[1:],
        measure=measure,
        before=before,
        after=after,
        change=after - before,
        low=least - before,
        high=most - before,
        sentence=f"The {label} goes from {words[0]} to {words[1]}",
    )


def _effect(column: Column, before: float, changes: Floats, shown: Change) -> Effect:
    change, low, high = changes
    return Effect(
        variable=column.variable.name,
        label=column.label,
        before=before,
        after=before + change,
        change=change,
        low=low,
        high=high,
        shown=shown,
    )
