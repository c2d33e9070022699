"""A table with the meaning that a reading gives it."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from nedag.arrays import Bools, Ints
from nedag.notices import Notice
from nedag.tables import limits
from nedag.tables.cells import Column, Columns
from nedag.tables.reading import Reading
from nedag.tables.remarks import info
from nedag.tables.variables.field import Field
from nedag.tables.variables.times import Schedule


@dataclass(frozen=True)
class Study:
    """The rows in use, and a field for every column, used or not.

    source    the columns after replacements and missing codes, with every row
    context   what every variable is adjusted for
    notices   what was done to the data on the way here
    lagged    earlier values of the variables, in a time course
    design    a sentence for each key of the reading that describes the study
    course    the positions and visits of a time course's rows
    absorbed  as in a `Dataset`
    unmerged  the same study before rows with gaps were dropped, or rows averaged
    """

    source: Columns
    reading: Reading
    fields: list[Field]
    row_numbers: Ints
    notices: tuple[Notice, ...] = ()
    context: tuple[Field, ...] = ()
    lagged: tuple[Field, ...] = ()
    design: dict[str, str] = field(default_factory=dict)
    course: Schedule | None = None
    absorbed: int = 0
    unmerged: "Study | None" = None

    @property
    def used(self) -> list[Field]:
        """The fields that are variables."""
        return [field for field in self.fields if field.used]

    @property
    def comparable(self) -> bool:
        """Comparing all pairs of a wider table would be slow, and it cannot be learned from."""
        return len(self.used) <= 2 * limits.MAX_VARIABLES

    def role(self, role: str) -> Column | None:
        """The column that has this role, such as "subject"."""
        names = [name for name, has in self.reading.roles() if has == role]
        return next((field.column for field in self.fields if field.name in names), None)

    def complete_rows(self) -> Bools:
        """The rows with a value for every variable."""
        complete = np.ones(len(self.row_numbers), dtype=bool)
        for used in self.used:
            complete &= used.present
        return complete

    def take(self, rows: Bools) -> "Study":
        """Some of its rows, before there is any context."""
        fields = [field.take(rows).rechecked() for field in self.fields]
        return replace(self, fields=fields, row_numbers=self.row_numbers[rows])

    def changed(self, *notices: Notice, **changes: Any) -> "Study":
        """The study after a step, with the notices that say what the step did."""
        return replace(self, notices=(*self.notices, *notices), **changes)

    def designed(self, key: str, said: str, columns: list[str], **changes: Any) -> "Study":
        """The study after the step for a key of its design, which the methods will name."""
        notice = info(f"design_{key}", said, columns, public=True)
        return self.changed(notice, design=self.design | {key: said}, **changes)
