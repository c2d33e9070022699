"""The likelihoods that the paper's optimiser works on, for any part of its candidate edges."""

from collections.abc import Sequence

import numpy as np

from nedag.arrays import Bools, Floats, Ints
from nedag.constraints import Parents, parents_in
from nedag.model.data import Data
from nedag.model.family import Family, Hyperparameters, fit_family
from nedag.model.grid import LINEAR
from nedag.model.sums import centred_gram, slices, values_of
from nedag.paper.block_priors import blocks_of
from nedag.paper.fast import FastLikelihood, Regression
from nedag.paper.likelihood import Likelihood
from nedag.paper.solver import solve

_MOST_COLUMNS = 8  # for the levels of a categorical target


class Moments:
    """Each variable's Gram matrix with its candidate parents, over its own rows among the first.

    A missing parent counts as having its average effect.
    """

    def __init__(self, data: Data, candidates: Bools, width: int, rows: int) -> None:
        self._bases, self._width, self._whole = data.bases, width, []
        tables = [basis.table_of(blocks_of(basis, width) * width) for basis in data.bases]
        for j, sources in enumerate(parents_in(candidates)):
            own = _rows(data, j)[:rows]
            x, basis = data.values[own, j], data.bases[j]
            target = values_of(x)
            if basis.kind == "categorical":
                target = basis.stencil(x), basis.table[:, :_MOST_COLUMNS]
            stencils = [data.bases[k].stencil(data.values[own, k]) for k in sources]
            blocks = [target[1], *(tables[k] for k in sources)]
            gram = centred_gram([target[0], *stencils], blocks)[0]
            places = slices([table.shape[1] for table in blocks])
            self._whole.append((gram, len(own), dict(zip((j, *sources), places, strict=True))))

    def likelihood(self, parents: Parents) -> Likelihood:
        regressions = []
        for j, (own, (gram, rows, places)) in enumerate(zip(parents, self._whole, strict=True)):
            kept = np.concatenate([np.arange(places[k].start, places[k].stop) for k in (j, *own)])
            bases = [self._bases[k] for k in own]
            regressions.append(Regression(bases, gram[kept][:, kept], rows, places[j].stop))
        return FastLikelihood(regressions, self._width)


def whole_exact_likelihood(data: Data, parents: Parents) -> Likelihood:
    """Of every variable, on the rows that `Moments` gives it."""
    return exact_likelihood(data, [(j, own, _rows(data, j)) for j, own in enumerate(parents)])


def exact_likelihood(
    data: Data, families: Sequence[tuple[int, tuple[int, ...], Ints]]
) -> Likelihood:
    """Of some variables, each given with its parents and its rows."""
    from nedag.paper.exact import ExactLikelihood, Rows  # PyTorch is slow to import

    variables = []
    for j, parents, rows in families:
        x, basis = np.nan_to_num(data.values[rows, j]), data.bases[j]
        columns: Floats = x[:, None]
        if basis.kind == "categorical":
            columns = basis.features(x, min(basis.rank, _MOST_COLUMNS))
        kinds = [data.bases[k].kind for k in parents]
        variables.append(Rows(rows, columns, data.values[:, parents], kinds))
    return ExactLikelihood(variables)


def _rows(data: Data, target: int) -> Ints:
    own = np.flatnonzero(data.own[:, target])
    return own if len(own) > 1 else np.arange(len(data.own))


def refit_exactly(data: Data, target: int, family: Family) -> Family:
    """L-BFGS-B on the exact likelihood, over the logarithms, from the closed form's choice."""
    if data.variables[target].kind != "numeric" or family.posterior.equation.design.joint:
        return family
    parents, start = family.parents, family.fitted
    rows = data.family_rows(target, parents)
    likelihood, count = exact_likelihood(data, [(target, parents, rows)]), len(parents)
    ranges = np.array(
        [data.bases[k].priors.lengthscales.take([0, -2], mode="wrap") for k in parents]
    )
    ranges[start.lengthscales == LINEAR] = LINEAR

    def objective(x: Floats) -> tuple[float, Floats]:
        losses, gradient = likelihood(np.exp(x[:count]), x[count:-1], x[-1:])
        gradient[:count] *= np.exp(x[:count])
        return losses[0], gradient

    found = solve(
        objective,
        np.log([*start.strengths, *start.lengthscales, start.noise]),
        np.log([*start.strengths / 10, *ranges[:, 0], start.noise / 2]),
        np.log([*start.strengths * 10, *ranges[:, 1], start.noise * 2]),
        np.append(np.full(2 * count, 4.0), len(rows) / 2),
        200,
        tolerance=5e-3 / len(rows),
    )
    strengths, lengthscales = np.exp(found.x[:-1]).reshape(2, count)
    lengthscales[start.lengthscales == LINEAR] = LINEAR
    given = Hyperparameters(strengths, lengthscales, np.exp(found.x[-1]), found.out_of_steps)
    return fit_family(data, target, parents, False, given)
