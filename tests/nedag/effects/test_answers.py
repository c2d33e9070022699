import io

import docx
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from nedag import NedagError, NedagGP, read_table
from nedag.formats import export_result, import_knowledge
from tests.support.learning import fit, gaussian_chain

TIERS = {"tiers": [["age"], ["drug"], ["marker"], ["outcome"], ["visits"]]}


def study(n=1500, seed=0):
    """The drug adds 2, half of it through the marker. Age confounds along a curve."""
    rng = np.random.default_rng(seed)
    age, noise = rng.normal(size=n), rng.normal(size=(3, n))
    drug = rng.random(n) < expit(0.8 * age**2 - 0.8)
    marker = drug + 0.7 * noise[0]
    outcome = drug + marker + age**2 + noise[1]
    columns = {"age": age, "drug": np.where(drug, "yes", "no"), "marker": marker}
    return pd.DataFrame(columns | {"outcome": outcome, "visits": outcome + 2 * drug + noise[2]})


def codes(answer):
    return {notice.code for notice in answer.notices}


@pytest.fixture(scope="module")
def learner():
    return fit(study(), TIERS)


def test_a_total_effect_is_adjusted_for_the_confounder_and_for_nothing_later(learner):
    answer = learner.effect("drug", "outcome")
    assert (answer.from_, answer.to) == ("no", "yes")
    assert answer.low < 2 < answer.high < answer.low + 0.4
    assert (answer.adjustment_sets, answer.adjusted_for) == ([["age"]], ["age"])
    assert (answer.diagram.mediators, answer.diagram.colliders) == (["marker"], ["visits"])
    assert [path.nodes for path in answer.diagram.backdoor_paths] == [["drug", "age", "outcome"]]
    assert answer.sensitivity.strongest == "age"
    assert learner.effect("drug", "outcome", "yes", "no").estimate == pytest.approx(
        -answer.estimate
    )


def test_a_numeric_exposure_has_a_curve_and_goes_between_its_quartiles(learner):
    answer = learner.effect("marker", "outcome", by="drug")
    assert [answer.from_, answer.to] == pytest.approx(study().marker.quantile([0.25, 0.75]).values)
    assert answer.estimate == pytest.approx(answer.to - answer.from_, abs=0.15)
    assert np.polyfit(answer.dose_response.values, answer.dose_response.mean, 1)[0] == (
        pytest.approx(1, abs=0.15)
    )
    assert sorted(group.level for group in answer.subgroups) == ["no", "yes"]


def test_a_yes_no_outcome_has_risks_and_their_ratios():
    rng = np.random.default_rng(1)
    age = rng.normal(size=3000)
    drug = rng.random(3000) < expit(age)
    event = rng.random(3000) < expit(age - drug)
    frame = pd.DataFrame({"age": age, "drug": 1 * drug, "event": np.where(event, "yes", "no")})
    answer = fit(frame, {"tiers": [["age"], ["drug"], ["event"]]}).effect("drug", "event")
    low, high = answer.at_to.estimate, answer.at_from.estimate
    assert (high, low) == pytest.approx((expit(age).mean(), expit(age - 1).mean()), abs=0.03)
    assert (answer.level, answer.estimate) == ("yes", pytest.approx(low - high))
    assert answer.risk_ratio.estimate == pytest.approx(low / high)
    assert answer.odds_ratio.estimate == pytest.approx(low / (1 - low) / (high / (1 - high)))
    ratio = high / low
    assert answer.sensitivity.e_value == pytest.approx(ratio + np.sqrt(ratio * (ratio - 1)), 0.01)


def test_no_path_still_gives_an_interval():
    frame = gaussian_chain("ab").assign(c=np.random.default_rng(5).normal(size=500))
    answer = fit(frame, {"tiers": [["a"], ["b"], ["c"]]}).effect("b", "c")
    assert answer.low < 0 < answer.high
    assert "no_path" in codes(answer)


def test_an_undetermined_direction_gives_each_answer_and_the_edge_to_settle():
    answer = fit(gaussian_chain("ab")).effect("a", "b", 0, 1)
    estimates = sorted([answer.estimate, *(other.estimate for other in answer.alternatives)])
    assert estimates == pytest.approx([0, 1], abs=0.1)
    assert sorted(answer.settle) == ["a", "b"]


@pytest.mark.parametrize(
    "text", [b"dag { a -> b a <-> b }", b"dag { u [latent] u -> {a b} a -> b }"]
)
def test_a_hidden_common_cause_leaves_no_estimate(text):
    knowledge = import_knowledge(text, "k.dagitty", ["a", "b"], "required").knowledge
    answer = fit(gaussian_chain("ab"), knowledge).effect("a", "b")
    assert (answer.estimate, answer.low, answer.adjustment_sets) == (None, None, [])
    assert "no_adjustment_set" in codes(answer)


def test_values_that_like_rows_never_share_are_warned_of(learner):
    frame = study()
    frame["drug"] = np.where(frame.age + 0.1 * frame.marker > 0, "yes", "no")
    assert "overlap" in codes(fit(frame, TIERS).effect("drug", "outcome"))
    assert "overlap" not in codes(learner.effect("drug", "marker"))


def test_a_logged_outcome_is_answered_in_the_tables_units():
    frame = study()[["age", "drug"]]
    noise = np.random.default_rng(2).normal(0, 0.5, len(frame))
    frame["level"] = 100 * np.exp(np.log(2) * (frame.drug == "yes") + noise)
    answer = fit(frame, {"tiers": [["age"], ["drug"], ["level"]]}, log="level").effect(
        "drug", "level"
    )
    assert answer.low < 100 * np.exp(0.125) < answer.high
    assert answer.fold_change.estimate == pytest.approx(2, abs=0.15)


@pytest.mark.parametrize(
    ("question", "remedy"),
    [
        (("drugs", "outcome"), 'Did you mean "drug"'),
        (("drug", "drug"), "Choose two variables"),
        (("drug", "outcome", "maybe"), "Choose among"),
        (("age", "outcome", 0, 99), "Choose a value in that range"),
        (("age", "outcome", "8,000", 1), "no number"),
    ],
)
def test_a_bad_question_names_its_remedy(learner, question, remedy):
    with pytest.raises(NedagError, match=remedy):
        learner.effect(*question)


def test_the_report_and_the_edge_table_hold_what_a_paper_needs(learner):
    answer = learner.effect("drug", "outcome")
    files = {
        kind: export_result(learner.result_, kind, model=learner.model_).content
        for kind in ("html", "table", "docx")
    }
    assert answer.sentence in files["html"].decode()
    table = pd.read_csv(io.BytesIO(files["table"]), dtype=str)
    row = table.set_index(["Cause", "Effect"]).loc["drug", "marker"]
    assert float(row["Change (95% CI)"].split()[0]) == pytest.approx(1, abs=0.1)
    word = docx.Document(io.BytesIO(files["docx"])).tables[0]
    assert [[cell.text for cell in row.cells] for row in word.rows[1:]] == table.values.tolist()


def test_quitting_smoking_adds_what_the_textbook_says(shared_data):
    folder = shared_data / "suite" / "nhefs"
    table = read_table(folder / "data.csv")
    names = [variable.name for variable in table.variables()]
    tiers = import_knowledge((folder / "tiers.json").read_bytes(), "tiers.json", names).knowledge
    answer = NedagGP().fit(table, tiers).effect("qsmk", "wt82_71")
    assert 3.1 < answer.estimate < 3.8
    assert 1.5 < answer.high - answer.low < 2.3
