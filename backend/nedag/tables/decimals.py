"""Which decimal mark each column uses. Only a number such as 1,234 depends on the answer."""

from collections import Counter
from dataclasses import dataclass, field

from nedag.notices import Fix, Notice, listed
from nedag.tables.cells import clean
from nedag.tables.column import JOIN
from nedag.tables.numbers import Mark, spelled_number

_ENOUGH_VOTES = 10
_MOST_CELLS = 300


@dataclass
class _Evidence:
    votes: Counter[str] = field(default_factory=Counter)
    ambiguous: list[str] = field(default_factory=list)
    bare: bool = False


def _evidence(text: str) -> _Evidence:
    found = _Evidence()
    marks = [place for place in (text.find("."), text.find(",")) if place >= 0]
    if not marks:
        return found
    start = text.rfind(JOIN, 0, min(marks)) + 1
    found.bare = text[: max(start - 1, 0)][:3].isdecimal()
    for cell in text[start : start + 32 * _MOST_CELLS].split(JOIN)[:_MOST_CELLS]:
        number = spelled_number(clean(cell))
        if number is None:
            continue
        if number.ambiguous:
            found.ambiguous.append(cell.strip())
        elif len(number.values) == 1:
            found.votes.update(number.values.keys())
            if found.votes.total() >= _ENOUGH_VOTES:
                break
        else:
            found.bare = True
    return found


def _winner(votes: Counter[str]) -> Mark:
    return "," if votes[","] > votes["."] else "."


def _likelier(found: list[_Evidence], separator: str) -> Mark:
    """Whole numbers beside 1,200 speak for thousands, as 45 would otherwise be 45,000."""
    cells = [cell for column in found for cell in column.ambiguous]
    grouped = any(c.bare and any(cell.endswith("0") for cell in c.ambiguous) for c in found)
    if not any("," in cell for cell in cells):
        return "," if grouped and separator == ";" else "."
    if grouped or separator == ",":
        return "."
    return "," if separator == ";" or not any(c.bare and c.ambiguous for c in found) else "."


def decimal_marks(
    names: list[str], texts: list[str], separator: str, workbook: bool
) -> tuple[list[Mark], Mark, list[Notice]]:
    """A column's own numbers decide first, then the other columns', then the separator."""
    if separator == "," and not any("," in text for text in texts):
        return ["."] * len(texts), ".", []
    found = [_evidence(text) for text in texts]
    votes = sum((column.votes for column in found), Counter())
    overall = _winner(votes) if votes else _likelier(found, separator)
    marks = [_winner(column.votes) if column.votes else overall for column in found]
    doubtful = {}
    for index, column in enumerate(found):
        if not column.ambiguous or column.votes:
            continue
        commas = [cell for cell in column.ambiguous if "," in cell]
        if workbook and not commas:
            marks[index] = "."
        elif len(votes) != 1 or (overall == "," and len(commas) < len(column.ambiguous)):
            doubtful[names[index]] = (commas or column.ambiguous)[0]
    return marks, overall, [_doubt(doubtful, overall)] if doubtful else []


def _doubt(examples: dict[str, str], mark: Mark) -> Notice:
    example = next(iter(examples.values()))
    number = spelled_number(clean(example))
    values = number.values if number else {}
    other = "," if mark == "." else "."
    return Notice(
        code="ambiguous_decimal",
        level="warning",
        message=f'In {listed(list(examples))}, "{example}" could be {values[mark]:g} or '
        f"{values[other]:g}, depending on the decimal mark. It was read as {values[mark]:g}. "
        "Check this, and set the decimal mark.",
        columns=list(examples),
        fixes=[
            Fix(label=f"It is {values[choice]:g}", reading={"decimal": choice})
            for choice in (mark, other)
        ],
    )
