import numpy as np
import pandas as pd
import pytest

from benchmarks.simulate import simulate
from nedag import NedagError, Reading
from nedag.tables import table_from_frame
from tests.support.learning import chain, edges, fit, notice


def tissues(names=("liver", "lung", "skin")):
    rng = np.random.default_rng(200)
    level = rng.integers(0, 3, 600)
    x, y = np.array([[0, 2, -1], [1, 3, 0]])[:, level] + rng.standard_normal((2, 600))
    return pd.DataFrame({"tissue": np.array(names)[level], "x": x, "y": y})


def test_a_category_explains_the_link_between_what_it_shifts():
    learner = fit(tissues())
    assert set(edges(learner)) == {("tissue", "x"), ("tissue", "y")}
    edge = edges(learner)["tissue", "x"]
    assert (edge.shape, edge.amplitude, edge.lengthscale) == ("categorical", None, None)
    assert edge.direction != "knowledge"
    assert edge.strength_raw == pytest.approx(np.std([0, 2, -1]), rel=0.1)
    curve = learner.model_.curve("tissue", "x")
    effect = dict(zip(curve.levels, curve.mean, strict=True))
    assert effect["lung"] - effect["skin"] == pytest.approx(3, abs=0.3)
    change = learner.model_.what_if("tissue", "lung").effects[0]
    assert change.after == pytest.approx({"x": 2, "y": 3}[change.variable], abs=0.2)


def test_renaming_levels_changes_nothing():
    assert edges(fit(tissues())) == edges(fit(tissues(("z", "b", "m"))))


def test_a_batch_with_many_levels_is_allowed_for():
    rng = np.random.default_rng(200)
    batch = rng.integers(0, 40, 800)
    x, y = rng.standard_normal(40)[batch] + 0.5 * rng.standard_normal((2, 800))
    frame = pd.DataFrame({"batch": [f"plate {b}" for b in batch], "x": x, "y": y})
    assert set(edges(fit(frame))) == set()
    assert set(edges(fit(frame.rename(columns={"batch": "kind"})))) == {
        ("kind", "x"),
        ("kind", "y"),
    }


@pytest.mark.parametrize("noise", ["flexible", "gaussian"])
def test_a_binary_variable_can_be_an_effect(noise):
    rng = np.random.default_rng(200)
    age, dose = rng.standard_normal((2, 800))
    ill = np.where(2 * age - 2 * dose + rng.logistic(size=800) > 0, "yes", "no")
    learner = fit(pd.DataFrame({"age": age, "dose": dose, "a": ill}), noise=noise)
    assert set(edges(learner)) == {("age", "a"), ("dose", "a")}
    assert "the chance that a is yes rises" in learner.model_.curve("age", "a").meaning


def test_a_binary_variable_can_be_a_cause():
    rng = np.random.default_rng(200)
    treated = rng.integers(0, 2, 800)
    frame = pd.DataFrame({"treated": treated, "level": 2 * treated + rng.exponential(size=800)})
    edge = edges(fit(frame))["treated", "level"]
    assert edge.slope_rms == pytest.approx(2, rel=0.1)
    assert edge.strength_raw == pytest.approx(2, rel=0.1)


def test_a_score_with_few_values_can_be_a_cause():
    rng = np.random.default_rng(200)
    dose = rng.integers(0, 5, 800) * 2.5
    frame = pd.DataFrame({"dose": dose, "a": np.sqrt(dose) + 0.5 * rng.standard_normal(800)})
    assert set(edges(fit(frame))) == {("dose", "a")}


@pytest.mark.parametrize("levels", [2, 3, 5])
def test_having_few_values_does_not_make_a_cause(levels):
    x, noise = np.random.default_rng(200).standard_normal((2, 1000))
    score = pd.qcut(x + noise, levels, labels=False) * 0.5
    (edge,) = fit(pd.DataFrame({"x": x, "a": score})).result_.edges
    assert edge.source == "x" or edge.direction == "undetermined"


def gappy(frame):
    return frame.mask(np.random.default_rng(200).random(frame.shape) < 0.1)


def test_scattered_gaps_cost_no_edge_and_little_strength():
    frame = simulate("gp", 8, 12, 1000, seed=200).frame
    whole, learner = edges(fit(frame)), fit(gappy(frame))
    assert set(map(frozenset, edges(learner))) == set(map(frozenset, whole))
    ratios = [e.strength / whole[p].strength for p, e in edges(learner).items() if p in whole]
    assert np.abs(np.subtract(ratios, 1)).mean() < 0.15
    assert "missing at random" in notice(learner, "missing_cells_used").message


def test_gaps_in_a_mediator_add_no_edge_round_it():
    assert set(edges(fit(gappy(chain(2000))))) == {("a", "b"), ("b", "c")}


def test_gaps_add_no_edge_between_independent_columns():
    frames = [simulate("linear", 10, 0, 500, seed).frame for seed in range(200, 204)]
    assert sum(len(edges(fit(gappy(frame)))) for frame in frames) <= 2


def test_experiments_fix_the_directions_of_straight_lines():
    truth = simulate("linear", 5, 6, 10, seed=200)
    rng = np.random.default_rng(200)
    frame = pd.concat(
        truth.draw(200, seed, do={name: rng.normal(1, 1, 200)}).assign(set=name)
        for seed, name in enumerate(truth.frame)
    )
    reading = Reading(condition="set", targets={name: [name] for name in truth.frame})
    found = edges(fit(table_from_frame(frame, reading)))
    assert set(found) == set(truth.edges)
    assert {edge.direction for edge in found.values()} == {"data"}


def test_a_variable_that_is_always_set_takes_no_cause():
    reading = Reading(condition="arm", targets={"low": ["b"], "high": ["b"]})
    table = table_from_frame(chain().assign(arm=["low", "high"] * 200), reading)
    with pytest.raises(NedagError, match="a → b cannot be fitted"):
        fit(table, {"required": [["a", "b"]]})
    learner = fit(table)
    assert edges(learner)["b", "c"].direction == "knowledge"
    assert learner.graph_.in_degree("b") == 0
    assert notice(learner, "too_few_values").columns == ["b"]
