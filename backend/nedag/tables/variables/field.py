"""A column together with what it means to the learner."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from nedag.arrays import Bools, Floats, Ints
from nedag.dataset import ContextRole, Transform, Variable, VariableKind
from nedag.tables.cells.column import Column, count_distinct
from nedag.tables.reading import Kind, Role

USABLE = ("numeric", "binary", "categorical")


@dataclass(frozen=True)
class Field:
    """`values` holds the column's numbers, or its level numbers where `levels` names them.

    `derived` stands in for the transformed values where a step made them from more than
    `values`, as averaging logarithms does. `wild` marks far outliers. A follow-up time has its
    `status`, from the column `event`.
    """

    column: Column
    kind: Kind
    values: Floats
    levels: tuple[str, ...] = ()
    ordered: bool = False
    reason: str | None = None
    transform: Transform | None = None
    role: Role | None = None
    derived: Floats | None = field(default=None, repr=False)
    wild: Bools | None = field(default=None, repr=False)
    inputs: tuple[str, ...] = ()
    lag: int = 0
    of: str = ""
    steady: bool = False
    event: str = ""
    status: Ints | None = field(default=None, repr=False)

    @property
    def name(self) -> str:
        """Its column's name."""
        return self.column.name

    @property
    def used(self) -> bool:
        """Whether it is a variable. If not, `reason` says why."""
        return self.reason is None

    @property
    def measured(self) -> bool:
        """Whether its values are the user's own numbers."""
        return self.kind in ("numeric", "binary") and not self.levels

    @property
    def present(self) -> Bools:
        """The rows in which it has a value."""
        return ~np.isnan(self.values) if self.kind in USABLE else self.column.present

    @cached_property
    def distinct(self) -> int:
        """How many different values it has."""
        if self.kind not in USABLE:
            return self.column.distinct_numbers + len(self.column.text_counts)
        own = self.values is self.column.numbers
        return self.column.distinct_numbers if own else count_distinct(self.values)

    def transformed(self) -> Floats:
        """The values that the learner sees."""
        if self.derived is not None:
            return self.derived
        if self.transform is None:
            return self.values
        return np.log(self.values) if self.transform == "log" else np.log1p(self.values)

    def take(self, rows: Bools | Ints) -> "Field":
        """Some of its rows. A category forgets the levels that they lack."""
        arrays = {name: getattr(self, name) for name in ("values", "derived", "wild", "status")}
        cut: dict[str, Any] = {name: a[rows] for name, a in arrays.items() if a is not None}
        taken = replace(self, column=self.column.take(rows), **cut)
        if self.kind != "categorical":
            return taken
        kept = np.unique(taken.values[taken.present])
        values = np.where(taken.present, np.searchsorted(kept, taken.values), np.nan)
        return replace(taken, values=values, levels=tuple(self.levels[int(k)] for k in kept))

    def rechecked(self) -> "Field":
        """With fewer rows, a column may be left with one value or two."""
        if self.used and self.distinct < 2:
            reason = "It has one value in the rows that are used."
            return Field(self.column, "constant", self.column.numbers, reason=reason)
        two = self.kind == "numeric" and self.distinct == 2 and not self.event
        return replace(self, kind="binary") if two else self

    def variable(self, context: bool = False) -> Variable:
        """How a dataset describes it."""
        return Variable(
            self.name,
            cast(VariableKind, self.kind),
            self.levels,
            self.transform,
            context,
            label=self.column.title,
            unit=self.column.stated_unit,
            inputs=self.inputs,
            lag=self.lag,
            of=self.of,
            steady=self.steady,
            role=cast(ContextRole, self.role) if context else None,
            event=self.event,
        )


def is_whole(values: Floats) -> bool:
    """Whether every value that is there is a whole number."""
    return not (np.abs(values - np.rint(values)) > 0).any()


def as_numbers(
    fields: Sequence[Field], rows: int = 0, levels: tuple[str, ...] | None = None
) -> Floats:
    """Standardised columns, with gaps at the mean. A category has one for all `levels` but one."""
    columns = []
    for each in fields:
        if each.kind == "categorical":
            places = {level: place for place, level in enumerate(each.levels)}
            columns += [each.values == places.get(level) for level in (levels or each.levels)[1:]]
        else:
            columns.append(each.transformed())
    if not columns:
        return np.zeros((rows, 0))
    x = np.column_stack(columns).astype(float)
    return np.nan_to_num((x - np.nanmean(x, axis=0)) / np.nanstd(x, axis=0))


def residuals(y: Floats, x: Floats) -> Floats:
    """What least squares on the columns of `x` leaves."""
    return y - x @ np.linalg.lstsq(x, y, rcond=1e-8)[0]
