"""The answer to a question about an effect, as the page and the report list it."""

from collections.abc import Iterator
from typing import Any

from nedag.look.numbers import counted, interval

Json = dict[str, Any]


def facts(answer: Json) -> Iterator[tuple[str, str]]:
    """Terms and their values, from an `EffectAnswer` as JSON."""
    risk, diagram = answer.get("level") is not None, answer["diagram"]
    scale = 100 if risk else 1
    for end in ("from", "to"):
        if mean := answer.get(f"at_{end}"):
            value = answer[end] if isinstance(answer[end], str) else f"{answer[end]:,.6g}"
            yield f"{'Risk' if risk else 'Mean'} at {value}", _shown(mean, scale, "%" * risk)
    for key in ("risk_ratio", "odds_ratio", "fold_change"):
        if answer.get(key):
            yield key.replace("_", " ").capitalize(), _shown(answer[key])
    for group in answer["subgroups"]:
        size = _shown(group, scale, "points" * risk)
        yield f"{answer['by']} {group['level']}", f"{size}, {counted(group['rows'], 'row')}"
    if answer.get("rows_used"):
        yield "Adjusted for", ", ".join(answer["adjusted_for"]) or "Nothing"
    sets = [
        "{" + ", ".join(names) + "}" if names else "None needed"
        for names in answer["adjustment_sets"]
    ]
    yield "Minimal sets", " or ".join(sets) or "None exists"
    for key, term in (("mediators", "Mediators"), ("colliders", "Colliders, later effects")):
        if diagram[key]:
            yield term, f"{', '.join(diagram[key])} (never adjust for these)"
    for key, term in (("causal_paths", "Causal paths"), ("backdoor_paths", "Back-door paths")):
        if paths := [path["text"] for path in diagram[key]]:
            yield term, "; ".join(paths[:3]) + "; …" * (len(paths) > 3)


def dose_curve(answer: Json) -> Json:
    """The dose-response curve, in the form of an edge's curve."""
    dose, risk = answer["dose_response"], answer.get("level") is not None
    levels = [value for value in dose["values"] if isinstance(value, str)]
    outcome = answer["outcome"]
    return {key: dose[key] for key in ("mean", "low", "high")} | {
        "source": answer["exposure"],
        "target": outcome,
        "x_label": answer["exposure"],
        "y_label": f"Risk that {outcome} is {answer['level']}" if risk else f"Mean {outcome}",
        "x": list(range(len(levels))) or dose["values"],
        "levels": levels,
        "scale": "probability" if risk else "value",
        "baseline": None,
        "points_x": [],
        "points_y": [],
        "meaning": "",
    }


def _shown(own: Json, scale: float = 1, unit: str = "") -> str:
    if own.get("estimate") is None:
        return "No estimate"
    estimate, low, high = (scale * own[key] for key in ("estimate", "low", "high"))
    return interval(estimate, low, high, unit, lead="")
