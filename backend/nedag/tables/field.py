"""A column together with what it means to the learner."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, cast

import numpy as np

from nedag.dataset import Transform, Variable, VariableKind
from nedag.tables.column import Column, Floats, Integers, Mask, count_distinct
from nedag.tables.reading import Kind

USABLE = ("numeric", "binary", "categorical")


@dataclass(frozen=True)
class Field:
    """`values` holds the column's numbers, or its level numbers where `levels` names them.

    `averaged` stands in for the transformed values once each subject's rows are merged.
    """

    column: Column
    kind: Kind
    values: Floats
    levels: tuple[str, ...] = ()
    ordered: bool = False
    reason: str | None = None
    transform: Transform | None = None
    role: Literal["subject", "condition"] | None = None
    averaged: Floats | None = field(default=None, repr=False)

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def used(self) -> bool:
        return self.reason is None

    @property
    def measured(self) -> bool:
        """Whether its values are the user's own numbers."""
        return self.kind in ("numeric", "binary") and not self.levels

    @property
    def present(self) -> Mask:
        return ~np.isnan(self.values) if self.kind in USABLE else self.column.present

    @cached_property
    def distinct(self) -> int:
        if self.kind not in USABLE:
            return self.column.distinct_numbers + len(self.column.text_counts)
        own = self.values is self.column.numbers
        return self.column.distinct_numbers if own else count_distinct(self.values)

    def transformed(self) -> Floats:
        if self.averaged is not None:
            return self.averaged
        if self.transform is None:
            return self.values
        return np.log(self.values) if self.transform == "log" else np.log1p(self.values)

    def variable(self) -> Variable:
        return Variable(self.name, cast(VariableKind, self.kind), self.levels, self.transform)


def is_whole(values: Floats) -> bool:
    return not (np.abs(values - np.rint(values)) > 0).any()


def numbered(row_numbers: Integers, rows: Mask) -> list[int]:
    """The first of these rows, as a notice lists them."""
    return row_numbers[rows][:100].tolist()
