"""Carry a reading over to another file or sheet.

A choice is the least part of a reading that stands alone, such as one column's logarithm. Those
that do not apply are kept under `set_aside`, and come back when they do.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import Any

from nedag.errors import NedagError
from nedag.tables.reading import LISTS_OF_COLUMNS, ROLES, Reading
from nedag.tables.table import Table

Choice = dict[str, Any]
Read = Callable[[Reading], Table]

_ROWS = ("header_row", "first_row", "last_row")


def carried_over(
    reading: Reading, read: Read, before: Table | None, fixed: Collection[str]
) -> Reading:
    """`read` gives the new table, and `before` is the old. The layout keys in `fixed` stand."""
    given = reading.to_dict()
    waiting = given.pop("set_aside", [])
    layout = {key: given.pop(key) for key in reading.layout() if key in given}
    cut = {key: value for key, value in layout.items() if key in fixed}
    loose = {key: value for key, value in layout.items() if key not in fixed}
    cut = _best_layout(cut, loose, read, before)
    # Row numbers belong to their sheet, and come back only with it.
    old_sheet = (before.sheet if before else None) or ""
    aside = [{"sheet": old_sheet, key: value} for key, value in loose.items() if key not in cut]
    plain = read(Reading.parse(cut))
    for choice in waiting:
        if "sheet" in choice:
            mine = fixed and choice["sheet"] == plain.sheet != old_sheet
            cut, left = _added(cut, [choice], read) if mine else (cut, [choice])
            aside += left

    names = {*read(Reading.parse(cut)).column_names}
    names |= {name for choice in (given, *waiting) for name in _new_columns(choice)}
    choices = [*_choices(given), *(choice for choice in waiting if "sheet" not in choice)]
    known = [_named(choice) <= names for choice in choices]
    aside += [choice for choice, ok in zip(choices, known, strict=True) if not ok]
    kept, left = _added(cut, [c for c, ok in zip(choices, known, strict=True) if ok], read)
    distinct = {repr(choice): choice for choice in (*aside, *left)}
    return Reading.parse({**kept, "set_aside": list(distinct.values())})


def _best_layout(cut: Choice, loose: Choice, read: Read, before: Table | None) -> Choice:
    """Keep each way of cutting the file under which no fewer of the old variables are found."""
    old = {(variable.name, variable.kind) for variable in before.variables()} if before else set()

    def found(layout: Choice) -> int:
        try:
            return len(old & {(v.name, v.kind) for v in read(Reading.parse(layout)).variables()})
        except NedagError:
            return -1

    # The old last row would cut a longer table short.
    loose = {key: value for key, value in loose.items() if key != "last_row"}
    if not loose or found(cut | loose) >= max(found(cut), 1):
        return cut | loose
    for key, value in loose.items():
        if found(cut | {key: value}) >= max(found(cut), key in _ROWS):
            cut = cut | {key: value}
    return cut


def _choices(given: Choice) -> Iterator[Choice]:
    needs = {key: role for role, keys in ROLES.items() for key in keys}
    for key, value in given.items():
        role = {needs[key]: given.get(needs[key])} if key in needs else {}
        if key in ("targets", "activity"):
            for condition, names in value.items():
                ones = ([n] if key == "targets" else {n: names[n]} for n in names)
                yield from ({**role, key: {condition: one}} for one in ones)
        elif isinstance(value, dict) and key != "follow_up":
            yield from ({key: {name: choice}} for name, choice in value.items())
        elif key in LISTS_OF_COLUMNS:
            yield from ({key: [name]} for name in value)
        elif key != "format_version":
            yield {**role, key: value}


def _named(choice: Choice) -> set[str | None]:
    with suppress(NedagError):
        return {*Reading.parse(choice).named_columns()}
    return {None}


def _new_columns(choice: Choice) -> list[str]:
    return list(choice["one_hot"]) if isinstance(choice.get("one_hot"), dict) else []


def _added(base: Choice, choices: list[Choice], read: Read) -> tuple[Choice, list[Choice]]:
    """`base` with every choice that the table can be read under, and the others."""
    with suppress(ValueError):
        joined = base
        for choice in choices:
            joined = _joined(joined, choice)
        read(Reading.parse(joined))
        return joined, []
    if len(choices) < 2:
        return base, choices
    base, first = _added(base, choices[: len(choices) // 2], read)
    base, second = _added(base, choices[len(choices) // 2 :], read)
    return base, first + second


def _joined(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _joined(old.get(key, value), value) for key, value in new.items()}
    if isinstance(old, list) and isinstance(new, list):
        return old + [item for item in new if item not in old]
    if old != new:
        raise ValueError("A later choice has taken its place.")
    return old
