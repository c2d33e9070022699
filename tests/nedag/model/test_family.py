import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit, softmax

from nedag.model.equation import log_chances
from nedag.model.hyperparameters import LENGTHSCALES
from nedag.model.logit import INTERCEPT_PRECISION, derivatives, laplace, leading_contrasts
from tests.support.families import family
from tests.support.learning import edges, fit


def test_clustered_values_give_no_absurd_strength():
    """Sixty recipes, each measured ten times, whose outcome no smooth curve explains."""
    rng = np.random.default_rng(0)
    recipes = np.column_stack([rng.lognormal(0, 1.5, 60), rng.integers(0, 6, 60), rng.random(60)])
    frame = pd.DataFrame(np.repeat(recipes, 10, axis=0), columns=["a", "b", "y"])
    found = family(frame.assign(y=frame.y + 0.01 * rng.normal(size=600)), "y", "ab")
    assert found.evidence.max() > 10
    assert found.strengths.max() < 10


def test_a_curve_must_earn_its_bends():
    x, noise = np.random.default_rng(0).standard_normal((2, 40, 90))
    frames = [pd.DataFrame({"x": a, "y": 0.5 * a + e}) for a, e in zip(x, noise, strict=True)]
    found = [family(frame, "y", "x") for frame in frames]
    assert sum(np.isfinite(own.fitted.lengthscales[0]) for own in found) <= 1
    assert max(own.strengths[0] for own in found) < 0.8


def test_a_weak_wiggle_is_no_thicker_than_a_clear_line_in_a_real_study(shared_data):
    frame = pd.read_csv(shared_data / "studies/keeley/data.csv")
    found = family(frame, "rich", ["distance", "abiotic", "hetero", "cover"])
    assert found.strengths.max() < 1.5 * found.strengths[found.evidence.argmax()]


def test_length_scales_follow_the_curve_and_lie_on_no_bound():
    x, noise = np.random.default_rng(0).standard_normal((2, 800))
    frames = [pd.DataFrame({"x": x, "y": np.sin(b * x) + 0.3 * noise}) for b in (1, 2, 3, 5)]
    found = np.array([family(frame, "y", "x").fitted.lengthscales[0] for frame in frames])
    assert np.all(np.diff(found) < 0)
    assert np.abs(np.log(found[:, None] / LENGTHSCALES)).min() > 1e-4


def test_only_the_causes_that_act_together_share_the_joint_kernel():
    a, b, c, noise = np.random.default_rng(0).standard_normal((4, 600))
    frame = pd.DataFrame({"a": a, "b": b, "c": c, "y": a * b + 0.2 * c + 0.2 * noise})
    found = family(frame, "y", "abc")
    assert found.slopes == pytest.approx([1, 1, 0.2], rel=0.2)
    assert found.strengths == pytest.approx(found.slopes, rel=0.5)
    assert list(found.joint_strengths > 0.5) == [True, True, False]
    assert np.all(found.evidence > [700, 700, 150])


def test_the_joint_kernel_is_steeper_in_the_cause_that_matters_more():
    a, b, noise = np.random.default_rng(0).standard_normal((3, 1000))
    found = family(
        pd.DataFrame({"a": a, "b": b, "y": np.sin(2.5 * a) * b + 0.2 * noise}), "y", "ab"
    )
    assert found.strengths[0] / found.strengths[1] == pytest.approx(2.5, rel=0.3)


def test_the_joint_kernel_is_gpytorchs():
    import gpytorch
    import torch

    a, b, noise = np.random.default_rng(0).standard_normal((3, 200))
    frame = pd.DataFrame({"a": a, "b": b, "y": a * b + 0.4 * noise})
    frame = (frame - frame.mean()) / frame.std(ddof=0)
    design, points = (
        family(frame, "y", "ab").posterior.equation.design,
        frame[["a", "b"]].to_numpy(),
    )
    rbf = gpytorch.kernels.RBFKernel(2).double()
    rbf.lengthscale = torch.tensor(1 / design.joint.relevances)
    features = design.shared(points) / design.joint.amplitude
    exact = rbf(torch.tensor(points)).to_dense().detach().numpy()
    assert np.abs(features @ features.T - exact).max() < 0.01


@pytest.mark.parametrize("settings", [{}, {"method": "paper", "edges": 3}], ids=["auto", "paper"])
def test_only_a_curve_between_numbers_shows_an_amplitude_and_a_length_scale(settings):
    x, *noise = np.random.default_rng(0).standard_normal((4, 300))
    columns = {"curve": x**2 + 0.3 * noise[0], "line": x + noise[1], "yes": x**2 + noise[2] > 1}
    knowledge = {"required": [["x", name] for name in columns]}
    found = edges(fit(pd.DataFrame({"x": x} | columns), knowledge, **settings))
    assert found["x", "curve"].amplitude > 0.5 < found["x", "curve"].lengthscale
    for name in ("yes", "line") if not settings else ("yes",):
        assert (found["x", name].amplitude, found["x", name].lengthscale) == (None, None)


def test_exact_sums_keep_their_slopes():
    a, b = np.random.default_rng(0).standard_normal((2, 300))
    found = family(pd.DataFrame({"a": a, "b": b, "y": 3 * a + 4 * b}), "y", "ab")
    assert found.strengths == pytest.approx([0.6, 0.8], rel=0.1)


def test_many_rows_give_what_few_do():
    a, b, noise = np.random.default_rng(0).standard_normal((3, 12_000))
    frame = pd.DataFrame({"a": a, "b": b, "y": np.sin(2 * a) + b + 0.5 * noise})
    few, many = family(frame[:2000], "y", "ab"), family(frame, "y", "ab")
    assert many.slopes == pytest.approx(few.slopes, rel=0.05)
    assert many.evidence == pytest.approx(6 * few.evidence, rel=0.1)
    assert many.posterior.r2_held_out == pytest.approx(1 - 0.25 / 1.75, abs=0.01)


def drawn(logits, rng):
    return (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)


def test_a_categorys_evidence_and_strength_are_those_of_its_true_chances():
    rng = np.random.default_rng(0)
    x, idle = rng.standard_normal((2, 2000))

    def logits(x):
        return np.column_stack([2 * x, 1 - x**2, 0 * x])

    level, chances = drawn(logits(x), rng), softmax(logits(x), axis=1)
    frame = pd.DataFrame({"idle": idle, "x": x, "y": np.array(list("pqr"))[level]})
    found, shares = family(frame, "y", ["idle", "x"]), chances.mean(axis=0)
    worth = np.log(chances[np.arange(2000), level] / shares[level]).sum()
    slopes = (softmax(logits(x + 1e-4), axis=1) - chances) / 1e-4
    strength = np.sqrt((slopes**2).sum(axis=1).mean() / (1 - shares @ shares))
    assert found.evidence[0] < 2
    assert worth - 30 < found.evidence[1] < worth + 5
    assert found.strengths == pytest.approx([0, strength], abs=0.08)
    assert 0 < found.posterior.r2 - found.posterior.r2_held_out < 0.02


def test_levels_that_act_only_together_get_their_joint_cells():
    rng = np.random.default_rng(0)
    a, b = rng.integers(0, 3, (2, 900))
    y = np.where(rng.random(900) < 0.8, (a + b) % 3, rng.integers(0, 3, 900))
    names = np.array(list("pqr"))
    found = family(pd.DataFrame({"a": names[a], "b": names[b], "y": names[y]}), "y", "ab")
    assert found.posterior.equation.design.joint is not None
    assert found.evidence.min() > 400
    assert found.strengths == pytest.approx(0.8, abs=0.06)


def test_a_rule_without_exceptions_has_finite_and_clear_evidence():
    x = np.random.default_rng(0).standard_normal(300)
    found = family(pd.DataFrame({"x": x, "y": np.where(x > 0, "yes", "no")}), "y", "x")
    assert 170 < found.evidence[0] < 300 * np.log(2)
    assert found.strengths[0] < 4


def test_a_rare_outcome_is_not_explained_by_noise():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.lognormal(size=(200, 6)), columns=list("abcdef"))
    found = family(frame.assign(y=1 * (rng.random(200) < expit(-3))), "y", "abcdef")
    assert found.evidence.max() < 4


def test_a_category_with_very_many_levels_can_be_an_effect():
    rng = np.random.default_rng(0)
    level, other = rng.integers(0, 60, (2, 1500))
    frame = pd.DataFrame({"x": level + 5 * rng.normal(size=1500), "y": [f"l{i}" for i in level]})
    kinds = {"y": "categorical", "idle": "categorical"}
    found = family(frame.assign(idle=other), "y", ["idle", "x"], kinds=kinds)
    assert found.evidence[0] < 5
    assert found.evidence[1] > 1200


@pytest.mark.parametrize("count", [2, 3], ids=["some contrasts", "all contrasts"])
def test_the_logits_mode_and_curvature_match_a_plain_optimiser(count):
    rng = np.random.default_rng(0)
    features, counts = rng.standard_normal((40, 3)), rng.poisson(1.0, (40, 4)) * 1.0
    contrasts = leading_contrasts(features, counts, count)
    prior = np.append(np.full(4, INTERCEPT_PRECISION), np.ones(3 * count))

    def gradient(theta):
        chances = np.exp(log_chances(features, contrasts, theta))
        return derivatives(features, contrasts, counts, chances)[0] - prior * theta

    def loss(theta):
        return prior @ theta**2 / 2 - (counts * log_chances(features, contrasts, theta)).sum()

    mode, steps = laplace(features, contrasts, counts), 1e-5 * np.eye(len(prior))
    assert loss(mode.theta) == pytest.approx(minimize(loss, 0 * prior).fun, abs=0.01)
    differences = [(gradient(mode.theta - s) - gradient(mode.theta + s)) / 2e-5 for s in steps]
    assert mode.precision == pytest.approx(np.array(differences), abs=1e-4)
