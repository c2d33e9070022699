"""What the side panel says about one edge, or about a pair that has none."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from nedag import look
from nedag.look.words import CHANCES, LEVELS_STRENGTH
from nedag_ui.client import Json
from nedag_ui.components import notice
from nedag_ui.results.corrections import correction_button
from nedag_ui.results.plots import curve_plot
from nedag_ui.results.widgets import (
    advanced,
    draws_of,
    edge_link,
    facts,
    hint,
    listing,
    spread,
    stability_of,
    title,
    titles_of,
)

_DIRECTIONS = {
    "data": "The data fix this way round",
    "knowledge": "Only your knowledge, or the design of the study, fixes it",
    "leaning": "Undetermined, though the data lean this way",
    "undetermined": "Undetermined: it may run the other way",
}
_ORIGINS = {
    "learned": "Discovered in the data",
    "initial": "Your guess, which the data kept",
    "required": "You required it",
}


def edge_details(edge: Json, curve: Json, result: Json) -> list[Any]:
    pair, draws = (edge["source"], edge["target"]), draws_of(result)
    titles = titles_of(result)
    misfits = [titles[n["id"]] for n in result["nodes"] if n["id"] in pair and n["warnings"]]
    strength = look.number(edge["strength"])
    if edge.get("strength_low") is not None:
        low, high = look.number(edge["strength_low"], 2), look.number(edge["strength_high"], 2)
        strength += f" ({low} to {high} in 90% of subsamples)"
    direction = _DIRECTIONS[look.standing(edge["direction"], edge.get("leaning"))]
    corrections = ["require", "reverse", "forbid", "separate"]
    if edge["origin"] == "required":
        corrections[0] = "release"
    into_levels = curve.get("scale") == "probability"
    return [
        title(titles.arrow(*pair)),
        html.P(curve["meaning"], className="small"),
        curve_plot(curve, look.COLOURS[edge["shape"]]),
        _responses(edge["responses"], titles[edge["target"]]) if edge.get("responses") else None,
        facts(
            [
                ("Strength", strength),
                ("A direct link", _chance(edge.get("link_chance"))),
                ("This way round", _chance(edge.get("direction_chance"))),
                ("Direction", direction),
                ("Origin", _ORIGINS[edge["origin"]]),
                ("Stability", stability_of(edge, draws) if draws else None),
            ]
        ),
        _misfit_warning(misfits) if misfits else None,
        None if into_levels else _slope_warning(edge),
        html.Div(
            [
                hint("Correct it and run again"),
                html.Div(
                    [correction_button(kind, *pair) for kind in corrections],
                    className="result-choices",
                ),
            ]
        ),
        hint(CHANCES) if "link_chance" in edge else None,
        hint(LEVELS_STRENGTH) if into_levels else None,
        advanced(facts(_symbols(edge))),
    ]


def absence_details(absence: Json, result: Json) -> list[Any]:
    pair = absence["source"], absence["target"]
    return [title(f"No edge {titles_of(result).arrow(*pair)}"), *absence_answer(absence, result)]


def absence_answer(absence: Json, result: Json) -> list[Any]:
    source, target, titles = absence["source"], absence["target"], titles_of(result)
    answer = [
        facts([("A direct link", _chance(pair["link_chance"]))])
        for pair in result["graph"].get("candidates", [])
        if {pair["source"], pair["target"]} == {source, target}
    ]
    answer.append(notice(absence["message"]))
    if absence["reason"] == "reversed":
        return [*answer, edge_link(target, source, titles)]
    if absence["reason"] in ("categorical", "tiers"):
        return answer
    require = correction_button("require", source, target, "Require it and run again")
    return [*answer, html.Div(require)]


def _responses(responses: list[Json], target: str) -> Component:
    def row(response: Json) -> Component:
        way = "higher" if response["shift"] > 0 else "lower"
        moved = f"{look.number(abs(response['shift']), 2)} SD {way}, z = {abs(response['z']):.1f}"
        return spread(f"{response['condition']} ({look.counted(response['rows'], 'row')})", moved)

    return html.Div([hint(f"How {target} responded to experiments"), listing(responses, row)])


def _chance(chance: float | None) -> str | None:
    return None if chance is None else look.likelihood(chance).capitalize()


def _symbols(edge: Json) -> list[tuple[str, str | None]]:
    def shown(key: str) -> str | None:
        return None if edge.get(key) is None else look.number(edge[key])

    reversal = edge.get("direction_evidence")
    return [
        ("Evidence", look.evidence(edge["evidence"])),
        ("Amplitude σ", shown("amplitude")),
        ("Length scale ℓ", shown("lengthscale")),
        ("σ/ℓ", shown("amplitude") and look.number(edge["amplitude"] / edge["lengthscale"])),
        ("σ/ℓ together with other causes", shown("joint_strength")),
        ("Strength in data units", shown("strength_raw")),
        ("RMS slope in data units", shown("slope_rms")),
        ("Lost by reversing it", None if reversal is None else look.nats(reversal)),
    ]


def _misfit_warning(names: list[str]) -> Component:
    failing = f"{' and '.join(names)} {'fails' if len(names) == 1 else 'fail'} a model check"
    return notice(f"{failing}, so this edge or its direction may be wrong.", "warning")


def _slope_warning(edge: Json) -> Component | None:
    smaller, larger = sorted([edge["strength_raw"], edge["slope_rms"]])
    if edge["shape"] == "categorical" or larger <= 2 * smaller:
        return None
    return notice(
        f"In the data's units the strength is {look.number(edge['strength_raw'])}, but the "
        f"curve's typical slope is {look.number(edge['slope_rms'])}. They differ more than "
        "twofold, so quote the slope for the size of this effect."
    )
