"""What real tables bring: gaps, blurred readings, categories, and an expert's guesses."""

import numpy as np
import pandas as pd
import pytest

from benchmarks import flaws
from benchmarks.simulate import simulate
from tests.support.learning import chain, edges, fit, gaussian_chain


def links(learner):
    return {frozenset(pair) for pair in edges(learner)}


def marks(learner):
    return {pair: edge.direction for pair, edge in edges(learner).items()}


@pytest.mark.parametrize("share", [0.1, 0.25])
@pytest.mark.parametrize("seed", range(3))
def test_missing_cells_add_no_edge_and_fix_no_direction(share, seed):
    frame = gaussian_chain(n=2000, seed=seed)
    learner = fit(frame.mask(np.random.default_rng(9).random(frame.shape) < share))
    assert links(learner) == {frozenset("ab"), frozenset("bc")}
    assert set(marks(learner).values()) == {"undetermined"}


def test_cells_that_are_missing_where_another_column_is_high_keep_the_skeleton():
    made = simulate("gp", 10, 15, 1000, 0)
    gapped = flaws.with_dependent_gaps(made.frame, 0.25, np.random.default_rng(0))
    assert len(links(fit(gapped)) ^ links(fit(made.frame))) <= 2


def test_a_direction_that_rests_on_a_misfit_is_far_from_sure():
    rng = np.random.default_rng(0)
    cause = rng.lognormal(size=1500)
    learner = fit(pd.DataFrame({"cause": cause, "effect": cause * rng.lognormal(0, 0.6, 1500)}))
    (edge,) = edges(learner).values()
    assert edge.direction == "undetermined"
    assert edge.direction_chance < 0.8


def test_a_curve_and_a_collider_still_fix_directions():
    assert marks(fit(chain())) == {("a", "b"): "data", ("b", "c"): "data"}
    a, b, noise = np.random.default_rng(0).normal(size=(3, 500))
    collider = fit(pd.DataFrame({"a": a, "b": b, "c": a + b + noise}))
    assert marks(collider) == {("a", "c"): "data", ("b", "c"): "data"}
    assert not any(edge.leaning for edge in edges(collider).values())


def test_a_guess_stands_against_a_leaning_and_no_disagreement_is_told():
    rng = np.random.default_rng(0)
    cause = rng.lognormal(size=1500)
    frame = pd.DataFrame({"cause": cause, "effect": cause * rng.lognormal(0, 0.6, 1500)})
    (leaned,) = edges(fit(frame))
    for kind in ("initial", "required"):
        learner = fit(frame, {kind: [leaned[::-1]]})
        assert list(edges(learner)) == [leaned[::-1]]
        assert not learner.result_.graph.disagreements


def test_a_guess_yields_to_a_direction_that_the_data_fix():
    learner = fit(chain(), {"initial": [["b", "a"]], "confidence": [["b", "a", 0.99]]})
    assert ("a", "b") in edges(learner)
    assert [d.kind for d in learner.result_.graph.disagreements] == ["guess_reversed"]


def test_confidence_decides_a_weak_edge():
    x, noise = np.random.default_rng(0).normal(size=(2, 400))
    noise -= x * (x @ noise) / (x @ x)
    frame = pd.DataFrame({"x": x, "y": 0.11 * x + noise})

    def found(p):
        return list(edges(fit(frame, {"initial": [["x", "y"]], "confidence": [["x", "y", p]]})))

    assert (list(edges(fit(frame))), found(0.2), found(0.9)) == ([], [], [("x", "y")])


def test_measurement_error_makes_shortcuts_only_where_every_link_is_asked_for():
    truth = gaussian_chain("abcdefgh", n=2000)
    frame = flaws.with_error(truth, np.random.default_rng(0))
    balanced, every = (links(fit(frame, detail=detail)) for detail in ("balanced", "all"))
    assert balanced >= {frozenset(pair) for pair in zip("abcdefg", "bcdefgh", strict=True)}
    assert len(balanced) < len(every) - 2


def test_a_category_can_be_an_effect_and_its_curves_are_probabilities():
    rng = np.random.default_rng(0)
    marker, other = rng.normal(size=(2, 900))
    odds = np.outer(marker, [-2, 0, 2]) + np.outer(other, [0, 2, 0]) + rng.gumbel(size=(900, 3))
    diagnosis = np.array(["flu", "cold", "none of these"])[odds.argmax(axis=1)]
    frame = pd.DataFrame({"marker": marker, "other": other, "diagnosis": diagnosis})
    for knowledge in (None, {"required": [["marker", "diagnosis"]]}):
        learner = fit(frame, knowledge)
        assert set(edges(learner)) == {("marker", "diagnosis"), ("other", "diagnosis")}
    assert "knowledge" not in marks(fit(frame)).values()
    curve = learner.model_.curve("marker", "diagnosis")
    assert 0 <= min(curve.low) < max(curve.high) <= 1
