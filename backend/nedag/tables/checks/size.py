"""Whether the table has too few rows, or gaps."""

from collections.abc import Iterator

from nedag.notices import Notice, listed
from nedag.tables.remarks import info, warning
from nedag.tables.variables import Study

_FEWEST_ROWS = 30
_ROWS_PER_VARIABLE = 5


def few_rows(study: Study) -> Iterator[Notice]:
    """Too few rows for the number of variables."""
    rows, count = len(study.row_numbers), len(study.used)
    wide = count > max(rows, 50)
    if count > 1 and rows < (wanted := max(_FEWEST_ROWS, _ROWS_PER_VARIABLE * count)):
        yield warning(
            "few_rows",
            f"There are too few rows for the variables: {rows:,} rows for {count:,}. Below "
            f"about {wanted:,} rows, expect missed edges and uncertain directions. "
            "Use fewer variables, or add what you know."
            + (" The table is too wide to learn from whole." if wide else ""),
            fixes={"Keep the 20 with the highest variance": {"top_variance": 20}} if wide else None,
            public=True,
        )


def gaps(study: Study) -> Iterator[Notice]:
    """Missing cells, and columns that are mostly missing."""
    rows = len(study.row_numbers)
    if not (counts := {f.name: n for f in study.used if (n := rows - int(f.present.sum()))}):
        return
    complete = int(study.complete_rows().sum())
    fixes = {f"Use only the {complete:,} complete rows": {"complete_rows": True}}
    message = (
        f"Missing cells: {sum(counts.values()):,}, in {listed(list(counts))}. "
        f"Rows with gaps are kept; {complete:,} of the {rows:,} rows are complete."
    )
    yield info("missing_cells", message, counts, fixes if complete > 2 else None, public=True)
    if sparse := [name for name, count in counts.items() if count > rows / 2]:
        yield warning(
            "mostly_missing",
            f"More than half of the cells are missing in {listed(sparse)}. "
            "Edges there rest on few rows.",
            sparse,
            {"Leave out": {"use": dict.fromkeys(sparse, False)}},
            public=True,
        )
