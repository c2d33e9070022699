"""Lays out the Ask step, and passes its questions to the API."""

import json
import uuid
from typing import Any

from dash import Dash, Input, Output, State, dcc, html, no_update, set_props
from dash.development.base_component import Component

from nedag.look import Titles, effects
from nedag_ui import groups, ids
from nedag_ui.ask import form
from nedag_ui.ask.answer import answer_view, answers_view
from nedag_ui.client import ApiError, Json, api
from nedag_ui.components import (
    action,
    attributes,
    empty_state,
    icon_button,
    notice,
    step_url,
    text_button,
)

_VARIABLES, _FORM, _PROBLEM = "ask-variables", "ask-form", "ask-problem"
_ANSWER, _KEPT, _BUSY = "ask-answer", "ask-kept", "ask-busy"
_REQUEST = "ask-request"  # {question, fix}, {open: id} or {forget: id}; see assets/ask/page.mjs


def layout(project: Json) -> Component:
    variables = _variables(project)
    if len(variables) < 2:
        link = dcc.Link("Go to Data", step_url(project["id"], "data"), className="text-button")
        return empty_state("table", "Nothing to ask about yet", "This needs a table.", link)
    kept = api().get(f"/projects/{project['id']}/answers")
    shown = kept[0] if kept else None
    side = [
        html.Div(_form(variables, shown), id=_FORM, className="section"),
        groups.link_to(project),
        html.Div(_kept(kept, shown), id=_KEPT),
    ]
    main = [
        html.Div(notice("Working it out…"), id=_BUSY, hidden=True, role="status"),
        html.Div(id=_PROBLEM, role="alert"),
        html.Div(_answer(shown), id=_ANSWER),
    ]
    return html.Div(
        [
            html.Aside(side, className="sidebar ask-side", **attributes(aria_label="Question")),
            html.Section(main, className="ask-main", tabIndex=0, **attributes(aria_label="Answer")),
            dcc.Store(_VARIABLES, data=variables),
            dcc.Store(_REQUEST),
        ],
        className="workspace ask",
    )


def register(app: Dash) -> None:
    shows = {
        "output": [
            Output(id, "children", allow_duplicate=True) for id in (_ANSWER, _KEPT, _PROBLEM)
        ],
        "running": [(Output(_BUSY, "hidden"), False, True)],
        "prevent_initial_call": True,
    }
    context = [State(ids.PROJECT, "data"), State(_VARIABLES, "data")]

    @app.callback(
        Output(form.VALUES, "children"),
        Input(form.FIELDS["exposure"], "value"),
        Input(form.FIELDS["outcome"], "value"),
        State(_VARIABLES, "data"),
        prevent_initial_call=True,
    )
    def offer(exposure: str | None, outcome: str | None, variables: Json) -> Component:
        return form.values(variables, {"exposure": exposure, "outcome": outcome})

    @app.callback(
        inputs=[Input(form.SUBMIT, "n_clicks")],
        state=[*context, *(State(field, "value") for field in form.FIELDS.values())],
        **shows,
    )
    def submit(clicks: int | None, project: str, variables: Json, *values: Any) -> Any:
        if not clicks:
            return no_update
        try:
            question = form.question_of(variables, dict(zip(form.FIELDS, values, strict=True)))
        except ValueError as error:
            return no_update, no_update, notice(str(error), "error")
        return _ask(project, variables, question | _chosen_earlier(project, question))

    @app.callback(inputs=[Input(_REQUEST, "data")], state=context, **shows)
    def act(request: Json, project: str, variables: Json) -> Any:
        path = f"/projects/{project}/answers"
        if fix := request.get("fix"):
            current = api().get(f"/projects/{project}")
            api().patch(f"/datasets/{current['dataset']['id']}/reading", json=fix)
            variables = _variables(current)
            set_props(_VARIABLES, {"data": variables})
        if question := request.get("question"):
            set_props(_FORM, {"children": _form(variables, {"question": question})})
            return _ask(project, variables, question)
        if "forget" in request:
            api().delete(f"{path}/{request['forget']}")
        kept = api().get(path)
        shown = next((own for own in kept if own["id"] == request.get("open")), None)
        if shown:
            set_props(_FORM, {"children": _form(variables, shown)})
        return _answer(shown), _kept(kept, shown), None


def _ask(project: str, variables: Json, question: Json) -> tuple[Any, Any, Any]:
    """The answer's view, the list of kept ones, and any refusal."""
    path = f"/projects/{project}/answers"
    try:
        reply = api().post(path, json=question)
    except ApiError as error:
        return no_update, no_update, _refusal(error, question)
    if question.get("outcome"):
        [answer] = reply["answers"]
        return _answer(answer), _kept(api().get(path), answer), None
    titles = Titles({name: own["label"] for name, own in variables.items() if own["label"]})
    return _fresh(answers_view(reply, question, titles)), _kept(api().get(path), None), None


def _refusal(error: ApiError, question: Json) -> Component:
    """A doubt about the table is put to the user, and their choice asks the question again."""
    if "question" not in error.details:
        return notice(error.message, "error")
    choices = [
        text_button(
            fix["label"],
            **action("ask", question=json.dumps(question), fix=json.dumps(fix["reading"])),
        )
        for fix in error.details["fixes"]
    ]
    return notice(error.details["question"], "warning", html.Div(choices, className="row wrap"))


def _variables(project: Json) -> Json:
    """Those that can be asked about, by name."""
    dataset = project["dataset"]
    found = api().get(f"/datasets/{dataset['id']}/variables") if dataset else []
    return {variable["name"]: variable for variable in found if not variable["context"]}


def _chosen_earlier(project: str, question: Json) -> Json:
    """The choices made on earlier answers, which the form has no fields for.

    Places hold for the same exposure, so that the checklist is asked once.
    """
    exposure, outcome = question["exposure"], question.get("outcome")
    kept = api().get(f"/projects/{project}/answers")
    asked = [own["question"] for own in kept if not effects.outdated(own)]
    asked = [own for own in asked if own["exposure"] == exposure]
    same: Json = next((own for own in asked if own["outcome"] == outcome), {})
    chosen = {key: same[key] for key in ("instrument", "through") if same}
    ends = ("before", "after")
    places = {name: at for own in reversed(asked) for at in ends for name in own[at]}
    places.pop(outcome, None)
    return chosen | {at: [name for name in places if places[name] == at] for at in ends}


def _form(variables: Json, answer: Json | None) -> Component:
    return _fresh(form.form(variables, (answer or {}).get("question") or {}))


def _answer(answer: Json | None) -> Component:
    if answer:
        return _fresh(answer_view(answer))
    return empty_state(
        "message-circle-question-mark",
        "What does one thing do to another?",
        "Choose an exposure and an outcome. NEDAG adjusts for what came before the exposure, and "
        "asks you where your knowledge does not say. No run is needed.",
    )


def _fresh(children: list[Any]) -> Component:
    """A new key makes new elements, which hold nothing of the last question."""
    return html.Div(children, className="stack", key=uuid.uuid4().hex)


def _kept(answers: list[Json], shown: Json | None) -> Component | None:
    def row(answer: Json) -> Component:
        name = Titles(answer["titles"]).arrow(answer["exposure"], answer["outcome"])
        mark = html.Span("Outdated", className="ask-mark") if effects.outdated(answer) else None
        label, _, size = effects.part(answer, effects.comparison(answer), answer)
        lines = [html.Strong([name, mark]), html.Span(f"{label}: {size}", className="muted")]
        buttons = [
            html.Button(lines, className="grow", **action("ask-open", id=answer["id"])),
            icon_button("trash-2", f"Delete {name}", **action("ask-forget", id=answer["id"])),
        ]
        current = "true" if shown and shown["id"] == answer["id"] else None
        return html.Li(buttons, **attributes(aria_current=current))

    rows = html.Ul([row(answer) for answer in answers], className="result-runs")
    title = html.H2("Kept, and in the report")
    return html.Section([title, rows], className="section ask-kept") if answers else None
