"""Files that say which variables each condition of an experiment set."""

import re
from typing import Any

from nedag.errors import NedagError, checked
from nedag.tables.files.delimited import lines, records
from nedag.tables.files.dialect import find_separator
from nedag.tables.files.source import to_utf8
from nedag.tables.reading import Activity, parse_json
from nedag.tables.shapes import clean, is_missing

_CONDITION = re.compile(r"(?i)conditions?|experiments?|interventions?|treatments?")
_TARGET = re.compile(r"(?i)(?:targets?|variables?)[ _]?\d*")
_EFFECT = re.compile(r"(?i)effect|activity|action|mode|type")
_ACTIVITIES: dict[Activity, str] = {
    "inhibited": "inhib|block|antagon",
    "activated": "activ|stimul|agon",
}
_BETWEEN_NAMES = re.compile(r"[;|]|,(?!\d)")  # The comma of 2,3-BPG is part of the name.
_FORM = 'Give a CSV with the columns "condition" and "target", or JSON such as {"drug": ["Mek"]}.'


@checked
def read_targets(content: bytes) -> dict[str, list[str]]:
    """Read each condition's targets. A condition with none is observational."""
    return read_experiments(content)["targets"]


def read_experiments(content: bytes) -> dict[str, Any]:
    """A targets file as a reading's `targets`, and as `activity` what an "effect" column says."""
    if re.match(rb"(?:\xef\xbb\xbf)?\s*[\[{]", content):
        return {"targets": _from_json(content), "activity": {}}
    text, _ = to_utf8(content)
    rows = [list(map(clean, cells)) for _, cells in records(text, find_separator(lines(text)))]
    rows = [row for row in rows if not row[0].startswith("# ")]
    headed = (at for at, row in enumerate(rows) if any(map(_TARGET.fullmatch, row)))
    rows = rows[next(headed, 0) :]  # below any title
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
    activity: dict[str, dict[str, Activity]] = {}
    effects = [place for place, name in enumerate(header) if _EFFECT.fullmatch(name)]
    for row in rows:
        row = row + [""] * (len(header) + 1 - len(row))
        names = [name.strip() for place in places for name in _BETWEEN_NAMES.split(row[place])]
        names = [name for name in names if not is_missing(name) and name.lower() != "none"]
        targets[row[key]] = list(dict.fromkeys([*targets.get(row[key], []), *names]))
        for how, pattern in _ACTIVITIES.items():
            if names and any(re.match(pattern, row[place], re.I) for place in effects):
                activity.setdefault(row[key], {}).update(dict.fromkeys(names, how))
    return {"targets": targets, "activity": activity}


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
