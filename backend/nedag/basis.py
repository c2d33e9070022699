"""What an answer was made from, to tell later whether it still holds."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from nedag.effect_answer import Basis, EffectAnswer
from nedag.knowledge import Knowledge

# These change no number.
_WORDING = {"format_version", "labels", "units", "tier_names", "signs"}


def basis_of(checksum: str, reading: Mapping[str, Any], knowledge: Knowledge) -> Basis:
    """The same whatever the order of the knowledge's statements, and whatever things are called."""
    dumped = knowledge.model_dump(mode="json", exclude_defaults=True, exclude=_WORDING)
    tiers, closed = dumped.pop("tiers", []), dumped.pop("no_edges_within_tiers", [])
    if dumped.pop("no_edges_into_tiers", None):
        dumped["uncaused"] = knowledge.uncaused()
    for key in dumped.keys() & {"hidden", "undirected"}:
        dumped[key] = map(sorted, dumped[key])
    statements = {key: sorted(listed, key=json.dumps) for key, listed in dumped.items()}
    order = [(sorted(tier), at in closed) for at, tier in enumerate(tiers) if tier]
    choices = {key: value for key, value in reading.items() if key not in _WORDING}
    return Basis(data=_digest(checksum, choices), knowledge=_digest(statements, order))


def changes(then: Basis, now: Basis) -> list[str]:
    """Which of "data" and "knowledge" differ."""
    return [key for key, digest in now if digest != getattr(then, key)]


def marked(answer: EffectAnswer, then: Basis, now: Basis) -> EffectAnswer:
    """A copy whose `outdated` says what has changed since it was made."""
    return answer.model_copy(update={"outdated": changes(then, now)})


def _digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]
