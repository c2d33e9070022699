"""Give each column its kind, guessed or declared, and the numbers that go with it."""

from dataclasses import replace

import numpy as np

from nedag.errors import NedagError
from nedag.notices import listed
from nedag.tables import limits
from nedag.tables.cells.column import Column, count_distinct
from nedag.tables.reading import Reading, Role
from nedag.tables.remarks import refusal
from nedag.tables.variables.field import USABLE, Field
from nedag.tables.variables.kinds import guess_kind, holds_numbers
from nedag.tables.variables.levels import is_reversed_pair, natural_order


def encode(column: Column, reading: Reading) -> Field:
    """The column as a field of the kind that the reading declares, or else that it looks like."""
    name = column.name
    kind, reason = guess_kind(column)
    declared = reading.kinds.get(name)
    if declared in ("identifier", "date", "text"):
        return Field(column, declared, column.numbers, reason=f"You marked it as {declared}.")
    if declared == "categorical" and len(column.levels()[1]) > 1:
        return _categorical(column)
    if kind in ("constant", "empty"):
        return Field(column, kind, column.numbers, reason=reason)
    if name in reading.levels:
        return _ordered(column, reading.levels[name])
    if declared == "binary" or (kind == "binary" and (declared is None or column.factor)):
        return _binary(column)
    if declared == "numeric":
        return _declared_numeric(column)
    if kind == "categorical":
        return _categorical(column)
    if kind not in USABLE and reading.use.get(name):
        return _numeric(column) if holds_numbers(column) else _categorical(column)
    return Field(column, kind, column.numbers, reason=reason)


def as_context(column: Column, role: Role) -> Field:
    """The groups of a column, to adjust for. The rows that name none are a group too."""
    named = column.with_cell(~column.present, "(not given)")
    keys, first_rows = named.levels()
    levels = tuple(named.label(row) or "" for row in first_rows.tolist())
    return Field(column, "categorical", keys.astype(float), levels, role=role)


def _refusal(column: Column, problem: str) -> NedagError:
    undo = {key: {column.name: None} for key in ("kinds", "levels", "use")}
    fixes = {f"Guess the kind of {column.name}": undo}
    return refusal("invalid_kind", f"{column.name} {problem}", fixes)


def _numeric(column: Column) -> Field:
    two = column.distinct_numbers == 2
    return Field(column, "binary" if two else "numeric", column.numbers)


def _declared_numeric(column: Column) -> Field:
    distinct = column.distinct_numbers
    if holds_numbers(column):
        return _numeric(column)
    if distinct + len(column.text_counts) == 2:
        return _binary(column)
    few = distinct + len(column.text_counts) <= limits.MAX_LEVELS
    if few and (order := level_order(_categorical(column))):
        return _ordered(column, order)
    if distinct >= 2:
        return _numeric(column)
    raise _refusal(
        column,
        f"holds words ({listed(list(column.text_counts), 4)}), not numbers. "
        "If they are ordered levels, give their order, lowest first.",
    )


def _categorical(column: Column) -> Field:
    """Levels are numbered as their file lists them, by their numbers, or as they first appear."""
    keys, first_rows = column.levels()
    if len(first_rows) > limits.MAX_LEVELS:
        raise _refusal(
            column,
            f"has {len(first_rows):,} different values, and a category may have at most "
            f"{limits.MAX_LEVELS}. Leave it out, merge its levels, or mark it as the subject.",
        )
    levels = tuple(column.label(row) or "" for row in first_rows.tolist())
    if column.order and set(levels) <= set(column.order):
        order = tuple(level for level in dict.fromkeys(column.order) if level in levels)
        keys, levels = np.array([*map(order.index, levels), -1])[keys], order
    elif not column.text_counts:
        ranked = np.argsort(column.numbers[first_rows], kind="stable")
        keys, levels = np.append(np.argsort(ranked), -1)[keys], tuple(levels[k] for k in ranked)
    return Field(column, "categorical", np.where(keys < 0, np.nan, keys), levels)


def _binary(column: Column) -> Field:
    distinct = column.distinct_numbers
    if distinct == 2:
        return Field(column, "binary", column.numbers)
    if (count := distinct + len(column.text_counts)) != 2:
        raise _refusal(column, f"has {count:,} different values, so it cannot be binary.")
    field = replace(_categorical(column), kind="binary")
    if len(field.levels) == 2 and is_reversed_pair(*field.levels):
        return replace(field, values=1 - field.values, levels=field.levels[::-1])
    return field


def level_order(field: Field) -> list[str] | None:
    """The order of a category's levels that their names give, or else their file."""
    if field.column.nominal:
        return None
    stated = [level for level in field.column.order if level in field.levels]
    return natural_order(field.levels) or (stated if len(stated) == len(field.levels) else None)


def _ordered(column: Column, levels: list[str]) -> Field:
    values = np.full(len(column.numbers), np.nan)
    if len(levels) > limits.MAX_LEVELS or len(set(levels)) < len(levels):
        raise _refusal(column, f"needs each level listed once, and at most {limits.MAX_LEVELS}.")
    for rank, level in enumerate(levels):
        values[column.equals([level])] = rank
    distinct = count_distinct(values)
    if distinct < 2:
        raise _refusal(
            column, f"holds fewer than two of the levels given ({listed(levels)}). Check them."
        )
    return Field(column, "binary" if distinct == 2 else "numeric", values, tuple(levels), True)
