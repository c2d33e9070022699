from dataclasses import replace

import numpy as np
import pytest
from scipy.linalg import block_diag
from scipy.optimize import minimize

from nedag.constraints import adjacency
from nedag.dataset import Dataset, Variable
from nedag.model.additive import settle
from nedag.model.data import prepare
from nedag.model.grid import LINEAR
from nedag.model.logit import INTERCEPT_PRECISION, derivatives, laplace, log_chances
from nedag.model.logit_priors import contrasts_for
from nedag.model.sums import centred, centred_gram
from nedag.model.weigh import gram_of
from nedag.paper.cyclicity import Cyclicity
from nedag.paper.likelihoods import Moments, whole_exact_likelihood

KINDS = ["numeric", "numeric", "binary", "categorical", "numeric"]
PARENTS = [(), (0,), (), (2,), (0, 1, 2, 3)]
WIDTH = 32


@pytest.fixture(scope="module", params=["complete", "gappy"])
def data(request):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((250, 5))
    x[:, 1] += np.sin(2 * x[:, 0])
    x[:, 2], x[:, 3] = x[:, 2] > 0.3, rng.integers(0, 4, 250)
    x[:, 4] = 0.4 * x[:, 4] + x[:, 0] ** 2 + np.tanh(x[:, 1]) + x[:, 2] + (x[:, 3] == 1)
    if request.param == "gappy":
        x[rng.random(x.shape) < 0.1] = np.nan
    variables = [
        Variable(name, kind, tuple("wxyz") * (kind == "categorical"))
        for name, kind in zip("abcde", KINDS, strict=True)
    ]
    data = prepare(Dataset(tuple(variables), x, np.arange(250)), 0)
    order = np.argsort(data.names)
    columns = {
        name: getattr(data, name)[..., order] for name in ("values", "own", "centres", "scales")
    }
    return replace(data, variables=tuple(data.variables[j] for j in order), **columns)


def fast(data, parents=PARENTS, width=WIDTH):
    return Moments(data, adjacency(parents), width, 250).likelihood(parents)


def point(lengthscale):
    strengths, noise = [0.7, 0.2, 0.9, 0.4, 0.3, 0.5], [0.1, -0.4, 0.0, -0.1, -1.5]
    return np.array(strengths), np.log(np.full(6, lengthscale)), np.array(noise)


@pytest.mark.parametrize("lengthscale", [0.3, 0.7, 1.5, 4.0, LINEAR])
def test_the_fast_loss_and_gradient_match_the_exact_ones(data, lengthscale):
    at = point(lengthscale)
    ours, truth = fast(data)(*at), whole_exact_likelihood(data, PARENTS)(*at)
    assert ours[0] == pytest.approx(truth[0], abs=0.05)
    assert ours[1] == pytest.approx(truth[1], rel=0.01, abs=0.1)


def test_gradients_match_differences_where_a_category_fills_two_blocks(data):
    likelihood, at = fast(data, width=2), np.concatenate(point(0.8))

    def loss(x):
        return likelihood(*np.split(x, [6, 12]))[0].sum()

    differences = [(loss(at + step) - loss(at - step)) / 2e-5 for step in 1e-5 * np.eye(len(at))]
    assert likelihood(*point(0.8))[1] == pytest.approx(differences, abs=1e-3)


def test_the_closed_form_finds_the_likelihoods_top_and_what_each_parent_adds(data):
    def settled(parents):
        rows, bases = np.flatnonzero(data.own[:, 4]), [data.bases[k] for k in parents]
        gram = gram_of(data, 4, parents, [basis.table for basis in bases], rows)[0]
        blocks = settle(gram, [basis.priors for basis in bases], len(rows))
        factor = block_diag(*(block.factor for block in blocks))
        inner, b = factor.T @ gram[1:, 1:] @ factor, factor.T @ gram[1:, 0]
        noise = (gram[0, 0] - b @ np.linalg.solve(inner + np.eye(len(b)), b)) / (len(rows) - 1)
        amplitudes, lengthscales = np.array([(b.amplitude, b.lengthscale) for b in blocks]).T
        at = amplitudes * np.sqrt(noise), np.log(lengthscales), np.log(np.full(5, noise))
        losses, gradient = fast(data, [()] * 4 + [parents])(*at)
        return blocks, losses[4], gradient[: len(parents)] * at[0]

    blocks, loss, slopes = settled((0, 1, 2, 3))
    assert slopes == pytest.approx(0, abs=0.5)
    assert blocks[3].gain == pytest.approx(settled((0, 1, 2))[1] - loss, rel=0.03)


def test_sums_on_the_grid_give_the_features_gram_matrix(data):
    rows = np.random.default_rng(0).integers(0, 250, 2500)
    stencils = [b.stencil(x[rows]) for b, x in zip(data.bases, data.values.T, strict=True)]
    tables = [basis.table for basis in data.bases]
    plain = [data.bases[k].grid.weights(data.values[rows, k]) @ tables[k] for k in (0, 1, 2)]
    levels = (data.values[rows, 3, None] == np.arange(4)) @ tables[3]
    gram, mean = centred(np.hstack([*plain, levels]))
    found = centred_gram(stencils[:4], tables[:4])
    assert found[0] == pytest.approx(gram, abs=1e-4)
    assert found[1] == pytest.approx(mean, abs=1e-8)


def test_the_series_for_cyclicity_is_the_matrix_power():
    rng = np.random.default_rng(0)
    squares = rng.exponential(size=(12, 12)) * (rng.random((12, 12)) < 0.2) * (1 - np.eye(12))
    step = np.eye(12) + squares / 12
    h, slopes = Cyclicity(*np.nonzero(squares), 12)(squares[squares > 0])
    assert h == pytest.approx(np.trace(np.linalg.matrix_power(step, 12)) - 12)
    assert slopes == pytest.approx(np.linalg.matrix_power(step, 11).T[squares > 0], abs=1e-7)
    assert h > 0


@pytest.mark.parametrize("count", [2, 3], ids=["some contrasts", "all contrasts"])
def test_the_logits_mode_and_curvature_match_a_plain_optimiser(count):
    rng = np.random.default_rng(0)
    features, counts = rng.standard_normal((40, 3)), rng.poisson(1.0, (40, 4)) * 1.0
    contrasts = contrasts_for(features, counts, count)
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
