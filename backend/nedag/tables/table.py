"""A table under one reading: what the page shows, and what the learner takes."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from nedag.dataset import Dataset, Variable
from nedag.errors import checked
from nedag.notices import Notice
from nedag.tables.cells import Columns, frame_columns, read_columns
from nedag.tables.cells.frame import checksum
from nedag.tables.checks import check
from nedag.tables.describe import describe_columns, describe_long, preview
from nedag.tables.doubts import settled
from nedag.tables.files import load, read_grid
from nedag.tables.reading import BEFORE_PIVOT, Reading
from nedag.tables.remarks import on_cards, unanswered
from nedag.tables.summary import TableSummary
from nedag.tables.variables import to_dataset
from nedag.tables.variables.pivot import pivoted, split_reading
from nedag.tables.variables.selection import settle_names

GivenReading = Reading | Mapping[str, Any] | None


@dataclass(frozen=True)
class _Origin:
    """A file or a frame. `cut` reads it under a reading's layout."""

    cut: Callable[[Reading], Columns]
    name: str
    checksum: str


class Table:
    """Made by `read_table` or `table_from_frame`, and never changed."""

    def __init__(
        self, origin: _Origin, source: Columns, reading: Reading, forget_unknown: bool = False
    ) -> None:
        self._origin, self._source = origin, source
        self.name, self.checksum = origin.name, origin.checksum
        self.sheet, self.last_row = source.guesses.sheet, source.guesses.last_row
        early, late = split_reading(source, reading)
        source = pivoted(source, early)
        self.column_names = names = [column.name for column in source.columns]
        late, forgotten = settle_names(late, names, forget_unknown)
        both = {key: getattr(early, key) | getattr(late, key) for key in BEFORE_PIVOT}
        self.reading = late.model_copy(update=both)
        source = replace(source, notices=[*forgotten, *source.notices])
        with np.errstate(all="ignore"):  # Values near 1e308 overflow, and give no figure.
            self._study = settled(source, late)

    def reread(self, reading: GivenReading, forget_unknown: bool = False) -> "Table":
        """The same data under another reading. The file is parsed again only if it must be."""
        reading = Reading.parse(reading)
        same = reading.layout() == self.reading.layout()
        source = self._source if same else self._origin.cut(reading)
        return Table(self._origin, source, reading, forget_unknown)

    @cached_property
    def notices(self) -> list[Notice]:
        """What was done to the data and what the checks find."""
        with np.errstate(all="ignore"):
            return on_cards([*self._study.notices, *check(self._study)])

    def variables(self) -> tuple[Variable, ...]:
        """The variables of the graph, which knowledge can name."""
        return tuple(field.variable() for field in (*self._study.used, *self._study.lagged))

    def left_out(self) -> dict[str, str]:
        """Why each column that is not a variable is not."""
        return {field.name: field.reason for field in self._study.fields if field.reason}

    def summary(self) -> TableSummary:
        """What the Data step and `nedag inspect` show."""
        study, source = self._study, self._source
        with np.errstate(all="ignore"):
            columns = describe_columns(study)
            long = describe_long(self._source) if self.reading.pivot else []
        return TableSummary(
            rows=len(study.row_numbers),
            columns=columns,
            long_columns=long,
            notices=self.notices,
            rows_read=len(study.source.row_numbers),
            complete_rows=int(study.complete_rows().sum()),
            variables=len(study.used),
            in_force=study.reading.to_dict(),
            file_name=self.name,
            sheets=source.sheets,
            guesses=source.guesses,
            preview=preview(study),
            top_lines=source.top_lines,
        )

    def ensure_usable(self) -> None:
        """Raise the error that `dataset` would, without building the dataset."""
        if questions := [notice for notice in self._study.notices if notice.asks]:
            raise unanswered(questions)

    def dataset(self, checks: bool = True) -> Dataset:
        """What the learner takes. Without `checks`, its notices say only what was done."""
        self.ensure_usable()
        dataset = replace(
            to_dataset(self._study),
            checksum=self.checksum,
            file_name=self.name,
            reading=self.reading.to_dict(),
        )
        return replace(dataset, notices=tuple(self.notices)) if checks else dataset


def _file_columns(content: bytes, reading: Reading) -> Columns:
    return read_columns(read_grid(content, reading), reading)


@checked
def read_table(
    source: bytes | Path | str,
    reading: GivenReading = None,
    name: str = "",
    forget_unknown: bool = False,
) -> Table:
    """Read a file's bytes, or the file at a path. Its content decides the format, not its name.

    An override of a column that the table lacks is an error, unless `forget_unknown` is set.
    """
    reading = Reading.parse(reading)
    content = load(source)
    name = name or (Path(source).name if isinstance(source, Path | str) else "")
    cut = partial(_file_columns, content)
    origin = _Origin(cut, name, hashlib.sha256(content).hexdigest())
    return Table(origin, cut(reading), reading, forget_unknown)


def table_from_frame(frame: Any, reading: GivenReading = None) -> Table:
    """Check a DataFrame or a 2-D array as a file is checked. An array's columns are x0, x1..."""
    reading = Reading.parse(reading)
    cut = partial(frame_columns, frame)
    source = cut(reading)
    return Table(_Origin(cut, "", checksum(source.columns)), source, reading)
