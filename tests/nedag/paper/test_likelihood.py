from dataclasses import replace

import numpy as np
import pytest

from nedag.constraints import adjacency
from nedag.dataset import Dataset, Variable
from nedag.model.basis import centred_gram
from nedag.model.data import prepare
from nedag.model.family import fit_family
from nedag.model.linalg import centred
from nedag.paper.likelihood import Moments, exact_likelihood, whole_exact_likelihood
from nedag.paper.optimiser import LONGEST, Cyclicity, refit_exactly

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


@pytest.mark.parametrize("lengthscale", [0.3, 1.5, LONGEST])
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


def test_the_model_has_gpytorchs_best_hyperparameters_and_evidence(data):
    def exact(parents):
        family = fit_family(data, 4, parents, joint=False)
        best, rows = refit_exactly(data, 4, family).fitted, data.family_rows(4, PARENTS[4])
        at = best.strengths, np.log(best.lengthscales.clip(0, LONGEST)), np.log([best.noise])
        kernels = zip(parents, best.strengths, best.lengthscales, strict=True)
        prior = sum(data.bases[k].prior(WIDTH).log_density(*own) for k, *own in kernels)
        return family, best, prior - exact_likelihood(data, [(4, parents, rows)])(*at)[0][0]

    data = replace(data, own=data.own & ~np.isnan(data.values).any(axis=1, keepdims=True))
    family, best, score = exact((0, 1, 2, 3))
    assert np.isfinite(best.lengthscales[0])
    assert family.fitted.strengths == pytest.approx(best.strengths, rel=0.1)
    assert family.fitted.lengthscales == pytest.approx(best.lengthscales, rel=0.15)
    assert family.fitted.noise == pytest.approx(best.noise, rel=0.03)
    assert family.evidence[3] == pytest.approx(score - exact((0, 1, 2))[2], rel=0.03)


def test_sums_on_the_grid_give_the_features_gram_matrix(data):
    rows = np.random.default_rng(0).integers(0, 250, 2500)
    stencils = [b.stencil(x[rows]) for b, x in zip(data.bases, data.values.T, strict=True)]
    tables = [basis.table for basis in data.bases]
    plain = [data.bases[k].grid.interpolate(tables[k], data.values[rows, k]) for k in (0, 1, 2)]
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
