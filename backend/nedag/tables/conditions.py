"""Experiments: which variables each condition set."""

import re

import numpy as np

from nedag.errors import NedagError
from nedag.notices import Notice, listed
from nedag.tables.cells import clean, is_missing
from nedag.tables.column import Column, Mask
from nedag.tables.reading import Reading, parse_json
from nedag.tables.records import find_separator, records
from nedag.tables.source import to_utf8

_CONDITION = re.compile(r"(?i)conditions?|experiments?|interventions?|treatments?")
_TARGET = re.compile(r"(?i)(?:targets?|variables?)[ _]?\d*")
_BETWEEN_NAMES = re.compile(r"[;|]|,(?!\d)")  # The comma of 2,3-BPG is part of the name.
_FORM = 'Give a CSV with the columns "condition" and "target", or JSON such as {"drug": ["Mek"]}.'


def read_targets(content: bytes) -> dict[str, list[str]]:
    """Read each condition's targets. A condition with none is observational."""
    if re.match(rb"(?:\xef\xbb\xbf)?\s*[\[{]", content):
        return _from_json(content)
    text, _ = to_utf8(content)
    rows = [[clean(cell) for cell in cells] for _, cells in records(text, find_separator(text))]
    rows = [row for row in rows if not row[0].startswith("# ")]
    header = rows[0] if rows else []
    places = [place for place, name in enumerate(header) if _TARGET.fullmatch(name)]
    keys = [place for place, name in enumerate(header) if _CONDITION.fullmatch(name)]
    if places:
        key, rows = (keys or [int(places[0] == 0)])[0], rows[1:]
    elif len(header) == 2:
        key, places, rows = 0, [1], rows[bool(keys) :]
    if not places or not rows:
        raise NedagError("invalid_targets", f"The targets file names no targets. {_FORM}")
    targets: dict[str, list[str]] = {}
    for row in rows:
        row = row + [""] * (len(header) + 1 - len(row))
        names = [name.strip() for place in places for name in _BETWEEN_NAMES.split(row[place])]
        names = [name for name in names if not is_missing(name) and name.lower() != "none"]
        targets[row[key]] = list(dict.fromkeys([*targets.get(row[key], []), *names]))
    return targets


def _from_json(content: bytes) -> dict[str, list[str]]:
    given = parse_json(content, "targets")
    if isinstance(given, dict):
        targets = {
            key: [value] if value and isinstance(value, str) else value or []
            for key, value in given.items()
        }
        if all(
            isinstance(names, list) and all(isinstance(n, str) for n in names)
            for names in targets.values()
        ):
            return targets
    raise NedagError("invalid_targets", f"The targets file has another form. {_FORM}")


def intervened(condition: Column, names: list[str], reading: Reading) -> Mask | None:
    """(rows, variables): True where the row's condition set the variable."""
    mask = np.zeros((len(condition.numbers), len(names)), dtype=bool)
    for label, targets in reading.targets.items():
        if places := [place for place, name in enumerate(names) if name in targets]:
            mask[:, places] |= condition.equals([label])[:, None]
    return mask if mask.any() else None


def condition_notices(
    condition: Column, unfiltered: Column, names: list[str], reading: Reading
) -> list[Notice]:
    def notice(code: str, message: str, warns: bool = True) -> Notice:
        level = "warning" if warns else "info"
        return Notice(code=code, level=level, message=message, columns=[condition.name])

    notices = []
    if unknown := [f'"{key}"' for key in reading.targets if not unfiltered.equals([key]).any()]:
        held = [unfiltered.label(row) for row in unfiltered.levels()[1][:20].tolist()]
        message = f"The targets name {listed(unknown)}, but {condition.name} holds {listed(held)}."
        none = len(unknown) == len(reading.targets)
        notices.append(notice("no_condition_found" if none else "unknown_conditions", message))
    wanted = dict.fromkeys(name for targets in reading.targets.values() for name in targets)
    if unused := [name for name in wanted if name not in names]:
        notices.append(notice("unused_targets", f"Targets that are not in use: {listed(unused)}."))
    mask = intervened(condition, names, reading)
    if mask is None:
        message = (
            f"No condition of {condition.name} sets a variable, so all rows count as observed."
        )
        return [*notices, notice("no_targets", message)]
    counts = dict(zip(names, mask.sum(axis=0).tolist(), strict=True))
    shown = listed([f"{name} ({count:,} rows)" for name, count in counts.items() if count])
    message = (
        f"Experiments set {shown}. Those rows say nothing about that variable's own causes, "
        "and still count for its effects."
    )
    others = condition.take(~condition.equals(reading.targets))
    if labels := [others.label(row) for row in others.levels()[1][:20].tolist()]:
        message += f" Conditions with no entry count as observed: {listed(labels)}."
    notices.append(notice("experiments", message, warns=False))
    if always := [name for name, count in counts.items() if count == len(mask)]:
        message = f"Every row sets {listed(always)}, so no causes can be found for it."
        notices.append(notice("always_set", message))
    return notices
