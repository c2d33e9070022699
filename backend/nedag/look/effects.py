"""An answer about an effect as the page and the report show it, from an `EffectAnswer` as JSON."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from nedag.look.labels import Titles, with_unit
from nedag.look.numbers import apart, counted, interval, number

Json = dict[str, Any]

AMONG = {"all": "Everyone", "exposed": "The exposed", "overlap": "Where the groups overlap"}
THROUGH = "Through what?"
# Groups whose standardised difference is below this count as alike.
BALANCED = 0.1
_CHANGED = {"data": "other data", "knowledge": "other knowledge"}


class Part(NamedTuple):
    """One row of a forest plot. `ends` are the estimate, low and high, or empty if unknown."""

    label: str
    ends: list[float]
    text: str


def heading(answer: Json) -> str:
    """The question."""
    titles = Titles(answer["titles"])
    return f"What does {titles[answer['exposure']]} do to {titles[answer['outcome']]}?"


def outdated(answer: Json) -> str | None:
    """Why the answer no longer holds, or None if it does."""
    if changed := " and ".join(_CHANGED[key] for key in answer["outdated"]):
        return f"Outdated: this answer was made from {changed} than the project has now."
    if answer["question"] is None:
        return "Outdated: release 0.2 made this answer, and took the learned graph on trust."
    return None


def comparison(answer: Json) -> str:
    """Such as "no to yes, by sex", to tell answers about one pair apart."""
    by = f", by {Titles(answer['titles'])[answer['by']]}" if answer["by"] else ""
    return " to ".join(_compared(answer)) + by


def figures(answer: Json) -> Iterator[tuple[str, str]]:
    """The numbers beside the effect itself, as terms and values."""
    exposure = Titles(answer["titles"])[answer["exposure"]]
    risk = answer["level"] is not None or answer["horizon"] is not None
    what = f"Risk by {_horizon(answer)}" if answer["horizon"] else "Risk" if risk else "Mean"
    for end, value in zip(("from", "to"), _compared(answer), strict=True):
        if mean := answer[f"at_{end}"]:
            unit = "%" if risk else answer["units"].get(answer["outcome"], "")
            yield f"{what} if {exposure} is {value}", _text(mean, 100 if risk else 1, unit)
    if answer["risk_difference"]:
        yield "Difference in risk", _text(answer["risk_difference"], 100, "points")
    for key, term in (
        ("hazard_ratio", "Hazard ratio"),
        ("risk_ratio", "Risk ratio"),
        ("odds_ratio", "Odds ratio"),
        ("fold_change", "Fold change in the geometric mean"),
    ):
        if answer[key]:
            yield term, _text(answer[key])
    if (strength := answer["instrument_strength"]) is not None:
        yield "Strength of the instrument", f"F = {number(strength)}"


def grounds(answer: Json) -> Iterator[tuple[str, str]]:
    """What the estimate rests on, as terms and values."""
    titles = Titles(answer["titles"])

    def named(names: list[str]) -> str:
        return ", ".join(titles[name] for name in names)

    if answer["estimate"] is not None:
        yield "Rows", f"{answer['rows_used']:,}"
        yield "Adjusted for", named(answer["adjusted_for"]) or "Nothing"
    for place, term in (("after", "Came after, never adjusted for"), ("unplaced", "Not placed")):
        if names := [role["name"] for role in answer["roles"] if role["place"] == place]:
            yield term, named(names)
    if answer["instruments"]:
        yield "Possible instruments", named(answer["instruments"])
    if any(sets := answer["adjustment_sets"]) and sets != [answer["adjusted_for"]]:
        yield "Smallest sets that would do", " or ".join(f"{{{named(s)}}}" for s in sets)


def forests(answer: Json) -> dict[str, list[Part]]:
    """The effect in parts, under a heading for each way of dividing it."""
    titles = Titles(answer["titles"])

    def groups(key: str) -> list[Part]:
        return [part(answer, f"{g['level']} ({counted(g['rows'], 'row')})", g) for g in answer[key]]

    found = {
        f"Each level against {_compared(answer)[0]}": groups("levels"),
        f"For each level of {titles[answer['by']]}": groups("subgroups"),
    }
    if answer["direct"] and answer["indirect"]:
        through = " and ".join(titles[name] for name in answer["question"]["through"])
        found[THROUGH] = [
            part(answer, f"Through {through}", answer["indirect"]),
            part(answer, "By other ways (direct)", answer["direct"]),
            part(answer, "Total", answer),
        ]
    return {name: parts for name, parts in found.items() if parts}


def part(answer: Json, label: str, own: Json) -> Part:
    """`own` is the answer itself, or an interval in the same units."""
    scale, unit = _scale(answer)
    ends = [scale * own[key] for key in ("estimate", "low", "high")] if _known(own) else []
    return Part(label, ends, _text(own, scale, unit))


def effect_label(answer: Json) -> str:
    """What an axis of effects shows."""
    outcome = Titles(answer["titles"])[answer["outcome"]]
    what = (
        f"mean {outcome}"
        if answer["level"] is None
        else f"the risk that {outcome} is {answer['level']}"
    )
    return with_unit(f"Change in {what}", _scale(answer)[1])


def curve(answer: Json) -> Json | None:
    """Survival curves, the dose-response curve or the two means, in the form of an edge's curve."""
    titles, units = Titles(answer["titles"]), answer["units"]
    exposure, outcome = titles[answer["exposure"]], titles[answer["outcome"]]
    timed = with_unit(outcome, units.get(answer["outcome"]))
    risk = answer["level"] is not None
    plain: dict[str, Any] = {
        "source": exposure,
        "target": outcome,
        "x_label": with_unit(exposure, units.get(answer["exposure"])),
        "y_label": f"Risk that {outcome} is {answer['level']}" if risk else f"Mean {timed}",
        "scale": "probability" if risk else "value",
        "baseline": None,
        "points_x": [],
        "points_y": [],
        "meaning": "",
    }
    if survival := answer["survival"]:
        lines = [
            own | {"level": f"{exposure}: {_value(own['value'])}"} for own in survival["curves"]
        ]
        what = "Share with the event" if survival["competing"] else "Share without the event"
        axes = {"x": survival["times"], "x_label": timed, "y_label": what, "scale": "probability"}
        return plain | lines[0] | axes | {"outcomes": lines}
    if dose := answer["dose_response"]:
        levels = [value for value in dose["values"] if isinstance(value, str)]
        return plain | dose | {"x": list(range(len(levels))) or dose["values"], "levels": levels}
    means = [answer["at_from"], answer["at_to"]]
    if not all(map(_known, means)):
        return None
    keys = {"mean": "estimate", "low": "low", "high": "high"}
    band = {name: [mean[key] for mean in means] for name, key in keys.items()}
    return plain | band | {"x": [0, 1], "levels": list(_compared(answer))}


def _known(own: Json | None) -> bool:
    return own is not None and None not in (own["estimate"], own["low"], own["high"])


def _scale(answer: Json) -> tuple[float, str]:
    risk = answer["level"] is not None
    return (100, "points") if risk else (1, answer["units"].get(answer["outcome"], ""))


def _value(value: float | str) -> str:
    return value if isinstance(value, str) else apart(value, value)[0]


def _compared(answer: Json) -> tuple[str, str]:
    start, end = answer["from"], answer["to"]
    return (_value(start), _value(end)) if str in map(type, (start, end)) else apart(start, end)


def _horizon(answer: Json) -> str:
    unit = answer["units"].get(answer["outcome"])
    return f"{_value(answer['horizon'])} {unit}" if unit else f"time {_value(answer['horizon'])}"


def _text(own: Json, scale: float = 1, unit: str = "") -> str:
    if not _known(own):
        return "No estimate"
    estimate, low, high = (scale * own[key] for key in ("estimate", "low", "high"))
    return interval(estimate, low, high, unit, lead="")
