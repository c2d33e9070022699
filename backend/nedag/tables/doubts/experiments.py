"""Conditions that are named after columns, such as KO_TP53, siMYC or sgSTAT3_2."""

import re
from typing import NamedTuple

import numpy as np

from nedag.look import counted
from nedag.notices import listed
from nedag.tables.doubts.doubt import Doubt, assume, can_spare, unclaimed
from nedag.tables.remarks import info
from nedag.tables.variables import Study, naming

_MOST_LABELS, _MOST_WORDS, _TRIED = 5000, 12, 200
_BREAK = re.compile(r"[^\w/-]+|_|-(?!/|$)|(?<!/)(?=-/-)|/(?!-)")
_WORD = re.compile(
    r"s[ihg]|-/-|[Δ∆]|(?i:ko|kd|oe|knock(?:ed)?(?:out|down)?|crispr[ai]?|(?:s[ihg]|g)rna|rnai|del|"
    r"delta|null|overexpress\w*)"
)
_REPLICATE = re.compile(r"(?i)(?:r|rep|replicate|g|guide|clone|c)?\d*")
# Only a change of case tells siMYC from SIRT1.
_JOINED = re.compile(r"^(?:s[ihg](?=[A-Z]|p\d)|[Δ∆])|(?:KO|KD|OE|[Δ∆])$")
_CONTROL = re.compile(
    r"(?i)controls?|ctr?l|wt|wild|wildtype|parental|none|n[tc]c?|non|nontargeting|neg|negative|"
    r"scr|scrambled?|mock|untreated|unperturbed|reference|vehicle|dmso|empty|e?gfp|luc|aavs1"
)


class _Name(NamedTuple):
    """`plain` says that it holds nothing but targets, what was done to them, and a replicate."""

    targets: list[str]
    says_how: bool = False
    plain: bool = False


def experiments(study: Study) -> Doubt | None:
    """A name that says knockout is taken at its word. Others, such as low_G1, are only offered:
    they may be groups that were observed, and would then give wrong directions."""
    reading = study.reading
    if reading.all_targets():
        return None
    fields = [f for f in study.fields if f.name == reading.condition] or unclaimed(study)
    names = {_key(_words(field.name)): field.name for field in study.used if not field.levels}
    for field in fields:
        codes, words = field.column.codes, field.column.words
        if codes is None or len(words) > _MOST_LABELS or not can_spare(study, field):
            continue
        held = [words[code] for code in np.unique(codes[codes >= 0])]
        if not any(_read(label, names).targets for label in held[:: 1 + len(held) // _TRIED]):
            continue
        read = {label: _read(label, names) for label in held}
        targets = {label: name.targets for label, name in read.items() if name.targets}
        controls = [label for label in held if _is_control(label)]
        others = [label for label in held if label not in targets and label not in controls]
        said = sum(name.says_how for name in read.values()) > (len(held) - len(controls)) / 2
        sure = said and all(read[label].says_how and read[label].plain for label in targets)
        expected = controls or field.role or naming.names_a_condition(field.name)
        if not (said or (expected and len(targets) >= max(2, len(others)))):
            continue
        patch = {"condition": field.name, "targets": {label: [] for label in controls} | targets}
        shown = listed([f"{label} sets {listed(found)}" for label, found in targets.items()], 3)
        message = (
            f'"{field.name}" names {counted(len(targets), "experiment")} after columns: {shown}. '
            + (
                f"Taken as the control: {listed(controls)}."
                if controls
                else "No control was found."
            )
            + (f" No column is named by {listed(others, 3)}." if others else "")
        )
        public = f"{field.name} names {counted(len(targets), 'experiment')} after columns."
        if sure:
            other = "They are no experiments"
            return assume(
                "likely_targets",
                message,
                [field.name],
                patch,
                other,
                step="experiments",
                public=public,
            )
        fixes = {"Use these targets": patch}
        return Doubt(info("likely_targets", f"Perhaps {message}", [field.name], fixes))
    return None


def _read(label: str, names: dict[str, str]) -> _Name:
    """Of the columns that could be meant, the longest name wins. WT_TP53 has no target."""
    if _is_control(label):
        return _Name([])
    words, found, rest, said = _words(label)[:_MOST_WORDS], [], [], False
    while words:
        bare = [_JOINED.sub("", word) for word in words]
        runs = ((own, count) for count in range(len(words), 0, -1) for own in (words, bare))
        own, count = next(((o, n) for o, n in runs if _key(o[:n]) in names), (bare, 0))
        if count:
            found.append(names[_key(own[:count])])
        else:
            rest.append(words[0])
        said |= own[: count or 1] != words[: count or 1]
        words = words[count or 1 :]
    plain = all(_WORD.fullmatch(word) or _REPLICATE.fullmatch(word) for word in rest)
    return _Name(list(dict.fromkeys(found)), said or any(map(_WORD.fullmatch, rest)), plain)


def _is_control(label: str) -> bool:
    return any(_CONTROL.fullmatch(_JOINED.sub("", word)) for word in _words(label))


def _words(text: str) -> list[str]:
    return [word for word in _BREAK.split(text) if word]


def _key(words: list[str]) -> str:
    return " ".join(words).casefold()
