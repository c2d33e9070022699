import numpy as np
import pytest
import torch

from nedag.gp.basis import Basis
from nedag.gp.blocks import Priors
from nedag.gp.exact import ExactLikelihood, Rows
from nedag.gp.fast import FastLikelihood
from nedag.gp.grid import LINEAR
from nedag.gp.moments import Moments

KINDS = ["numeric", "numeric", "binary", "categorical", "numeric"]
PARENTS = {4: (0, 1, 2, 3), 1: (0,), 0: ()}
WIDTH = 32


@pytest.fixture(scope="module", params=["complete", "gappy"])
def values(request):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((250, 5))
    x[:, 1] += np.sin(2 * x[:, 0])
    x[:, 2], x[:, 3] = x[:, 2] > 0.3, rng.integers(0, 3, 250)
    x[:, 4] = 0.4 * x[:, 4] + x[:, 0] ** 2 + np.tanh(x[:, 1]) + x[:, 2] + (x[:, 3] == 1)
    if request.param == "gappy":
        x[rng.random(x.shape) < 0.1] = np.nan
    for j in (0, 1, 2, 4):
        x[:, j] = (x[:, j] - np.nanmean(x[:, j])) / np.nanstd(x[:, j])
    return x


def moments_of(values):
    bases = [Basis(x, kind) for x, kind in zip(values.T, KINDS, strict=True)]
    return Moments(values, ~np.isnan(values), bases, WIDTH)


def fast(values):
    moments = moments_of(values)
    return FastLikelihood([moments.regression(j, own) for j, own in PARENTS.items()], WIDTH)


def exact(values):
    return ExactLikelihood(
        [Rows(values[:, j], values[:, own], [KINDS[k] for k in own]) for j, own in PARENTS.items()]
    )


def point(lengthscale):
    parts = ([0.9, 0.4, 0.3, 0.5, 0.7], [np.log(lengthscale)] * 5, [-1.5, -0.4, 0.1])
    return [torch.tensor(part, dtype=torch.float64, requires_grad=True) for part in parts]


@pytest.mark.parametrize("lengthscale", [0.3, 0.7, 1.5, 4.0, LINEAR])
def test_the_fast_loss_and_gradient_match_the_exact_ones(values, lengthscale):
    at = point(lengthscale)
    ours, truth = fast(values)(*at), exact(values)(*at)
    assert ours.detach().numpy() == pytest.approx(truth.detach().numpy(), abs=0.05)
    gradients = [torch.cat(torch.autograd.grad(loss.sum(), at)).numpy() for loss in (ours, truth)]
    assert gradients[0] == pytest.approx(gradients[1], rel=0.01, abs=0.1)


@pytest.mark.parametrize("build", [fast, exact])
def test_gradients_match_differences(values, build):
    likelihood = build(values)
    assert torch.autograd.gradcheck(likelihood, point(0.8), eps=1e-5, atol=1e-3, fast_mode=True)


def test_the_closed_form_score_is_the_likelihood_at_its_best_noise(values):
    moments = moments_of(values)
    with_parents, without = moments.regression(4, PARENTS[4]), moments.regression(4, ())
    priors = Priors(moments.bases, (0.5, 1.0, 2.0), WIDTH)
    fit, alone = priors.fit(PARENTS[4], with_parents), priors.fit((), without)
    parts = (
        fit.amplitudes * np.sqrt(fit.noise),
        np.log(fit.lengthscales),
        np.log([fit.noise, alone.noise]),
    )
    losses = FastLikelihood([with_parents, without], WIDTH)(*map(torch.from_numpy, parts))
    assert fit.score > 100
    assert fit.score == pytest.approx(float(losses[1] - losses[0]), abs=0.01)


def test_a_parents_gain_is_what_the_score_loses_without_it(values):
    moments = moments_of(values)
    priors = Priors(moments.bases, (0.5, 1.0, 2.0), WIDTH)
    fit = priors.fit(PARENTS[4], moments.regression(4, PARENTS[4]), sweeps=2)
    rest = priors.fit((0, 1, 2), moments.regression(4, (0, 1, 2)), sweeps=2)
    assert fit.gains[3] == pytest.approx(fit.score - rest.score, abs=1.0)
