"""Levels whose order can be told from their names."""

import re
from collections.abc import Sequence

_ROMAN = ["0", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]
_SCALES = [
    scale.split("/")
    for scale in (
        "none/very low/low/medium/mid/intermediate/moderate/high/very high",
        "none/absent/normal/mild/moderate/severe/very severe",
        "never/rarely/sometimes/often/always",
        "poor/fair/good/very good/excellent",
        "much worse/worse/worsened/same/unchanged/stable/better/improved/much better",
        "strongly disagree/disagree/neutral/agree/strongly agree",
        "small/medium/large",
        "-/+/++/+++/++++",
    )
]
_OFF = {"no", "n", "false", "neg", "negative", "-", "absent", "off", "none", "untreated"}
_ON = {"yes", "y", "true", "pos", "positive", "+", "present", "on"}
_BASELINE = {"control", "ctrl", "placebo", "vehicle", "wt", "wild type", "healthy"}
_STEP = re.compile(r"(stage|grade|class|level|score|)[ _-]?([ivx]+|[0-9]{1,3})([abc+]?)")


def natural_order(labels: Sequence[str]) -> list[str] | None:
    """Sort stages I to IV, or low to high. None if the names give no order."""
    lowered = {label.lower(): label for label in labels}
    if len(lowered) < len(labels):
        return None
    for scale in _SCALES:
        if set(lowered) <= set(scale):
            return [lowered[step] for step in scale if step in lowered]
    ranks = {}
    for word, label in lowered.items():
        step = _STEP.fullmatch(word)
        if not step or not (step[2].isdigit() or step[2] in _ROMAN):
            return None
        ranks[label] = (int(step[2]) if step[2].isdigit() else _ROMAN.index(step[2]), step[3])
    return sorted(ranks, key=ranks.__getitem__)


def is_reversed_pair(first: str, second: str) -> bool:
    """Whether `second` is the natural zero, as "no" is beside "yes"."""
    first, second = first.lower(), second.lower()
    if second in _OFF | _BASELINE or first in _ON:
        return first not in _OFF | _BASELINE and second not in _ON
    return (first, second) == ("high", "low")
