"""Whether the table has too many columns, too few rows, or gaps."""

import numpy as np

from nedag.notices import Fix, Notice, listed
from nedag.tables.column import Mask
from nedag.tables.field import Field
from nedag.tables.limits import MAX_VARIABLES

_FEWEST_ROWS = 30
_ROWS_PER_VARIABLE = 5


def complete_rows(fields: list[Field], rows: int) -> Mask:
    complete = np.ones(rows, dtype=bool)
    for field in fields:
        complete &= field.present
    return complete


def too_wide(count: int) -> Notice:
    return Notice(
        code="too_many_variables",
        level="warning",
        message=f"The table is too wide to learn from whole: it has {count:,} variables, and the "
        f"limit is {MAX_VARIABLES}. Choose columns by name, or keep those that vary most.",
        fixes=[
            Fix(label=f"Keep the {most} with the highest variance", reading={"top_variance": most})
            for most in (20, 50)
        ],
    )


def size_notices(fields: list[Field], rows: int) -> list[Notice]:
    """`fields` are the columns that are used."""
    notices = [too_wide(len(fields))] if len(fields) > MAX_VARIABLES else []
    wanted = max(_FEWEST_ROWS, _ROWS_PER_VARIABLE * len(fields))
    if len(fields) < 2:
        message = (
            f"A graph needs at least two variables, and this table has {len(fields)}. "
            "Check the separator, the header row and the columns that are left out."
        )
        notices.append(Notice(code="too_few_variables", level="warning", message=message))
    elif rows < wanted:
        message = (
            f"There are too few rows for the variables: {rows:,} rows for {len(fields):,}. Below "
            f"about {wanted:,} rows, expect missed edges and uncertain directions. "
            "Use fewer variables, or add what you know."
        )
        notices.append(Notice(code="few_rows", level="warning", message=message))
    return notices + _gap_notices(fields, rows)


def _gap_notices(fields: list[Field], rows: int) -> list[Notice]:
    gaps = {field.name: count for field in fields if (count := rows - int(field.present.sum()))}
    if not gaps:
        return []
    complete = int(complete_rows(fields, rows).sum())
    only_complete = Fix(
        label=f"Use only the {complete:,} complete rows", reading={"complete_rows": True}
    )
    notices = [
        Notice(
            code="missing_cells",
            message=f"Missing cells: {sum(gaps.values()):,}, in {listed(list(gaps))}. "
            f"Rows with gaps are kept; {complete:,} of the {rows:,} rows are complete.",
            columns=list(gaps),
            fixes=[only_complete] if complete > 2 else [],
        )
    ]
    if sparse := [name for name, count in gaps.items() if count > rows / 2]:
        notices.append(
            Notice(
                code="mostly_missing",
                level="warning",
                message=f"More than half of the cells are missing in {listed(sparse)}. "
                "Edges there rest on few rows.",
                columns=sparse,
                fixes=[Fix(label="Leave out", reading={"use": dict.fromkeys(sparse, False)})],
            )
        )
    return notices
