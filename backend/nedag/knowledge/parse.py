"""Take knowledge from a caller."""

from typing import Any

from pydantic import ValidationError

from nedag.errors import invalid
from nedag.knowledge.model import Knowledge


def parse_knowledge(knowledge: Knowledge | dict[str, Any] | None) -> Knowledge:
    """Check the form of `knowledge`, and state once whatever it repeats."""
    try:
        parsed = Knowledge.model_validate({} if knowledge is None else knowledge)
    except ValidationError as error:
        raise invalid("knowledge", error) from None
    once: dict[str, list[Any]] = {
        key: list(dict.fromkeys(getattr(parsed, key)))
        for key in (
            "required",
            "forbidden",
            "initial",
            "no_edges_within_tiers",
            "no_edges_into_tiers",
            "confidence",
            "signs",
        )
    }
    for key in ("hidden", "undirected"):
        once[key] = list({frozenset(pair): pair for pair in getattr(parsed, key)}.values())
    once["tiers"] = [list(dict.fromkeys(tier)) for tier in parsed.tiers]
    return parsed.model_copy(update=once)
