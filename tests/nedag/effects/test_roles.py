"""What is adjusted for follows from knowledge, and where that is silent there is no number."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from nedag import NedagError, estimate_effect
from nedag.fitted import FittedModel
from nedag.formats import import_knowledge
from nedag.tables import Reading, table_from_frame
from tests.support.learning import fit, gaussian_chain

TIERS = {"tiers": [["age", "noise"], ["drug"], ["marker"], ["outcome"], ["visits"]]}


@pytest.fixture(scope="module")
def study():
    """The drug adds 2, half of it through the marker. Age confounds along a curve."""
    rng = np.random.default_rng(0)
    age, noise = rng.normal(size=800), rng.normal(size=(4, 800))
    drug = rng.random(800) < expit(0.8 * age**2 - 0.8)
    marker = drug + 0.7 * noise[0]
    outcome = drug + marker + age**2 + noise[1]
    columns = {"age": age, "noise": noise[3], "drug": np.where(drug, "yes", "no"), "marker": marker}
    frame = pd.DataFrame(columns | {"outcome": outcome, "visits": outcome + 2 * drug + noise[2]})
    return table_from_frame(frame).dataset(checks=False)


def codes(answer):
    return {notice.code for notice in answer.notices}


def drawn(text, names, kind="initial"):
    return import_knowledge(f"dag {{ {text} }}".encode(), "k.dagitty", names, kind).knowledge


def test_tiers_adjust_for_what_is_earlier_and_for_nothing_later(study):
    answer = estimate_effect(study, TIERS, "drug", "outcome")
    assert (answer.from_, answer.to, answer.among) == ("no", "yes", "all")
    assert answer.low < 2 < answer.high < answer.low + 0.5
    assert answer.adjusted_for == ["age", "noise"]
    assert (answer.diagram.mediators, answer.diagram.colliders) == (["marker"], ["visits"])
    assert answer.sensitivity.strongest == "age"
    assert [(role.place, role.adjusted) for role in answer.roles] == (
        2 * [("before", True)] + 2 * [("after", False)]
    )


def test_unplaced_variables_that_matter_are_named_and_the_question_can_place_them(study):
    answer = estimate_effect(study, None, "drug", "outcome")
    assert answer.estimate is None
    assert set(answer.unplaced) == {"age", "marker", "visits"}
    assert [len(other.before) for other in answer.alternatives[:2]] == [0, 4]

    answer = estimate_effect(
        study, None, "drug", "outcome", before=["age"], after=["marker", "visits"]
    )
    assert answer.low < 2 < answer.high
    assert (answer.unplaced, answer.adjusted_for) == ([], ["age"])
    assert {"either_way", "order_assumed"} <= codes(answer)


def test_biases_that_cancel_do_not_pass_for_agreement():
    cause, *noise = np.random.default_rng(1).normal(size=(4, 2000))
    x = cause + noise[0]
    mediator = x + noise[1]
    frame = pd.DataFrame({"c": cause, "x": x, "m": mediator, "y": mediator - 2 * cause + noise[2]})
    answer = estimate_effect(frame, None, "x", "y", 0, 1)
    none, every, *others = (other.estimate for other in answer.alternatives)
    assert (answer.estimate, none) == (None, pytest.approx(every, abs=0.15))
    assert max(others) == pytest.approx(1, abs=0.15)


def test_guessed_edges_place_variables_and_the_question_overrules_them(study):
    known = drawn("age -> drug -> marker -> outcome -> visits age -> outcome", study.names)
    assert estimate_effect(study, known, "drug", "outcome").adjustment_sets == [["age"]]
    assert estimate_effect(study, known, "drug", "outcome").adjusted_for == ["age"]
    assert estimate_effect(study, known, "drug", "outcome", after=["age"]).adjusted_for == []


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("drug -> outcome drug <-> outcome", "no_adjustment_set"),
        ("u [latent] u -> {drug marker} drug -> marker -> outcome", "no_adjustment_set"),
        ("s [selected] drug -> s outcome -> s", "selection"),
        ("s [selected] drug -> s s <-> outcome", "no_adjustment_set"),
        ("outcome -> drug", "outcome_comes_first"),
    ],
)
def test_a_drawing_that_allows_no_estimate_gets_no_number(study, text, code):
    answer = estimate_effect(study, drawn(text, study.names), "drug", "outcome")
    assert (answer.estimate, answer.low, answer.high, codes(answer)) == (None, None, None, {code})


def test_a_later_variable_may_carry_a_hidden_cause_to_the_outcome_unless_that_is_forbidden(study):
    known = {"tiers": [["age"], ["drug"], ["marker", "outcome"]], "hidden": [["drug", "marker"]]}
    asked = {"exposure": "drug", "outcome": "outcome", "after": "visits"}
    assert codes(estimate_effect(study, known, **asked)) == {"no_adjustment_set"}
    assert estimate_effect(study, known | {"forbidden": [["marker", "outcome"]]}, **asked).estimate


def test_an_earlier_collider_of_hidden_causes_is_left_alone():
    u, v, *noise = np.random.default_rng(2).normal(size=(5, 1000))
    frame = pd.DataFrame({"c": u + v + noise[0] / 3, "x": u + noise[1], "y": v + noise[2]})
    known = {"tiers": [["c"], ["x"], ["y"]], "hidden": [["c", "x"], ["c", "y"]]}
    answer = estimate_effect(frame, known, "x", "y")
    assert answer.adjusted_for == []
    assert answer.low < 0 < answer.high
    assert answer.sensitivity is None


def test_a_lasting_treatment_comes_before_the_outcomes_earlier_values():
    rng = np.random.default_rng(3)
    patient, week = np.divmod(np.arange(360), 6)
    pain = rng.normal(size=60)[patient] - 3 * (patient % 2) + rng.normal(size=360)
    frame = pd.DataFrame({"patient": patient, "week": week, "arm": patient % 2, "pain": pain})
    reading = Reading(subject="patient", time="week", within_subjects=True)
    answer = estimate_effect(table_from_frame(frame, reading), None, "arm", "pain")
    assert answer.low < -3 < answer.high < answer.low + 1.5
    assert [(role.name, role.place) for role in answer.roles] == [("pain (t-1)", "after")]


@pytest.mark.parametrize(
    ("question", "more", "remedy"),
    [
        (("drugs", "outcome"), {}, 'Did you mean "drug"'),
        (("drug", "drug"), {}, "Choose two variables"),
        (("drug", "outcome", "maybe"), {}, "Choose among"),
        (("age", "outcome", 0, 99), {}, "Choose a value in that range"),
        (("age", "outcome", "8,000", 1), {}, "no number"),
        (("drug", "outcome"), {"by": "marker"}, "Choose an earlier variable"),
        (("drug", "outcome"), {"before": ["marker"]}, "it is in a later tier"),
        (("drug", "outcome"), {"after": ["agee"]}, 'Did you mean "age"'),
        (("drug", "outcome"), {"through": ["visits"]}, "no mediator"),
        (("drug", "outcome"), {"horizon": 5}, "for a follow-up"),
        (("drug", "outcome"), {"among": "some"}, "'all', 'exposed' or 'overlap'"),
    ],
)
def test_a_bad_question_names_its_remedy(study, question, more, remedy):
    with pytest.raises(NedagError, match=remedy):
        estimate_effect(study, TIERS, *question, **more)


def test_the_graphs_own_prediction_has_no_number_across_a_hidden_cause():
    known = {"tiers": [["a"], ["b"], ["c"], ["d"]], "hidden": [["b", "c"]]}
    learner = fit(gaussian_chain("abcd", 200), known)
    found = FittedModel.from_bytes(learner.model_.to_bytes()).what_if("a", 1)
    assert [effect.variable for effect in found.effects] == ["b"]
    assert "no number for c and d" in found.warnings[-1]
    assert [effect.variable for effect in learner.model_.what_if("c", 1).effects] == ["d"]
    assert learner.effect("b", "c").estimate is None


def test_quitting_smoking_adds_what_the_textbook_says(shared_data):
    folder = shared_data / "suite" / "nhefs"
    tiers = json.loads((folder / "tiers.json").read_text(encoding="utf-8"))
    answer = estimate_effect(folder / "data.csv", tiers, "qsmk", "wt82_71")
    assert 3.1 < answer.estimate < 3.8
    assert 1.5 < answer.high - answer.low < 2.3
