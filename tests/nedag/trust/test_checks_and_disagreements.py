import numpy as np
import pandas as pd
import pytest

from tests.support.learning import chain, codes, fit, notice


def disputes(knowledge):
    found = fit(chain(), knowledge).result_.graph.disagreements
    return {(d.kind, d.source, d.target): d.evidence for d in found}


def test_true_knowledge_meets_no_disagreement():
    knowledge = {"required": [["a", "b"]], "initial": [["b", "c"]], "tiers": [["a"], ["c"]]}
    assert disputes(knowledge) == {}


def test_unsupported_and_wrong_knowledge_is_listed_with_its_evidence():
    found = disputes({"required": [["d", "c"]], "initial": [["b", "a"], ["d", "b"]]})
    assert set(found) == {
        ("required_unsupported", "d", "c"),
        ("guess_reversed", "b", "a"),
        ("guess_dropped", "d", "b"),
    }
    assert found["guess_reversed", "b", "a"] > 100 > 3 > found["guess_dropped", "d", "b"]


@pytest.mark.parametrize(
    "knowledge", [{"forbidden": [["a", "b"], ["b", "a"]]}, {"tiers": [["b"], ["a"]]}]
)
def test_a_strong_edge_that_was_kept_out_is_listed(knowledge):
    assert disputes(knowledge)["kept_out", "a", "b"] > 100


def test_data_that_fit_the_model_pass_the_checks():
    learner = fit(chain())
    nodes = {node.id: node for node in learner.result_.nodes}
    assert "model_checks" not in codes(learner)
    assert nodes["b"].r2 > nodes["b"].r2_held_out == pytest.approx(1 - 0.09 / 1.51, abs=0.02)
    assert nodes["d"].r2 == 0


def test_noise_that_depends_on_a_parent_is_pointed_out():
    frame = chain(1000).assign(d=lambda f: 3 * f.a + f.d * (2.2 + f.a))
    learner = fit(frame, {"required": [["a", "d"]]})
    assert "wider at some values of a" in learner.result_.nodes[3].warnings[0]


def test_a_hidden_cause_of_two_variables_noise_is_pointed_out():
    size, x, y = np.random.default_rng(200).standard_normal((3, 1000))
    frame = pd.DataFrame({"x": x * np.exp(0.7 * size), "y": y * np.exp(0.7 * size)})
    learner = fit(frame, {"forbidden": [["x", "y"], ["y", "x"]]})
    assert sorted(notice(learner, "model_checks").columns) == ["x", "y"]
    assert "not in the table" in notice(learner, "model_checks").message
