"""The rows and columns that the user chose."""

import difflib
from dataclasses import replace

import numpy as np

from nedag.notices import Fix, Notice, listed
from nedag.tables import limits
from nedag.tables.column import Column, Floats, Mask
from nedag.tables.field import Field
from nedag.tables.reading import Filter, Reading


def settle_names(
    reading: Reading, names: list[str], forget_unknown: bool
) -> tuple[Reading, list[Notice]]:
    """Refuse, or forget, the overrides of columns that the table does not have."""
    if reading.subject is not None and reading.subject == reading.condition:
        message = f"{reading.subject} cannot be both the subject and the condition. Choose one."
        raise limits.refusal("invalid_reading", message)
    known = set(names)
    unknown = [name for name in reading.named_columns() if name not in known]
    if forget_unknown:
        reading = reading.without(unknown)
        message = f"The table has no column {listed(unknown)}, so your choices for it were dropped."
        notice = Notice(code="unknown_columns", level="warning", message=message)
        return reading, [notice] if unknown else []
    if unknown:
        lowered = {name.lower(): name for name in names}
        shown = []
        for name in unknown[:8]:
            near = difflib.get_close_matches(name.lower()[:100], lowered, n=1)
            shown.append(f'"{name}"' + (f' (did you mean "{lowered[near[0]]}"?)' if near else ""))
        error = limits.refusal(
            "unknown_column",
            f"The table has no column {listed(shown + unknown[8:])}. "
            f"Its columns are {listed(names)}.",
        )
        error.details["columns"] = unknown
        raise error
    if reading.targets and reading.condition is None:
        message = "Targets need the column that names each row's condition. Give that column."
        raise limits.refusal("invalid_reading", message)
    if reading.average_subjects and reading.subject is None:
        message = "Averaging needs the column that names each row's subject. Give that column."
        raise limits.refusal("invalid_reading", message)
    return reading, []


def _matches(column: Column, cells: list[str]) -> Mask:
    return column.equals(cells) | (~column.present if "" in cells else False)


def _passes(column: Column, test: Filter) -> Mask:
    rows = ~_matches(column, test.drop)
    if test.keep is not None:
        rows &= _matches(column, test.keep)
    if test.min is not None:
        rows &= column.numbers >= test.min
    if test.max is not None:
        rows &= column.numbers <= test.max
    return rows


def _described(name: str, test: Filter) -> str:
    parts = [f"is {listed(test.keep).replace(' and ', ' or ')}"] if test.keep else []
    if test.drop:
        parts.append(f"is not {listed([cell or 'missing' for cell in test.drop])}")
    parts += [f"is at least {test.min:g}"] if test.min is not None else []
    parts += [f"is at most {test.max:g}"] if test.max is not None else []
    return f"{name} {' and '.join(parts) or 'passes its filter'}"


def filter_rows(columns: list[Column], reading: Reading) -> tuple[Mask, list[Notice]]:
    rows = np.ones(len(columns[0].numbers), dtype=bool)
    tests, notices = [], []
    for column in columns:
        if (test := reading.filters.get(column.name)) is None:
            continue
        rows &= _passes(column, test)
        tests.append(_described(column.name, test))
        named = [*(test.keep or []), *test.drop][: limits.MAX_LEVELS]
        if absent := [f'"{cell}"' for cell in named if not _matches(column, [cell]).any()]:
            message = f"The filter on {column.name} names {listed(absent)}, which no row holds."
            notices.append(
                Notice(
                    code="filter_unmatched", level="warning", message=message, columns=[column.name]
                )
            )
    undo = Fix(label="Use all rows", reading={"filters": None})
    if not rows.any():
        message = f"There is no row where {listed(tests)}. Change the filter."
        raise limits.refusal("no_rows", message, undo)
    if tests:
        message = f"Using the {rows.sum():,} of {len(rows):,} rows where {listed(tests)}."
        notices.append(
            Notice(code="filtered", message=message, columns=list(reading.filters), fixes=[undo])
        )
    return rows, notices


def choose_columns(fields: list[Field], reading: Reading) -> list[Field]:
    picked = None if reading.columns is None else set(reading.columns)
    chosen = []
    for field in fields:
        if field.name == reading.subject:
            field = replace(field, role="subject", reason="It names each row's subject.")
        elif field.name == reading.condition:
            field = replace(field, role="condition", reason="It names each row's condition.")
        elif field.used and not reading.use.get(field.name, picked is None or field.name in picked):
            field = replace(field, reason="You left it out.")
        chosen.append(field)
    return chosen


def variance(values: Floats) -> float:
    """Of the values that are there; infinite if it overflows."""
    present = values[~np.isnan(values)]
    return (
        float(np.nan_to_num(present.var(ddof=1), nan=np.inf, posinf=np.inf))
        if len(present) > 1
        else 0.0
    )


def keep_top_variance(fields: list[Field], reading: Reading) -> tuple[list[Field], list[Notice]]:
    """Rank the numeric columns, after any transform. Those that the user asked for stay too."""
    count = reading.top_variance
    rivals = [f for f in fields if f.used and f.measured and not reading.use.get(f.name)]
    if count is None or len(rivals) <= count:
        return fields, []
    rivals.sort(key=lambda field: (-variance(field.transformed()), field.name))
    dropped = {field.name for field in rivals[count:]}
    reason = f"It is not among the {count} with the highest variance."
    notice = Notice(
        code="top_variance",
        message=f"Using the {count} of {len(rivals):,} numeric columns with the highest variance. "
        "Variance depends on units, so this suits columns on one scale.",
        fixes=[Fix(label="Use all columns", reading={"top_variance": None})],
    )
    return [replace(f, reason=reason) if f.name in dropped else f for f in fields], [notice]
