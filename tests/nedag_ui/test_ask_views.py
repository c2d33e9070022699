"""The parts of the Ask step that are plain functions of the API's answers."""

from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest

from nedag.effect_answer import EffectAnswer
from nedag.look import effects
from nedag.look.roles import role_diagram
from nedag.result import Result
from nedag_ui.ask.answer import answer_view, checklist
from nedag_ui.ask.form import question_of
from tests.support.results import AWKWARD_NAMES


def answer(**fields):
    usual = {"id": "1", "exposure": "x", "outcome": "y", "from": "no", "to": "yes"}
    return EffectAnswer(**usual | fields).model_dump(mode="json")


def test_a_wide_ratio_keeps_its_digits():
    ratio = {"estimate": 23.04, "low": 3.461, "high": 153.4}
    assert dict(effects.figures(answer(risk_ratio=ratio))) == {"Risk ratio": "23.0 (3.46 to 153)"}


def test_names_in_the_diagram_stay_text_and_a_long_list_is_counted():
    many = [f"covariate {at}" for at in range(60)]
    roles = [{"name": name, "place": "after", "why": ""} for name in ["\x07", *AWKWARD_NAMES]]
    svg, words = role_diagram(answer(adjusted_for=many, roles=roles, titles={"x": "<b>Dose"}))
    text = " ".join(fromstring(svg).itertext())
    assert all(name in text for name in ["<b>Dose", *AWKWARD_NAMES])
    assert f"and {60 - text.count('covariate')} more" in text
    assert many[-1] in words


def test_the_checklist_has_the_users_choice_or_else_the_graphs_and_guesses_nothing():
    hints = {"a": "before", "b": "after", "c": None}
    roles = [{"name": n, "place": "unplaced", "suggested": hint} for n, hint in hints.items()]
    view = checklist(roles, {"exposure": "x", "before": ["d"]}, effects.Titles(), ["b"])
    buttons = [part.to_plotly_json()["props"] for part in view._traverse() if hasattr(part, "type")]
    pressed = [b for b in buttons if b.get("aria-pressed") == "true"]
    assert [(b["data-variable"], b["data-place"]) for b in pressed] == [
        ("b", "after"),
        ("a", "before"),
        ("d", "before"),
    ]


def test_typed_values_are_read_as_numbers_and_levels_as_they_are():
    variables = {"dose": {"levels": []}, "arm": {"levels": ["007", "1,5"]}}
    typed = {"exposure": "dose", "outcome": None, "from": "0", "to": "8,000", "horizon": ""}
    assert question_of(variables, typed) == {"exposure": "dose", "from": 0, "to": 8000}
    assert question_of(variables, {"exposure": "arm", "from": "007"})["from"] == "007"
    with pytest.raises(ValueError, match="“1,5” is not a number"):
        question_of(variables, typed | {"to": "1,5"})


def test_an_answer_of_the_last_release_opens_as_outdated():
    stored = Path(__file__).parents[1] / "release" / "0.2.0" / "result.json"
    old = Result.model_validate_json(stored.read_bytes()).graph.effects[0]
    shown = repr(answer_view(old.model_dump(mode="json")))
    assert "Outdated: release 0.2" in shown
    assert old.sentence in shown
