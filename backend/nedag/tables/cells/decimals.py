"""Which decimal mark each column uses. Only a number such as 1,234 depends on the answer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from nedag.notices import Notice, listed
from nedag.tables.cells.column import Column
from nedag.tables.cells.parsing import JOIN, parse_column
from nedag.tables.numbers import DecimalMark, spelled_number
from nedag.tables.remarks import warning
from nedag.tables.shapes import clean

_ENOUGH_VOTES = 10
_MOST_CELLS = 300


@dataclass
class _Evidence:
    """`votes` come from numbers that allow one mark only, and `bare` from whole numbers."""

    votes: Counter[str] = field(default_factory=Counter)
    ambiguous: list[str] = field(default_factory=list)
    bare: bool = False
    grouped: bool = False

    @property
    def stray_comma(self) -> bool:
        """Whether a few cells such as 2,5 were typed among many such as 1.234."""
        points = sum("." in cell for cell in self.ambiguous)
        return points > 3 * self.votes[","] > 0 and not (self.bare or self.grouped)


def _evidence(text: str) -> _Evidence:
    found = _Evidence()
    marks = [place for place in (text.find("."), text.find(",")) if place >= 0]
    if not marks:
        return found
    start = text.rfind(JOIN, 0, min(marks)) + 1
    found.bare = text[:start].partition(JOIN)[0].isdecimal()
    for cell in text[start : start + 32 * _MOST_CELLS].split(JOIN)[:_MOST_CELLS]:
        number = spelled_number(clean(cell))
        if number is None:
            continue
        if number.ambiguous:
            found.ambiguous.append(cell.strip())
        elif len(number.values) == 1:
            found.votes.update(number.values.keys())
            found.grouped |= cell.count(".") + cell.count(",") > 1
            if found.votes.total() >= _ENOUGH_VOTES:
                break
        else:
            found.bare = True
    if found.stray_comma:
        found.votes = Counter(".")
    return found


def _winner(votes: Counter[str]) -> DecimalMark:
    return "," if votes[","] > votes["."] else "."


def _likelier(found: list[_Evidence], separator: str) -> DecimalMark:
    """Whole numbers beside 1,200 speak for thousands, as 45 would otherwise be 45,000."""
    cells = [cell for column in found for cell in column.ambiguous]
    grouped = any(c.bare and any(cell.endswith("0") for cell in c.ambiguous) for c in found)
    if not any("," in cell for cell in cells):
        return "," if grouped and separator == ";" else "."
    if grouped or separator == ",":
        return "."
    return "," if separator == ";" or not any(c.bare and c.ambiguous for c in found) else "."


def parse_columns(
    names: list[str],
    texts: list[str],
    separator: str | None,
    chosen: DecimalMark | None,
    beside: Sequence[int] = (),
) -> tuple[list[Column], DecimalMark, list[Notice]]:
    """Parse the columns, emptying `texts`. Also gives the table's decimal mark.

    With no `separator`, they are the text cells of typed columns with `beside` numbers each.
    """
    forced = chosen is not None and separator is not None
    notices = []
    if forced or (not chosen and separator in (",", None) and not any("," in t for t in texts)):
        overall = chosen or "."
        marks = [overall] * len(texts)
    else:
        found = [_evidence(text) for text in texts]
        votes = sum((column.votes for column in found), Counter())
        overall = chosen or (_winner(votes) if votes else _likelier(found, separator or ","))
        marks = [_winner(column.votes) if column.votes else overall for column in found]
        if chosen:
            marks = [chosen if "," in text else m for text, m in zip(texts, marks, strict=True)]
        elif doubtful := _doubtful(names, found, votes):
            notices.append(_doubt(doubtful, overall))
    texts.reverse()
    columns = [
        parse_column(name, texts.pop(), mark, forced, count)
        for name, mark, count in zip(names, marks, beside or [0] * len(names), strict=True)
    ]
    return columns, overall, notices


def _doubtful(names: list[str], found: list[_Evidence], votes: Counter[str]) -> dict[str, str]:
    """An example from each column that has no evidence of its own, unless the others settle it.

    1.234 is read as 1234 only with a word of warning.
    """
    examples = {}
    for name, column in zip(names, found, strict=True):
        points = [cell for cell in column.ambiguous if "." in cell]
        if column.ambiguous and not column.votes and (len(votes) != 1 or (points and votes[","])):
            examples[name] = (points or column.ambiguous)[0]
    return examples


def _doubt(examples: dict[str, str], mark: DecimalMark) -> Notice:
    example = next(iter(examples.values()))
    number = spelled_number(clean(example))
    values = number.values if number else {}
    other = "," if mark == "." else "."
    return warning(
        "ambiguous_decimal",
        f'In {listed(list(examples))}, "{example}" could be {values[mark]:g} or '
        f"{values[other]:g}, depending on the decimal mark. It was read as {values[mark]:g}. "
        "Check this, and set the decimal mark.",
        examples,
        {f"It is {values[choice]:g}": {"decimal": choice} for choice in (mark, other)},
    )
