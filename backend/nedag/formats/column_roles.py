"""What each value in one column beside a list of edges means: yes or no, a kind, sign or score."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from nedag.formats.draft import Draft, shortened, unreadable
from nedag.formats.relations import kind_of, relation_of
from nedag.formats.rows import NUMBER
from nedag.knowledge.model import USUAL_CONFIDENCE
from nedag.knowledge.names import quoted
from nedag.notices import listed

Column = Sequence[str]
Said = tuple[str, Any]

_DENIED: Said = ("denied", True)
_YES = r"y(es)?|t(rue)?|[x✓✔]|ja|oui|present|confirmed|accepted|supported|included?|keep"
_NO = (
    r"no?|f(alse)?|[✗✘]|nein|non|none|absent|rejected|refuted|unsupported|excluded?"
    r"|drop|removed?|(no|not)[ _-].{1,20}"
)
# By the heading, without case and punctuation.
_ROLES = {
    "idle": r"origin|selected|circular|consensus\w*|lag|id|key|suid|(shared)?name|[xy](end)?",
    "directed": r"(is)?directed|directional",
    "undirected": r"(is)?(undirected|bidirect\w*|symmetric)",
    "raises": r"(is)?(stimulat|activat)\w*",
    "lowers": r"(is)?(inhibit|repress)\w*",
    "absent": r"(is)?((no|not|non)(edge|link|arc|effect|present|caus\w*)|absent|den(y|ied)"
    r"|negated|excluded?|reject(ed)?|removed?|deleted?|drop(ped)?|ruledout|refuted)",
    "present": r"(is|has)?(edge)?(present|presence|exists?|edge|arc|link|included?|keep|use|status"
    r"|caus(es|al)|significant|supported|confirmed|allowed|true|truth|value|weight|strength)",
    "confidence": r"confidence|prob(ability)?|belief|certainty|(combined|stringdb|signor|mi)?score",
    "sign": r"sign|mor|polarity|effect|beta|coef(ficient)?|estimate",
}
_SURE = {
    **{"very low": 0.2, "low": 0.35, "medium": 0.65, "moderate": 0.65},
    **{"high": 0.95, "very high": 0.99, "certain": 0.99},
}
_YES_AND_NO: dict[str, tuple[Said | None, Said | None]] = {
    "directed": (("directed", True), ("directed", False)),
    "undirected": (("directed", False), None),
    "raises": (("sign", 1), None),
    "lowers": (("sign", -1), None),
    "absent": (_DENIED, None),
}


def role_of(word: str) -> str:
    """What a heading says that its column holds, or nothing."""
    return next((role for role, words in _ROLES.items() if re.fullmatch(words, word)), "")


def answer(cell: str) -> bool | None:
    """Whether a cell says yes or no, or None."""
    if (value := number(cell)) is not None:
        return bool(value) if value in (0, 1) else None
    if re.fullmatch(_YES, cell, re.IGNORECASE):
        return True
    return False if re.fullmatch(_NO, cell, re.IGNORECASE) else None


def number(cell: str) -> float | None:
    """A cell's number, or None."""
    text = cell.removesuffix("%").strip().replace("−", "-")
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


def meanings(
    word: str, cells: Column, lines: Sequence[int | None], described: bool
) -> Mapping[str, Said | None]:
    """What each value says. Empty if the column, headed `word`, is not understood.

    Yes and no under an unknown heading say which rows hold, unless other columns have
    `described` the edges already.
    """
    role, said = role_of(word), set(cells) - {""}
    if word and not role and len(said) > 20:
        return {}
    numbers = {cell: value for cell in said if (value := number(cell)) is not None}
    if any(map(kind_of, said - numbers.keys())):
        return {cell: _kind(cell, line) for cell, line in zip(cells, lines, strict=True) if cell}
    if role == "confidence" and (numbers or any(map(_in_words, said))):
        worded = {cell: ("confidence", p) for cell in said if (p := _in_words(cell))}
        return {**worded, **(_confidences(word, numbers) if numbers else {})}
    if said <= {"+", "-", "−", "?"} and ("+" in said or role == "sign"):
        return {cell: ("sign", 1 if cell == "+" else -1) for cell in said - {"?"}}
    if _signed(word, role, set(numbers.values())):
        zero = None if word in ("sign", "mor") else _DENIED
        return {cell: ("sign", 1 if v > 0 else -1) if v else zero for cell, v in numbers.items()}

    answers = {cell: yes for cell in said if (yes := answer(cell)) is not None}
    if said <= set("xX✓✔"):
        answers[""] = False
    both = _YES_AND_NO.get(role, (None, _DENIED))
    if kind := kind_of(word.removeprefix("is")):
        both = ("kind", kind), ("silent", True) if kind == "forbidden" else None
    elif not role:
        other = numbers.keys() - answers.keys() or 2 * len(answers) < len(said)
        if described or (word and (other or len(set(answers.values())) < 2)):
            return {}
    return {cell: both[not yes] for cell, yes in answers.items()}


def _kind(cell: str, line: int | None) -> Said | None:
    if kind := kind_of(cell):
        return "kind", kind
    if answer(cell) is None and relation_of(cell) is None:
        problem = f'"{shortened(cell)}" is no kind of edge. Use required, forbidden or initial.'
        raise unreadable(problem, line)
    return None if answer(cell) else _DENIED


def _in_words(cell: str) -> float | None:
    return _SURE.get(re.sub(r"[\s_-]+", " ", cell.lower()))


def tell_confidences(
    heading: str, cells: Column, meaning: Mapping[str, Said | None], draft: Draft
) -> None:
    """Say what number each word of confidence became, and which values became none."""
    said = [cell for cell in dict.fromkeys(cells) if cell.lower() not in ("", "na")]
    if worded := [f'"{cell}" as {p:.0%}' for cell in said if (p := _in_words(cell))]:
        draft.note("confidence_words", f"A confidence in words was read: {listed(worded)}.")
    if unread := [shortened(cell) for cell in said if cell not in meaning]:
        message = (
            f'{quoted(unread)} under "{shortened(heading)}" could not be read as a probability, '
            f"so those guesses have the usual {USUAL_CONFIDENCE:.0%}. Write numbers from 0 to 1."
        )
        draft.note("confidence_not_read", message, "warning")


def _confidences(word: str, numbers: Mapping[str, float]) -> Mapping[str, Said]:
    """STRING counts in thousandths from 150, and people in percent. Other scales are not read."""
    least, most = min(numbers.values()), max(numbers.values())
    if "score" in word:
        whole = 1000 if 150 <= most <= 1000 else 1
    else:
        whole = 100 if most > 10 or any("%" in cell for cell in numbers) else 1
    if least < 0 or most > whole:
        return {}
    return {cell: ("confidence", v / whole) if v else _DENIED for cell, v in numbers.items()}


def _signed(word: str, role: str, values: set[float]) -> bool:
    """A weight is a sign only where some are negative, and 0 and 1 alone are no and yes."""
    if word in ("sign", "mor"):
        return bool(values)
    if role == "sign":
        return not values <= {0, 1}
    return word in ("", "weight", "value", "interaction") and min(values, default=0) < 0
