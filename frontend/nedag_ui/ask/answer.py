"""An answer: the sentence first, then what is still to decide, the plots, and its grounds."""

import json
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from dash import html
from dash.development.base_component import Component

from nedag.look import COLOURS, Titles, counted, effects
from nedag.look.roles import role_diagram
from nedag_ui.ask.plots import balance_plot, forest_plot
from nedag_ui.client import Json
from nedag_ui.components import action, attributes, notice, text_button
from nedag_ui.results.plots import curve_plot
from nedag_ui.results.widgets import facts, hint

# What an answer assumes or allows for stands beside its sentence, like a warning.
_PROMINENT = {"survey", "instrument", "mediation", "either_way"}


def answer_view(answer: Json) -> list[Any]:
    """`answer` is the API's. One that release 0.2 stored has no question and no roles."""
    plain = {key: answer[key] for key in ("exposure", "outcome", "from", "to", "by", "level")}
    question, outdated = answer["question"] or plain, effects.outdated(answer)
    notices = [own for own in answer["notices"] if own["message"] not in answer["sentence"]]
    urgent = [own for own in notices if own["level"] == "warning" or own["code"] in _PROMINENT]
    again = html.Div(_asks("Ask again", question, look="primary"))
    lead = _card(
        None,
        html.H2(effects.heading(answer)),
        notice(outdated, "warning", again) if outdated else None,
        html.P(answer["sentence"], className="ask-sentence"),
        *(notice(own["message"], own["level"]) for own in urgent),
        None if outdated else _whose(answer, question),
        None if outdated else _instruments(answer, question),
    )
    diagram = _card("What came before, and what after", _roles(answer)) if answer["roles"] else None
    places = checklist(answer["roles"], question, Titles(answer["titles"]), answer["unplaced"])
    if answer["unplaced"]:
        side = html.Div([_alternatives(answer), diagram], className="stack")
        return [lead, _beside(_card(None, places), side)]
    if answer["estimate"] is None:
        return [lead, diagram, _reconsider(answer["roles"], places)]

    label, forests = effects.effect_label(answer), effects.forests(answer)
    parts = forests.pop(effects.THROUGH, None)
    return [
        lead,
        _beside(_picture(answer), diagram),
        *(_card(name, forest_plot(parts, label)) for name, parts in forests.items()),
        _reconsider(answer["roles"], places),
        _mediators(answer, question, parts and forest_plot(parts, label)),
        _balance(answer) if answer["balance"] else None,
        _card(
            "How it was estimated",
            facts(effects.grounds(answer)),
            *(html.P(own["message"], className="small") for own in notices if own not in urgent),
            hint(answer["method"]),
        ),
    ]


def answers_view(reply: Json, question: Json, titles: Titles) -> list[Any]:
    """For a question with no outcome: a row for each later variable."""

    def row(answer: Json) -> Component:
        warned = any(own["level"] == "warning" for own in answer["notices"])
        caution = html.Span(" Open it to read a warning.", className="ask-caution")
        said = [answer["sentence"], caution if warned and answer["estimate"] is not None else None]
        cells = [html.Strong(titles[answer["outcome"]]), html.Span(said)]
        return html.Li(html.Button(cells, **_asking(answer["question"])))

    exposure, answers = titles[question["exposure"]], reply["answers"]
    advice = "Choose one for its plots. Among many intervals, about one in twenty misses by chance."
    if (later := sum(role["place"] == "after" for role in reply["roles"])) > len(answers) > 0:
        advice += f" These are {len(answers)} of {later}: choose any other as the outcome."
    body = [hint(advice), html.Ul([row(answer) for answer in answers], className="ask-every")]
    nothing = html.P(f"Nothing is yet known to come after {exposure}.", className="ask-sentence")
    return [
        _card(None, html.H2(f"What does {exposure} do?"), *(body if answers else [nothing])),
        _reconsider(reply["roles"], checklist(reply["roles"], question, titles)),
    ]


def checklist(
    roles: list[Json], question: Json, titles: Titles, decisive: Sequence[str] = ()
) -> Component | None:
    """What the knowledge leaves open, as the user placed it or else as the graph suggests.

    The `decisive` variables come first. assets/ask/page.mjs reads the choices.
    """
    chosen = {role["name"]: role["suggested"] for role in roles if role["place"] == "unplaced"}
    guessed, exposure = any(chosen.values()), titles[question["exposure"]]
    slight = set(chosen) - set(decisive) if decisive else set()
    chosen |= {name: place for place in ("before", "after") for name in question.get(place, [])}

    def row(name: str) -> Component:
        choices = [
            text_button(
                word,
                **action("ask-place", place=place, variable=name),
                **attributes(aria_pressed=str(chosen[name] == place).lower()),
            )
            for place, word in (("before", "Yes"), ("after", "No"))
        ]
        mark = html.Span("matters less", className="muted small") if name in slight else None
        group = attributes(aria_label=f"Did {titles[name]} come before?")
        buttons = html.Div(choices, className="choices", role="group", **group)
        return html.Li([html.Span(titles[name], className="grow"), mark, buttons])

    advice = f"Say yes only if {exposure} cannot have changed it."
    if guessed:
        advice += " The choices are filled in from the learned graph, which is often wrong on this."
    shortcuts = [
        text_button(word, look="quiet", **action("ask-place-all", place=place))
        for place, word in (("before", "Yes to all"), ("after", "No to all"))
    ]
    confirm = action("ask-confirm", question=json.dumps(question))
    buttons = [text_button("Confirm", look="primary", **confirm), html.Span(className="grow")]
    parts = [
        html.H3(f"Did this come before {exposure}?"),
        hint(advice),
        html.Ul(list(map(row, dict.fromkeys([*decisive, *chosen]))), className="plain-list"),
        html.Div(buttons + shortcuts, className="row"),
    ]
    return html.Div(parts, className="stack ask-checklist") if chosen else None


def _reconsider(roles: list[Json], places: Component | None) -> Component | None:
    """The checklist, which is folded away once everything is placed."""
    if any(role["place"] == "unplaced" for role in roles):
        return _card(None, places)
    return None if places is None else _fold("Change what came before", places)


def _picture(answer: Json) -> Component:
    """Curves or means where there are any, and else the effect itself."""
    if curve := effects.curve(answer):
        plot = curve_plot(curve, COLOURS["falling"], height=250)
    else:
        whole = effects.part(answer, effects.comparison(answer), answer)
        plot = forest_plot([whole], effects.effect_label(answer))
    name = "Over time, with 95% bands" if answer["survival"] else "With 95% intervals"
    return _card(name, plot, facts(effects.figures(answer)))


def _alternatives(answer: Json) -> Component | None:
    rows = [html.Li(other["sentence"]) for other in answer["alternatives"]]
    return (
        _card("The answer depends on it", html.Ul(rows, className="result-list")) if rows else None
    )


def _roles(answer: Json) -> Component:
    svg, words = role_diagram(answer)
    return html.Img(src=f"data:image/svg+xml,{quote(svg)}", alt=words, className="ask-roles")


def _whose(answer: Json, question: Json) -> Component | None:
    if not (answer["among"] and answer["adjusted_for"]):
        return None
    choices = [
        _asks(word, question | {"among": among}, pressed=among == answer["among"])
        for among, word in effects.AMONG.items()
    ]
    return _choice("Whose effect", choices, "choices")


def _instruments(answer: Json, question: Json) -> Component | None:
    """Offered where adjusting gives no number, or once one is in use."""
    titles, used = Titles(answer["titles"]), question.get("instrument")
    stuck = answer["estimate"] is None and not answer["unplaced"]
    if not used and not (stuck and answer["instruments"]):
        return None
    choices = [
        _asks(titles[name], question | {"instrument": None if name == used else name}, name == used)
        for name in dict.fromkeys(filter(None, [*answer["instruments"], used]))
    ]
    return _choice("Instrument" if used else "Estimate it with an instrument", choices)


def _mediators(answer: Json, question: Json, plot: Any) -> Component | None:
    titles, used = Titles(answer["titles"]), question.get("through", [])
    later = [role["name"] for role in answer["roles"] if role["place"] == "after"]
    if not later or question.get("instrument") or answer["survival"]:
        return None
    likeliest = [name for name in answer["diagram"]["mediators"] if name in later]
    choices = [
        _asks(titles[name], question | {"through": sorted({name} ^ set(used))}, name in used)
        for name in dict.fromkeys([*likeliest, *later])
    ]
    advice = "Choose what may carry the effect. It must come before the outcome."
    return _fold(
        effects.THROUGH, plot, _choice("Mediators", choices), hint(advice), open=bool(used)
    )


def _balance(answer: Json) -> Component:
    alike = sum(abs(row["after"]) <= effects.BALANCED for row in answer["balance"])
    verdict = f"alike on {alike} of {counted(len(answer['balance']), 'variable')}"
    advice = (
        "Left of the dotted line, the groups count as alike. The model adjusts for what is left."
    )
    return _card(f"Balance after adjusting: {verdict}", balance_plot(answer), hint(advice))


def _choice(label: str, buttons: list[Component], look: str = "row wrap ask-chips") -> Component:
    group = html.Div(buttons, className=look, role="group", **attributes(aria_label=label))
    return html.Div([html.Span(label, className="muted small"), group], className="row wrap")


def _asks(label: str, question: Json, pressed: bool | None = None, look: str = "") -> Component:
    state = attributes(aria_pressed=None if pressed is None else str(pressed).lower())
    return text_button(label, look=look, **_asking(question), **state)


def _asking(question: Json) -> Json:
    return action("ask", question=json.dumps(question))


def _card(heading: str | None, *children: Any) -> Component:
    return html.Section([heading and html.H3(heading), *children], className="card stack ask-card")


def _fold(heading: str, *children: Any, open: bool = False) -> Component:
    body = html.Div(list(children), className="stack")
    return html.Details([html.Summary(heading), body], className="card ask-card", open=open)


def _beside(*cards: Any) -> Component:
    return html.Div(list(cards), className="ask-beside")
