"""The final fit of one variable on its chosen parents, with no penalty and no bound from knowledge.

It only reads the problem, so the variables can be fitted side by side in threads.
"""

from dataclasses import dataclass

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.model.choices import fit_choice
from nedag.model.data import Data
from nedag.model.equation import Design
from nedag.model.joint import Joint
from nedag.model.posterior import Posterior, posterior
from nedag.model.strengths import STRONGEST, held, slopes_of
from nedag.model.terms import term_of
from nedag.model.weigh import weigh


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
    data: Data,
    target: int,
    parents: tuple[int, ...],
    joint: bool = True,
    given: Hyperparameters | None = None,
) -> Family:
    """With `joint`, a joint block is tried. Hyperparameters that are `given` stand."""
    rows = data.family_rows(target, parents)
    if data.variables[target].kind != "numeric":
        chosen = fit_choice(data, target, parents, joint, rows)
        nats, found = chosen.nats, chosen.posterior
        strengths = slopes = slopes_of(data, found)
        fitted = Hyperparameters(slopes, chosen.lengthscales, found.noise)
    else:
        weighed = weigh(data, target, parents, joint, rows)
        amplitudes, lengthscales = np.array(
            [(b.amplitude, b.lengthscale) for b in weighed.blocks]
        ).T
        fitted = given or Hyperparameters(amplitudes, lengthscales, 1.0)
        found = _posterior(data, target, parents, fitted, weighed.joint, rows)
        if given is None:
            fitted = Hyperparameters(amplitudes * np.sqrt(found.noise), lengthscales, found.noise)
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


def evidence(
    data: Data, target: int, parents: tuple[int, ...], joint: bool = True, rows: Ints | None = None
) -> Floats:
    """The nats lost without each parent, by default on the rows that have the whole family."""
    rows = data.family_rows(target, parents) if rows is None else rows
    if data.variables[target].kind == "numeric":
        return weigh(data, target, parents, joint, rows).nats
    return fit_choice(data, target, parents, joint, rows).nats
