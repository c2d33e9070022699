"""How a name is wrapped, and how much room it takes. Sizes are in pixels."""

import textwrap
import unicodedata

FONT_SIZE = 14.0
LINE_HEIGHT = 17.0
_LINE_LENGTH = 18


def wrapped(name: str) -> list[str]:
    """Lines that hold the whole name. They may break after `_` and `.` as well as at spaces."""
    lines = [""]
    for word in _words(name):
        if lines[-1] and len((lines[-1] + word).rstrip()) > _LINE_LENGTH:
            lines.append("")
        lines[-1] += word
    return [line.strip() for line in lines]


def _words(name: str) -> list[str]:
    words = [""]
    for character in " ".join(name.split()):
        words[-1] += character
        if character in " _/-" or (character == "." and len(words[-1]) > 4):
            words.append("")
    return [
        piece
        for word in words
        for piece in textwrap.wrap(word, _LINE_LENGTH + 1, drop_whitespace=False)
    ]


def text_width(text: str, size: float = FONT_SIZE) -> float:
    """A generous estimate, since the reader's own fonts draw an SVG."""

    def ems(character: str) -> float:
        if character in "MWmw@%—" or unicodedata.east_asian_width(character) in "WF":
            return 1.0
        if character in " iIjlftr.,:;'|!()[]-/":
            return 0.36
        return 0.62 if character.islower() or character.isdigit() else 0.74

    return size * sum(map(ems, text))


def node_size(name: str) -> tuple[float, float]:
    lines = wrapped(name)
    return max(56.0, max(map(text_width, lines)) + 24), LINE_HEIGHT * len(lines) + 15


def cut_to(text: str, width: float, size: float) -> str:
    """Shorten from the middle, since long names often differ only at their end."""
    if text_width(text, size) <= width:
        return text
    keep = max(1, int(len(text) * width / text_width(text, size)) // 2)
    return f"{text[:keep]}…{text[len(text) - keep + 1 :]}"
