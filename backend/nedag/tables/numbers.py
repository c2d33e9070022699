"""The ways in which people and programs spell a number."""

import math
import re
import unicodedata
from typing import Literal, NamedTuple

DecimalMark = Literal[".", ","]

_UNIT_WORD = (
    r"(?:[kdcmμunpf]?(?:g|l|m|mol|s)|[kdmμunp]L|[mμunp]M|[kmμ][VAW]|[kMG]?(?:Hz|Pa|Da|bp)|k?cal"
    r"|kJ|I?U|mmHg|bpm|rpm|pp[mb]|lbs?|oz|ft|h|hrs?|hours?|mins?|secs?|d|days?|wks?|weeks?"
    r"|months?|y|yrs?|years?|cells|USD|EUR|GBP|CHF)[23]?"
)
_UNIT = rf" ?(?:[%‰$€£¥]|° ?[CF]?|{_UNIT_WORD}(?:/{_UNIT_WORD})*)| [MLKVAW]"
_NUMBER = re.compile(
    r"(?P<sign>[-+]?) ?(?P<currency>[$€£¥] ?)?(?P<late_sign>-?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?)"
    r"(?:(?:[eE]|[dD](?=[-+])| ?[x×*·] ?10\^)(?P<exponent>[-+]?[0-9]{1,4}))?"
    rf"(?P<unit>{_UNIT})?(?P<minus>-?)"
)
_STYLES = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[ '][0-9]{{3}})+|[1-9][0-9]{{0,2}}{groups})"
        rf"(?:[{mark}][0-9]*)?"
    )
    for mark, groups in ((".", r"(?:,[0-9]{2,3})*,[0-9]{3}"), (",", r"(?:\.[0-9]{3})+"))
}
_TYPOGRAPHY = str.maketrans("−–‒‐’", "----'")
_RAISED = re.compile("(?<=10)(?=[⁻⁺⁰¹²³⁴-⁹])")


class Spelled(NamedTuple):
    """A number's value under each decimal mark that it allows: "1,234" allows both."""

    values: dict[str, float]
    unit: str

    @property
    def ambiguous(self) -> bool:
        """Whether the decimal mark decides the value."""
        return len(set(self.values.values())) > 1

    def value(self, mark: DecimalMark, forced: bool) -> float:
        """The value under `mark`. If it allows only the other mark, `forced` makes it NaN."""
        return self.values.get(mark, math.nan if forced else next(iter(self.values.values())))


def spelled_number(word: str) -> Spelled | None:
    """The number that a word spells, if it is one."""
    if len(word) > 64 or word[:1].isalpha() or ":" in word:
        return None
    if not word.isascii():
        word = unicodedata.normalize("NFKC", _RAISED.sub("^", word)).translate(_TYPOGRAPHY)
    word = word.strip("'")
    bracketed = word.startswith("(") and word.endswith(")")
    match = _NUMBER.fullmatch(word[1:-1] if bracketed else word)
    if not match:
        return None
    signs = match["sign"] + match["late_sign"] + match["minus"] + "-" * bracketed
    if len(signs) > 1:
        return None
    values = {}
    for mark, style in _STYLES.items():
        if style.fullmatch(match["digits"]):
            digits = re.sub(f"[^0-9{mark}]", "", match["digits"]).replace(",", ".")
            value = float(f"{signs}{digits}e{match['exponent'] or 0}")
            if math.isfinite(value):
                values[mark] = value
    if match["exponent"] and len(set(values.values())) > 1:
        del values["," if "." in match["digits"] else "."]
    unit = (match["currency"] or "").strip() + (match["unit"] or "").strip()
    return Spelled(values, unit) if values else None


def number_text(value: float) -> str:
    """A number as notices and readings write it."""
    return f"{value + 0.0:.15g}"


def is_unit(word: str) -> bool:
    """Whether a word is a unit, and too long to be a variable's name such as "y"."""
    word = unicodedata.normalize("NFKC", word)
    return word not in set("dlmsyAKLMUVW") and bool(re.fullmatch(_UNIT, f" {word}"))
