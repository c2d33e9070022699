"""The final fit of one variable on its chosen parents, with no penalty and no bound from knowledge.

It only reads the problem, so the variables can be fitted side by side in threads.
"""

from dataclasses import dataclass

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.fitted.equation import Design
from nedag.gp.grid import LINEAR
from nedag.gp.joint import Joint
from nedag.learn.choices import fit_choice
from nedag.learn.likelihoods import exact_likelihood
from nedag.learn.posterior import Posterior, posterior
from nedag.learn.prepare import Data
from nedag.learn.problem import Problem
from nedag.learn.solver import solve
from nedag.learn.strengths import STRONGEST, held, slopes_of
from nedag.learn.terms import term_of
from nedag.learn.weigh import weigh

_EXACT_STEPS = 200


@dataclass(frozen=True)
class Hyperparameters:
    """One variable's: σ/ℓ and ℓ for each parent, and the noise variance."""

    strengths: Floats
    lengthscales: Floats
    noise: float
    stopped_early: bool = False


@dataclass(frozen=True)
class Family:
    """For each parent, on standardised data: its strength, its slope and its evidence in nats.

    The strength is σ/ℓ. Where either end is categorical, or the target is yes/no, it is the slope.
    """

    parents: tuple[int, ...]
    strengths: Floats
    slopes: Floats
    evidence: Floats
    fitted: Hyperparameters
    posterior: Posterior


def fit_family(
    problem: Problem,
    target: int,
    parents: tuple[int, ...],
    interact: bool,
    given: Hyperparameters | None = None,
) -> Family:
    """With `interact`, a joint block is tried. Hyperparameters that are `given` stand."""
    data = problem.data
    rows = data.family_rows(target, parents)
    if data.variables[target].kind != "numeric":
        chosen = fit_choice(data, target, parents, interact, rows)
        nats, found = chosen.nats, chosen.posterior
        strengths = slopes = slopes_of(data, found)
        fitted = Hyperparameters(slopes, chosen.lengthscales, found.noise)
    else:
        weighed = weigh(data, target, parents, interact, rows)
        amplitudes, lengthscales = np.array(
            [(b.amplitude, b.lengthscale) for b in weighed.blocks]
        ).T
        fitted = given or Hyperparameters(amplitudes, lengthscales, 1.0)
        found = _posterior(data, target, parents, fitted, weighed.joint, rows)
        if given is None:
            fitted = Hyperparameters(amplitudes * np.sqrt(found.noise), lengthscales, found.noise)
        if given is None and problem.settings.likelihood == "exact" and weighed.joint is None:
            fitted = _exactly(data, target, parents, fitted, rows)
            found = _posterior(data, target, parents, fitted, None, rows)
        nats, slopes = weighed.nats, slopes_of(data, found)
        strengths = held(fitted.strengths, slopes, nats)
    if given is not None:
        strengths, fitted = given.strengths, given
    strengths = np.where([data.variables[k].level_count for k in parents], slopes, strengths)
    return Family(parents, strengths.clip(0, STRONGEST), slopes, nats.clip(0), fitted, found)


def _posterior(
    data: Data,
    target: int,
    parents: tuple[int, ...],
    fitted: Hyperparameters,
    joint: Joint | None,
    rows: Ints,
) -> Posterior:
    priors = zip(
        parents, fitted.strengths / np.sqrt(fitted.noise), fitted.lengthscales, strict=True
    )
    terms = tuple(term_of(k, data.bases[k], amplitude, ell) for k, amplitude, ell in priors)
    return posterior(data, target, Design.of(terms, joint), rows)


def _exactly(
    data: Data, target: int, parents: tuple[int, ...], start: Hyperparameters, rows: Ints
) -> Hyperparameters:
    """L-BFGS-B on the exact likelihood, over the logarithms, from the closed form's choice."""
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
        _EXACT_STEPS,
        tolerance=5e-3 / len(rows),
    )
    strengths, lengthscales = np.exp(found.x[:-1]).reshape(2, count)
    lengthscales[start.lengthscales == LINEAR] = LINEAR
    return Hyperparameters(strengths, lengthscales, np.exp(found.x[-1]), found.out_of_steps)
