"""Tables on which a careless score gives a wrong answer with great confidence."""

import numpy as np
import pandas as pd
import pytest

from nedag import NedagError, Reading
from nedag.tables import table_from_frame
from tests.support.learning import chain, codes, edges, fit, gaussian_chain, notice


def treated(n, effect):
    def make(rng):
        x = rng.permutation(n) % 2
        return x, effect * x + rng.standard_normal(n)

    return make


def censored(limit):
    def make(rng):
        x, noise = rng.standard_normal((2, 500))
        return x, np.maximum(x + noise, limit)

    return make


def rarely_measured(rng):
    x, noise = rng.standard_normal((2, 400))
    return np.where(np.arange(400) < 70, x, np.nan), 2 * x + noise


def counted(rng):
    x = rng.standard_normal(500)
    return x, rng.poisson(np.exp(1 + 0.5 * x))


PAIRS = {
    "a count": counted,
    "a treatment, few rows": treated(24, 3),
    "a treatment, many rows": treated(20_000, 1),
    "a fifth at the limit": censored(-1.2),
    "half at the limit": censored(0),
    "a cause with many gaps": rarely_measured,
}


@pytest.mark.parametrize("name", PAIRS)
def test_the_data_are_not_said_to_fix_the_wrong_direction(name):
    for seed in range(4):
        cause, effect = PAIRS[name](np.random.default_rng(seed))
        (edge,) = fit(pd.DataFrame({"cause": cause, "effect": effect})).result_.edges
        assert edge.source == "cause" or edge.direction == "undetermined"


@pytest.mark.parametrize("sizes", [False, True], ids=["mutations", "mostly zero"])
def test_independent_sparse_columns_get_next_to_no_edges(sizes):
    rng, shape = np.random.default_rng(200), (3, 200, 20)
    tables = rng.lognormal(size=shape) * (rng.random(shape) < 0.1)
    tables = tables if sizes else 1.0 * (rng.random(shape) < 0.04)
    assert sum(len(edges(fit(pd.DataFrame(table)))) for table in tables) <= 2


def test_many_idle_guesses_do_not_crowd_out_a_cause():
    idle = pd.DataFrame(np.random.default_rng(200).standard_normal((200, 16))).add_prefix("n")
    frame = pd.concat([chain(200)[["a", "b"]], idle], axis=1)
    knowledge = {"initial": [[name, "b"] for name in idle], "tiers": [list(idle), ["b"]]}
    assert ("a", "b") in edges(fit(frame, knowledge))


def test_a_rarely_measured_cause_does_not_crowd_out_a_common_one():
    a, b, noise = np.random.default_rng(200).standard_normal((3, 2000))
    frame = pd.DataFrame({"a": a, "b": b, "y": 0.4 * a + 0.5 * b + noise})
    frame.loc[20:, "b"] = np.nan
    assert ("a", "y") in edges(fit(frame, {"tiers": [["a", "b"], ["y"]]}))


def test_a_few_experimental_rows_count():
    frame = gaussian_chain("ab", 2000).assign(arm="none")
    frame.loc[:29, ["b", "arm"]] = [[value, "set b"] for value in np.linspace(-4, 4, 30)]
    table = table_from_frame(frame, Reading(condition="arm", targets={"set b": ["b"]}))
    assert edges(fit(table))["a", "b"].direction == "data"


def test_what_if_starts_from_the_values_that_an_experiment_set():
    frame = chain().assign(arm=["low", "high"] * 200)
    reading = Reading(condition="arm", targets={"low": ["a"], "high": ["a"]})
    effect = fit(table_from_frame(frame, reading)).model_.what_if("a", 0).effects[0]
    assert effect.change == pytest.approx(-frame.b.mean(), abs=0.15)


def test_variables_never_measured_together_are_not_called_unrelated():
    frame = gaussian_chain("ab", 300)
    frame.loc[:149, "a"] = frame.loc[150:, "b"] = np.nan
    learner = fit(frame)
    assert sorted(notice(learner, "rarely_together").columns) == ["a", "b"]
    assert learner.model_.why_absent("a", "b").reason == "unobserved"
    with pytest.raises(NedagError, match="cannot be fitted"):
        fit(frame, {"required": [["a", "b"]]})


def test_levels_give_their_steps_as_slopes_and_answer_to_their_labels():
    rng = np.random.default_rng(200)
    level = rng.integers(0, 3, 300)
    frame = pd.DataFrame({"dose": 10**level, "y": 3 * (level == 1) + 0.3 * rng.normal(size=300)})
    table = table_from_frame(frame, Reading(levels={"dose": ["1", "10", "100"]}))
    learner = fit(table, {"required": [["dose", "y"]]})
    assert edges(learner)["dose", "y"].slope_rms == pytest.approx(3, rel=0.1)
    assert learner.model_.what_if("dose", 1).effects[0].after == pytest.approx(0, abs=0.15)


def test_edges_that_a_few_failed_samples_make_are_named():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 6)), columns=list("abcdef"))
    frame.iloc[[4, 90, 200]] += 7
    learner = fit(frame)
    warning = notice(learner, "rests_on_few_rows")
    assert warning.rows == [5, 91, 201]
    assert all(f"{source} → {target}" in warning.message for source, target in edges(learner))


def test_a_true_edge_between_heavy_tails_does_not_rest_on_them():
    x, noise = np.random.default_rng(0).standard_t(2, size=(2, 400))
    learner = fit(pd.DataFrame({"x": x, "y": 2 * x + noise}))
    assert list(edges(learner)) == [("x", "y")]
    assert "rests_on_few_rows" not in codes(learner)
