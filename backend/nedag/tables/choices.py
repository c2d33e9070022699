"""Carry a reading over to another file or sheet.

A choice is the least part of a reading that stands alone, such as one column's logarithm. Those
that do not apply are kept under `set_aside`, and come back when they do.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import Any

from nedag.errors import NedagError
from nedag.tables.reading import BEFORE_PIVOT, LISTS_OF_COLUMNS, ROLES, Reading
from nedag.tables.table import Table

Choice = dict[str, Any]
Read = Callable[[Reading], Table]

_ROWS = ("header_row", "first_row", "last_row")


def carried_over(
    reading: Reading, read: Read, before: Table | None, fixed: Collection[str]
) -> Reading:
    """`read` gives the new table, and `before` is the old, uncut by any pivot.

    The user has just set the keys in `fixed`, so they stand. With none, the file is a new one.
    """
    old_sheet = (before.sheet if before else reading.sheet) or ""
    given = reading.to_dict()
    cut = {key: given.pop(key) for key in reading.layout() if key in given and key in fixed}
    pivot = {"pivot": given.pop("pivot")} if "pivot" in given and "pivot" in fixed else {}
    waiting = all_aside(Reading.parse(given), old_sheet)
    layouts = [choice for choice in waiting if "sheet" in choice]
    choices = [choice for choice in waiting if "sheet" not in choice]

    if not fixed:
        cut = _same_sheet([c["sheet"] for c in layouts if len(c) == 1], old_sheet, read)
    sheet = cut.get("sheet", "")
    with suppress(NedagError):
        sheet = read(Reading.parse(cut)).sheet or ""
    # Row numbers belong to their sheet, and come back with it. Those of the old one are tried.
    if fixed and sheet != old_sheet:
        cut = _added(cut, [choice for choice in layouts if choice["sheet"] == sheet], read)[0]
    tried = [choice for choice in layouts if choice["sheet"] in (sheet, old_sheet)]
    loose = {key: value for choice in reversed(tried) for key, value in choice.items()}
    loose = {key: value for key, value in loose.items() if key not in ("sheet", *fixed, *cut)}
    cut = _best_layout(cut, loose, read, before, choices)
    in_force = [{"sheet": s, key: value} for s in (sheet, old_sheet) for key, value in cut.items()]
    aside = [choice for choice in layouts if choice not in in_force]

    # A long table's filters and mends come before its pivot, which may not work without them.
    long = set(read(Reading.parse(cut)).column_names)
    first = [c for c in choices if c.keys() <= set(BEFORE_PIVOT) and _named(c) <= long]
    first += [choice for choice in choices if "pivot" in choice and "pivot" not in fixed]
    cut, left = _added(cut, first, read)
    cut |= pivot
    rest = [choice for choice in choices if choice not in first]
    names = {*read(Reading.parse(cut)).column_names}
    names |= {name for choice in choices for name in _new_columns(choice)}
    known = [choice for choice in rest if _named(choice) <= names and "pivot" not in choice]
    kept, failed = _added(cut, known, read)
    aside += [*left, *(choice for choice in rest if choice not in known), *failed]
    distinct = {repr(choice): choice for choice in aside}
    return Reading.parse({**kept, "set_aside": list(distinct.values())})


def all_aside(reading: Reading, sheet: str | None = None) -> list[Choice]:
    """Every choice of a reading, the latest first, as `set_aside` holds them."""
    given = reading.to_dict()
    waiting, sheet = given.pop("set_aside", []), (reading.sheet or "") if sheet is None else sheet
    layout = [{"sheet": sheet, key: given.pop(key)} for key in reading.layout() if key in given]
    return [*layout, *_choices(given), *waiting]


def _same_sheet(chosen: list[str], old_sheet: str, read: Read) -> Choice:
    """A sheet that the user chose, or else the one that was read, if the new file has it."""
    for sheet in filter(None, [*chosen, old_sheet]):
        with suppress(NedagError):
            if sheet not in chosen and read(Reading()).sheet == sheet:
                break
        try:
            read(Reading(sheet=sheet))
        except NedagError as error:
            if error.code == "unknown_sheet" or "sheets" not in error.details:
                continue
        return {"sheet": sheet}
    return {}


def _best_layout(
    cut: Choice, loose: Choice, read: Read, before: Table | None, choices: list[Choice]
) -> Choice:
    """Keep each way of cutting the file under which no fewer of the known columns are found."""
    old = {(variable.name, variable.kind) for variable in before.variables()} if before else set()
    named = {name for choice in choices for name in _named(choice)}

    def found(layout: Choice) -> int:
        try:
            table = read(Reading.parse(layout))
        except NedagError:
            return -1
        same = old & {(variable.name, variable.kind) for variable in table.variables()}
        return len(same) + len(named.intersection(table.column_names))

    last = loose.pop("last_row", None)
    if loose and found(cut | loose) >= max(found(cut), 1):
        cut, loose = cut | loose, {}
    for key, value in loose.items():
        if found(cut | {key: value}) >= max(found(cut), key in _ROWS):
            cut = cut | {key: value}
    # The old last row would cut a longer table short.
    with suppress(NedagError):
        if last and before and before.reading.last_row == last:
            whole = before.reread(before.reading.patched({"last_row": None}))
            if whole.last_row == read(Reading.parse(cut)).last_row:
                return cut | {"last_row": last}
    return cut


def _choices(given: Choice) -> Iterator[Choice]:
    needs = {key: role for role, keys in ROLES.items() for key in keys}
    for key, value in given.items():
        role = {needs[key]: given.get(needs[key])} if key in needs else {}
        if key in ("targets", "activity"):
            for condition, names in value.items():
                ones = ([n] if key == "targets" else {n: names[n]} for n in names)
                yield from ({**role, key: {condition: one}} for one in ones)
        elif isinstance(value, dict) and key not in ("follow_up", "pivot"):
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
