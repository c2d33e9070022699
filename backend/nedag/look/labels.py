"""How a name is wrapped, and how much room it takes. Sizes are in pixels."""

import re
import unicodedata

FONT_SIZE = 14.0
LINE_HEIGHT = 16.0
LINE_LENGTH = 17
_WORD = re.compile(r"[^ _.-]{1,19}[ _.-]?|.")


class Titles(dict[str, str]):
    """What a reader is shown for each variable: its label, or else its name."""

    def __missing__(self, name: str) -> str:
        return name

    def arrow(self, source: str, target: str) -> str:
        """An edge's name."""
        return f"{self[source]} → {self[target]}"


def with_unit(title: str, unit: str | None) -> str:
    """Such as "Weight (kg)", unless the title has its unit already."""
    named = unit and re.search(rf"(?<![^\W_]){re.escape(unit)}(?![^\W_])", title)
    return f"{title} ({unit})" if unit and not named else title


def wrapped(name: str) -> list[str]:
    """Lines that hold the whole name. They may break at spaces and after `_`, `.` and `-`."""
    lines = [""]
    for word in _WORD.findall(" ".join(name.split())):
        if lines[-1].strip() and len((lines[-1] + word).rstrip()) > LINE_LENGTH:
            lines.append("")
        lines[-1] += word
    return [line.strip() for line in lines]


def text_width(text: str, size: float = FONT_SIZE) -> float:
    """A generous estimate, since the reader's own fonts draw the text."""

    def ems(character: str) -> float:
        if character in "MWmw@%—…" or unicodedata.east_asian_width(character) in "WF":
            return 1.0
        if character in " iIjlftr.,:;'|!()[]-/":
            return 0.35
        return 0.6 if character.islower() or character.isdigit() else 0.72

    return size * sum(map(ems, text))


def box_size(lines: list[str]) -> tuple[float, float]:
    """The width and height of a node that holds these lines."""
    return max(64, round(max(map(text_width, lines))) + 22), LINE_HEIGHT * len(lines) + 18


def cut_to(text: str, longest: int) -> str:
    """Shorten from the middle, since long names often differ only at their end."""
    half = max(longest // 2, 2)
    return text if len(text) <= longest else f"{text[:half]}…{text[1 - half :]}"
