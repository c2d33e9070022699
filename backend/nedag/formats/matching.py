"""Find the variables that a file's names stand for."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from fnmatch import filter as matching

from nedag.formats.spelling import Rule, other_spellings, respell, tidied
from nedag.knowledge.model import Pair


def letters_and_numbers(name: str) -> str:
    """What is left without case and punctuation. `CD4+` is not `CD4-`, nor `1.2` `12`."""
    folded = unicodedata.normalize("NFKC", name).casefold().strip()
    return re.sub(r"(?<=\d)([\W_]+)(?=\d)|[^\w+%#<>-]|_|-(?!$)", lambda m: "." * bool(m[1]), folded)


class Matcher:
    """The table's `variables`, under every spelling that can only mean them."""

    def __init__(self, variables: Sequence[str], aliases: Iterable[Pair] = ()) -> None:
        """An alias is (name in the file, variable). Either may stand in several."""
        self.variables = list(variables)
        self._real = _unambiguous(
            (new, name) for name in variables for new in other_spellings(name)
        )
        self._real |= {name: [name] for name in variables}
        self._alike = _unambiguous((letters_and_numbers(name), name) for name in variables)
        self.aliases: dict[str, list[str]] = {}
        for written, variable in dict.fromkeys(aliases):
            self.aliases.setdefault(written, []).append(variable)
        self._real |= self.aliases

    def expect(self, rule: Rule) -> None:
        """Recognise names as we write them in this format."""
        spelled = {new: [name] for name, new in respell(self.variables, rule).items()}
        self._real |= spelled | self.aliases

    def knows(self, written: str) -> bool:
        """Whether this very text stands for a variable."""
        return written in self._real

    def spellings(self) -> list[str]:
        """Every text that it knows."""
        return list(self._real)

    def match(self, written: str) -> list[str]:
        """The variables that a name stands for: one, none, or through aliases several."""
        return self._real.get(written) or self._real.get(tidied(written), [])

    def alike(self, written: str) -> list[str]:
        """The one variable that differs from a name only in case or punctuation, or none."""
        return self._alike.get(letters_and_numbers(written), [])

    def expand(self, pattern: str) -> list[str]:
        """The variables that a pattern with `*` stands for."""
        glob = pattern.replace("[", "[[]").replace("?", "[?]")
        found = {name for spelling in matching(self._real, glob) for name in self._real[spelling]}
        return [name for name in self.variables if name in found]


def _unambiguous(spelled: Iterable[Pair]) -> dict[str, list[str]]:
    owners: dict[str, set[str]] = {}
    for spelling, name in spelled:
        owners.setdefault(spelling, set()).add(name)
    return {spelling: list(of) for spelling, of in owners.items() if spelling and len(of) == 1}
