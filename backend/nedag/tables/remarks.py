"""Notices and refusals about a table, with their one-click remedies."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from nedag.errors import NedagError
from nedag.notices import Fix, Notice, listed

# Each remedy's label, and its merge patch for the reading.
Fixes = Mapping[str, dict[str, Any]]

_MOST_ROWS_NAMED = 100


def info(
    code: str,
    message: str,
    columns: Iterable[str] = (),
    fixes: Fixes | None = None,
    rows: Any = (),
    warns: bool = False,
    public: bool | str = False,
) -> Notice:
    """A notice. `rows` is a list or an array of row numbers, of which the first are kept."""
    return Notice(
        code=code,
        message=message,
        level="warning" if warns else "info",
        columns=list(columns),
        rows=[int(row) for row in rows[:_MOST_ROWS_NAMED]],
        fixes=[Fix(label=label, reading=patch) for label, patch in (fixes or {}).items()],
        public=public,
    )


def warning(
    code: str,
    message: str,
    columns: Iterable[str] = (),
    fixes: Fixes | None = None,
    rows: Any = (),
    public: bool | str = False,
) -> Notice:
    """A notice of something that can make the graph wrong."""
    return info(code, message, columns, fixes, rows, warns=True, public=public)


def refusal(code: str, message: str, fixes: Fixes | None = None) -> NedagError:
    """An error, with the overrides that may get round it."""
    offered = [{"label": label, "reading": patch} for label, patch in (fixes or {}).items()]
    return NedagError(code, message, {"fixes": offered})


def rows_text(numbers: Sequence[int]) -> str:
    """Name rows as a sentence does: "row 3", "rows 3 to 9", "rows 3, 5 and 8"."""
    if len(numbers) == 1:
        return f"row {numbers[0]}"
    if len(numbers) > 3 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"rows {numbers[0]} to {numbers[-1]}"
    return f"rows {listed(numbers, 5)}"
