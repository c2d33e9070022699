"""Notices and refusals about a table, with their one-click remedies."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from nedag.errors import NedagError
from nedag.notices import Fix, Notice, listed

# Each remedy's label, and its merge patch for the reading.
Fixes = Mapping[str, dict[str, Any]]

_MOST_ROWS_NAMED = 100
_MOST_ON_A_CARD = 3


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


def question(
    code: str, message: str, columns: Iterable[str] = (), fixes: Fixes | None = None, rows: Any = ()
) -> Notice:
    """A notice that stops a run, until one of its answers is in the reading."""
    return warning(code, message, columns, fixes, rows).model_copy(update={"asks": True})


def unanswered(questions: Sequence[Notice]) -> NedagError:
    """The refusal that a script gets, with the keys that would answer."""
    lines = []
    for asked in questions:
        answers = [f"{json.dumps(f.reading, ensure_ascii=False)} ({f.label})" for f in asked.fixes]
        lines += [asked.message, *[f"Add to the reading: {' or '.join(answers)}."] * bool(answers)]
    details = {
        "fixes": [fix.model_dump() for fix in questions[0].fixes],
        "question": questions[0].message,
    }
    return NedagError(questions[0].code, " ".join(lines), details)


def on_cards(notices: Iterable[Notice]) -> list[Notice]:
    """Like findings share one card. Questions come first, and then warnings."""
    alike = defaultdict(list)
    for notice in notices:
        alike[notice.code, notice.level].append(notice)
    cards = [group[0] if len(group) == 1 else _card(group) for group in alike.values()]
    return sorted(cards, key=lambda card: (not card.asks, card.level != "warning"))


def _card(group: list[Notice]) -> Notice:
    """It words the first few, and has their remedies. A remedy that all share mends all."""
    first, rest = group[:_MOST_ON_A_CARD], group[_MOST_ON_A_CARD:]
    sentences = [notice.message for notice in first]
    if others := list(dict.fromkeys(notice.columns[0] for notice in rest if notice.columns)):
        sentences.append(f"The like holds for {listed(others)}.")
    fixes: dict[str, Any] = {fix.label: {} for notice in first for fix in notice.fixes}
    for fix in (fix for notice in group for fix in notice.fixes if fix.label in fixes):
        for key, change in fix.reading.items():
            before = fixes[fix.label].get(key, {})
            fixes[fix.label][key] = before | change if isinstance(change, dict) else change
    return info(
        group[0].code,
        " ".join(sentences),
        dict.fromkeys(name for notice in group for name in notice.columns),
        fixes,
        sorted({row for notice in group for row in notice.rows}),
        warns=group[0].level == "warning",
        public=all(notice.public is True for notice in group),
    )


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
