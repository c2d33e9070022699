"""Seeded runs that fail if the learner gets clearly worse."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.simulate import simulate
from nedag.compare import compare_graphs
from tests.support.learning import edges, fit


def shd(frame, truth, **settings):
    return compare_graphs(list(edges(fit(frame, **settings))), truth).shd


@pytest.mark.parametrize(
    ("mechanism", "d", "noise", "most"),
    [("gp", 20, "gaussian", 2), ("linear", 8, "exponential", 2), ("mlp", 8, "gaussian", 6)],
)
def test_simulated_graphs_are_recovered(mechanism, d, noise, most):
    truths = [simulate(mechanism, d, 2 * d, 1000, seed, noise=noise) for seed in (200, 201, 202)]
    assert np.mean([shd(truth.frame, truth.edges) for truth in truths]) <= most


def test_the_papers_method_finds_most_of_a_small_graph():
    truth = simulate("gp", 5, 6, 500, seed=200)
    assert shd(truth.frame, truth.edges, method="paper", edges=6) <= 2


@pytest.mark.parametrize("noise", ["gaussian", "lognormal", "t"])
def test_independent_columns_get_next_to_no_edges(noise):
    frames = [simulate("linear", 20, 0, 500, seed, noise=noise).frame for seed in range(200, 208)]
    assert np.mean([shd(frame, []) for frame in frames]) <= 0.5


def test_sine_strengths_match_their_closed_form():
    truth = simulate("sine", 6, 8, 1000, seed=200)
    found = edges(fit(truth.frame))
    ratios = [found[e].strength_raw for e in truth.edges] / truth.strengths[truth.adjacency]
    assert np.abs(np.log(ratios)).mean() < 0.25


@pytest.mark.parametrize(
    ("curve", "slope", "shape"),
    [
        (lambda x: -2 * x, lambda x: 2 + 0 * x, "falling"),
        (np.square, lambda x: 2 * x, "non-monotone"),
        (lambda x: 2 * np.tanh(x), lambda x: 2 / np.cosh(x) ** 2, "rising"),
        (np.exp, np.exp, "rising"),
    ],
)
def test_one_curve_has_its_true_slope(curve, slope, shape):
    x, noise = np.random.default_rng(200).standard_normal((2, 1000))
    frame = pd.DataFrame({"x": 10 * x, "y": curve(x) + 0.5 * noise})
    edge = edges(fit(frame, {"tiers": [["x"], ["y"]]}))["x", "y"]
    truth = np.sqrt(np.mean(slope(x) ** 2)) / 10
    assert edge.slope_rms == pytest.approx(truth, rel=0.1)
    assert 0.5 < edge.strength_raw / truth < 2
    assert edge.shape == shape


def test_noise_that_grows_with_the_level_does_not_reverse_an_edge():
    x, noise = np.random.default_rng(200).standard_normal((2, 1000))
    frame = pd.DataFrame({"x": x, "a": x + 0.5 * np.logaddexp(0, 1 + 1.2 * x) * noise})
    assert set(edges(fit(frame))) == {("x", "a")}


def test_causes_that_only_act_together_are_found_and_predict():
    a, b, noise = np.random.default_rng(200).uniform(-1, 1, (3, 800))
    learner = fit(pd.DataFrame({"a": a, "b": b, "y": 3 * a * b + 0.3 * noise}))
    assert set(edges(learner)) == {("a", "y"), ("b", "y")}
    y = learner.result_.nodes[2]
    assert y.parents_interact
    assert y.r2_held_out > 0.9
    assert edges(learner)["a", "y"].slope_rms == pytest.approx(3 * b.std(), rel=0.1)
