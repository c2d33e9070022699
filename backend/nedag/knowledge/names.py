"""Find the real name that a mistyped one was meant to be."""

import unicodedata
from collections.abc import Iterable, Sequence

from rapidfuzz import fuzz, process

from nedag.notices import listed

# Past this many unknown names, the file belongs to another table.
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

    def nearest(key: str, look_up: bool) -> list[str]:
        if key in spelled or not look_up:
            return spelled.get(key, [])[:3]
        found = process.extract(key, list(spelled), scorer=fuzz.ratio, limit=3, score_cutoff=30)
        close = [match for match in found if match[1] >= 60] or found[:1]
        return [real for match, _, _ in close for real in spelled[match]][:3]

    return {name: nearest(_bare(name), at < _MOST_LOOKED_UP) for at, name in enumerate(unknown)}


def quoted(names: Sequence[str]) -> str:
    return listed([f'"{name}"' for name in names])


def did_you_mean(suggestions: Sequence[str]) -> str:
    """A question to append to a sentence, or nothing."""
    if not suggestions:
        return ""
    return " Did you mean " + " or ".join(f'"{name}"' for name in suggestions) + "?"
