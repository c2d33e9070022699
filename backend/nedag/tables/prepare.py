"""From a grid to the columns and rows that a run uses, with every notice on the way."""

from dataclasses import dataclass, replace

import numpy as np

from nedag.notices import Fix, Notice
from nedag.tables import advice, limits, selection, size, strays, subjects
from nedag.tables.cleaning import clean_columns
from nedag.tables.column import Column, Integers, Mask
from nedag.tables.conditions import condition_notices
from nedag.tables.copies import drop_copies
from nedag.tables.encoding import encode
from nedag.tables.field import Field
from nedag.tables.grid import Grid
from nedag.tables.reading import Reading
from nedag.tables.replicates import replicate_notices
from nedag.tables.series import series_notices
from nedag.tables.skew import skew_notices, with_transform
from nedag.tables.sums import sum_notices
from nedag.tables.totals import total_row_notices
from nedag.tables.transposed import suggest_transposing

# Comparing all pairs of a wider table would be slow, and it cannot be learned from as it is.
_MOST_COMPARED = 2 * limits.MAX_VARIABLES


@dataclass(frozen=True)
class Prepared:
    fields: list[Field]
    row_numbers: Integers
    notices: list[Notice]

    @property
    def used(self) -> list[Field]:
        return [field for field in self.fields if field.used]

    def role(self, role: str) -> Column | None:
        return next((field.column for field in self.fields if field.role == role), None)


def prepare(grid: Grid, reading: Reading) -> Prepared:
    """In order: missing codes, filters, kinds, transforms, choice of columns, copies,
    complete rows, averaging."""
    all_rows, notices = clean_columns(grid.columns, reading)
    if not reading.transpose and grid.guesses.format != "frame":
        notices += suggest_transposing(all_rows)
    rows, said = selection.filter_rows(all_rows, reading)
    notices += said
    columns = all_rows if rows.all() else [column.take(rows) for column in all_rows]
    numbers = grid.row_numbers[rows]

    fields = selection.choose_columns([encode(column, reading) for column in columns], reading)
    fields = [with_transform(field, reading, numbers) for field in fields]
    fields, said = selection.keep_top_variance(fields, reading)
    notices += said
    comparable = sum(field.used for field in fields) <= _MOST_COMPARED
    if comparable:
        fields, said = drop_copies(fields, reading)
        notices += said
    table = Prepared(fields, numbers, notices)

    notices += strays.stray_notices(table.used, numbers)
    notices += strays.code_notices(table.used, numbers, reading)
    notices += advice.spelling_notices(table.used)
    notices += total_row_notices(fields, numbers, reading)
    notices += advice.role_notices(fields, reading)
    notices += sum_notices(table.used) if comparable else []
    if reading.complete_rows:
        table = _complete_rows_only(table)
    if reading.average_subjects:
        fields, first_rows, notice = subjects.average_subjects(table.fields)
        fields = [_rechecked(field) for field in fields]
        table = Prepared(fields, table.row_numbers[first_rows], [*table.notices, notice])
    return replace(table, notices=table.notices + _closing_notices(table, all_rows, reading))


def _closing_notices(table: Prepared, all_rows: list[Column], reading: Reading) -> list[Notice]:
    used = table.used
    notices = size.size_notices(used, len(table.row_numbers))
    notices += skew_notices(used, reading)
    notices += series_notices(used)
    notices += advice.left_out_notices(table.fields, reading)
    notices += advice.level_notices(used, reading)
    if subject := table.role("subject"):
        notices += subjects.dependence_notice(subject, reading.average_subjects)
    elif len(used) <= _MOST_COMPARED:
        notices += replicate_notices(used, table.row_numbers)
    if condition := table.role("condition"):
        unfiltered = next(column for column in all_rows if column.name == condition.name)
        notices += condition_notices(condition, unfiltered, [f.name for f in used], reading)
    return notices


def _complete_rows_only(table: Prepared) -> Prepared:
    rows = size.complete_rows(table.used, len(table.row_numbers))
    undo = Fix(label="Keep rows with gaps", reading={"complete_rows": None})
    if not rows.any():
        message = "No row is complete. Keep the rows with gaps, or leave out the gappiest columns."
        raise limits.refusal("no_rows", message, undo)
    if rows.all():
        return table
    notice = Notice(
        code="complete_rows",
        message=f"Using only the {rows.sum():,} complete rows of {len(rows):,}.",
        rows=table.row_numbers[~rows][:100].tolist(),
        fixes=[undo],
    )
    fields = [_rechecked(_taken(field, rows)) for field in table.fields]
    return Prepared(fields, table.row_numbers[rows], [*table.notices, notice])


def _taken(field: Field, rows: Mask) -> Field:
    """Some rows of a field. A category forgets the levels that they lack."""
    field = replace(field, column=field.column.take(rows), values=field.values[rows])
    if field.kind != "categorical":
        return field
    keys, first_rows = Column("", field.values).levels()
    levels = tuple(field.levels[int(value)] for value in field.values[first_rows])
    return replace(field, values=np.where(keys < 0, np.nan, keys), levels=levels)


def _rechecked(field: Field) -> Field:
    """With fewer rows, a column may be left with one value or two."""
    if field.used and field.distinct < 2:
        reason = "It has one value in the rows that are used."
        return Field(field.column, "constant", field.column.numbers, reason=reason)
    if field.kind == "numeric" and field.distinct == 2:
        return replace(field, kind="binary")
    return field
