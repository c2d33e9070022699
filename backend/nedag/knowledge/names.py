"""Find the real name that a mistyped one was meant to be."""

import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from nedag.notices import listed

# Comparing names is slow, and past this many the file belongs to another table anyway.
_MOST_LOOKED_UP = 200
_LONGEST_COMPARED = 80


def _bare(name: str) -> str:
    """`IL-6`, `il_6` and `IL.6` all give `il6`."""
    folded = unicodedata.normalize("NFKD", name[:_LONGEST_COMPARED]).casefold()
    return "".join(filter(str.isalnum, folded)) or folded


def suggest(unknown: Iterable[str], names: Sequence[str]) -> dict[str, list[str]]:
    """Up to three real names for each unknown one, nearest first."""
    spelled: dict[str, list[str]] = {}
    for name in names:
        spelled.setdefault(_bare(name), []).append(name)

    def nearest(name: str) -> list[str]:
        key = _bare(name)
        if key in spelled:
            return spelled[key][:3]
        close = get_close_matches(key, spelled, 3, 0.6) or get_close_matches(key, spelled, 1, 0.3)
        return [real for match in close for real in spelled[match]][:3]

    return {
        name: nearest(name) if index < _MOST_LOOKED_UP else [] for index, name in enumerate(unknown)
    }


def quoted(names: Sequence[str]) -> str:
    return listed([f'"{name}"' for name in names])


def did_you_mean(suggestions: Sequence[str]) -> str:
    """A question to append to a sentence, or nothing."""
    if not suggestions:
        return ""
    return " Did you mean " + " or ".join(f'"{name}"' for name in suggestions) + "?"
