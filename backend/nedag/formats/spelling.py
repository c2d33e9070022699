"""How a name is written in a format that cannot hold it, and how it is recognised again."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping

from nedag.notices import Notice

Rule = Callable[[str], str]

_TETRAD_WORDS = (
    "addtemporal",
    "tierstructure",
    "forbiddirect",
    "requiredirect",
    "forbiddengroup",
    "requiredgroup",
)


def respell(names: Iterable[str], rule: Rule) -> dict[str, str]:
    """A distinct spelling for each name, whatever their order. A name that fits stays as it is."""
    spelled = {name: rule(name) for name in names}
    taken = {name for name, new in spelled.items() if name == new}
    for name in sorted(spelled.keys() - taken):
        stem, number = spelled[name], 1
        while spelled[name] in taken:
            number += 1
            spelled[name] = f"{stem}_{number}"
        taken.add(spelled[name])
    return spelled


def renaming_notices(spelled: Mapping[str, str], tool: str) -> list[Notice]:
    changed = {name: new for name, new in spelled.items() if name != new}
    if not changed:
        return []
    pairs = "; ".join(f'"{name}" as "{new}"' for name, new in changed.items())
    message = f"{tool} cannot hold every name, so the file has {pairs}."
    return [Notice(code="renamed", message=message, level="warning", columns=list(changed))]


def for_xml(name: str) -> str:
    return re.sub(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "_", name)


def for_dot(name: str) -> str:
    """Inside quotes only `\\"` is an escape, so a backslash must not precede a quote."""
    return re.sub(r'[\x00-\x1f\x7f]|\\(?=["\\]|\Z)', "_", name)


def for_dagitty(name: str) -> str:
    return f"{name}_" if name in ("graph", "node") else for_dot(name)


def for_tetrad(name: str) -> str:
    """ASCII letters, digits and `_ - . :`, and nothing that looks like a section's heading."""
    letters = "".join(map(_in_latin, unicodedata.normalize("NFKD", name)))
    plain = re.sub(r"[^A-Za-z0-9_.:-]", "_", letters.replace(" ", "."))
    return f"_{plain}" if not plain or plain.lower().startswith(_TETRAD_WORDS) else plain


def _in_latin(character: str) -> str:
    words = unicodedata.name(character, "").split()
    if words[:1] == ["GREEK"] and "LETTER" in words:
        return words[-1].lower() if character.islower() else words[-1].capitalize()
    return "" if unicodedata.combining(character) else character


def for_spreadsheet(text: str) -> str:
    """An apostrophe in front keeps a spreadsheet from taking the text for a formula.

    In much of Europe a spreadsheet starts a cell after each semicolon, whatever the quotes say.
    """
    return re.sub(r"""\A(?=[\t\r\n])|(?:\A|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@＝＋－＠])""", "'", text)


def tidied(name: str) -> str:
    """Without differences that nobody can see: kinds of space, and how accents are stored."""
    visible = re.sub(r"[\u00ad\u200b\u200e\u200f\ufeff]", "", unicodedata.normalize("NFC", name))
    return " ".join(visible.split())


def other_spellings(name: str) -> set[str]:
    """What R's `make.names` and Tetrad's data loader make of a name, and its tidy form."""
    in_r = re.sub(r"[^\w.]", ".", name if re.match(r"[^\W\d_]|\.(?!\d)", name) else f"X{name}")
    return {in_r, name.replace(" ", "."), tidied(name)}
