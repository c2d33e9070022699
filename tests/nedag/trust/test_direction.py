import numpy as np
import pandas as pd
import pytest

from tests.support.learning import chain, edges, fit, gaussian_chain


def marks(learner):
    return {pair: edge.direction for pair, edge in edges(learner).items()}


@pytest.mark.parametrize("names", ["ab", "abcde"])
def test_a_linear_gaussian_chain_is_undetermined(names):
    assert list(marks(fit(gaussian_chain(names))).values()) == ["undetermined"] * (len(names) - 1)


@pytest.mark.parametrize("method", [{}, {"method": "paper", "edges": 2}], ids=["auto", "paper"])
def test_the_data_fix_a_square(method):
    assert marks(fit(chain(), **method)) == {("a", "b"): "data", ("b", "c"): "data"}


def test_knowledge_that_agrees_with_the_data_leaves_them_the_credit():
    assert marks(fit(chain(), {"required": [["a", "b"]]}))["a", "b"] == "data"


def test_knowledge_fixes_its_edge_and_those_that_follow_from_it():
    learner = fit(gaussian_chain("abcd"), {"required": [["b", "c"]]})
    assert marks(learner).pop(("b", "c")) == marks(learner).pop(("c", "d")) == "knowledge"
    assert [{q.source, q.target} for q in learner.result_.graph.questions] == [{"a", "b"}]


def test_the_first_question_is_one_whose_answer_orients_the_most():
    learner = fit(gaussian_chain("abcd"))
    counts = {
        frozenset((q.source, q.target)): sorted((q.orients_if_kept, q.orients_if_reversed))
        for q in learner.result_.graph.questions
    }
    assert counts == {frozenset("ab"): [0, 2], frozenset("bc"): [1, 1], frozenset("cd"): [0, 2]}


def test_a_hidden_common_cause_does_not_pass_for_a_direction():
    rng = np.random.default_rng(200)
    hidden = rng.uniform(-2, 2, 1500)
    x, y = hidden + rng.uniform(-1, 1, (2, 1500)) * [[1.0], [1.5]]
    assert list(marks(fit(pd.DataFrame({"x": x, "y": y}))).values()) == ["undetermined"]
