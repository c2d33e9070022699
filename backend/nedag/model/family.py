"""The model of a family: one variable is a constant, a function of each parent, and noise.

Each function is a Gaussian process. Parents that act together share one more. A number has Gaussian
noise, and a variable with levels a multinomial logit. The run, the preview and "why no edge" all
take their evidence from here. Nothing is changed in `data`, so families can be fitted in threads.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from nedag.arrays import Bools, Floats, Ints
from nedag.model.basis import Basis
from nedag.model.data import Data
from nedag.model.equation import SAMPLE_ROWS, Design, Equation, Logit, Posterior
from nedag.model.hyperparameters import CURVE_ODDS
from nedag.model.joint import Joint
from nedag.model.likelihood import JOINT_ROWS, Fit, Gaussian, Likelihood
from nedag.model.logit import Multinomial

_PAIR_LEVEL = 0.02  # of the score tests that put a parent up for the joint kernel
_SLOPE_ROWS = 500


@dataclass(frozen=True)
class Hyperparameters:
    """σ/ℓ and ℓ of each parent's own kernel, and the noise variance. ℓ is ∞ if there is none."""

    strengths: Floats
    lengthscales: Floats
    noise: float
    stopped_early: bool = False


@dataclass(frozen=True)
class Family:
    """For each parent, on standardised data:

    evidence         the nats lost without it
    strengths        √((σ/ℓ)² + joint²); the slope, from a category or into a variable with levels
    joint_strengths  the joint kernel's σ/ℓ in this parent, where that counts in the strength
    slopes           the root-mean-square slope of the fit over the rows
    """

    parents: tuple[int, ...]
    evidence: Floats
    strengths: Floats
    joint_strengths: Floats
    slopes: Floats
    fitted: Hyperparameters
    posterior: Posterior


def evidence(
    data: Data, target: int, parents: tuple[int, ...], joint: bool = True, rows: Ints | None = None
) -> Floats:
    """The nats lost without each parent, by default on the rows that have the whole family."""
    return _fit(data, target, parents, joint, rows)[2]


def fit_family(
    data: Data,
    target: int,
    parents: tuple[int, ...],
    joint: bool = True,
    given: Hyperparameters | None = None,
) -> Family:
    """A joint kernel is kept if it pays, unless `joint` is off. Hyperparameters `given` stand."""
    likelihood, fit, nats = _fit(data, target, parents, joint and given is None, None)
    numeric, own = isinstance(likelihood, Gaussian), fit.blocks[: len(parents)]
    amplitudes, lengthscales = np.array([(block.amplitude, block.lengthscale) for block in own]).T
    if given is not None and numeric:
        amplitudes, lengthscales = given.strengths / np.sqrt(given.noise), given.lengthscales
    kernels = zip(likelihood.bases, parents, amplitudes, lengthscales, strict=True)
    terms = tuple(basis.term(k, a, ell, likelihood.term_width) for basis, k, a, ell in kernels)
    posterior = likelihood.posterior(Design.of(terms, fit.joint), fit)
    slopes, shared, noise = _slopes(data, posterior), np.zeros(len(parents)), posterior.noise
    if numeric:
        fitted = given or Hyperparameters(amplitudes * np.sqrt(noise), lengthscales, noise)
        if fit.joint is not None:
            shared[likelihood.owners] = fit.joint.relevances * fit.joint.amplitude * np.sqrt(noise)
    else:
        strengths = slopes if given is None else given.strengths
        fitted = Hyperparameters(strengths, np.full(len(parents), np.inf), noise)
    category = np.array([basis.kind == "categorical" for basis in likelihood.bases])
    strengths = np.where(category, slopes, np.hypot(fitted.strengths, shared))
    return Family(parents, nats, strengths, shared * ~category, slopes, fitted, posterior)


def _fit(
    data: Data, target: int, parents: tuple[int, ...], joint: bool, rows: Ints | None
) -> tuple[Likelihood, Fit, Floats]:
    """Where only some of the rows are read, the evidence is scaled up to them all."""
    rows = data.family_rows(target, parents) if rows is None else rows
    kind = Gaussian if data.variables[target].kind == "numeric" else Multinomial

    def additive_on(some: Ints) -> tuple[Likelihood, Fit, Floats]:
        likelihood = kind(data, target, parents, some)
        fit = likelihood.fit()
        return likelihood, fit, np.array([likelihood.loss(fit, p) for p in range(len(parents))])

    likelihood, fit, nats = additive_on(rows)
    if joint and len(parents) > 1 and (members := _interacting(likelihood, fit, nats)).sum() > 1:
        own, additive, alone = likelihood, fit, nats
        if kind is Gaussian and len(rows) > JOINT_ROWS:
            own, additive, alone = additive_on(rows[:JOINT_ROWS])
        kernel = Joint.among(own.points, members[own.owners] / np.sqrt(members.sum()), own.centres)
        tuned = own.tuned(kernel, additive)
        together = additive if tuned is None else own.fit(additive, tuned)
        if (gain := together.score - additive.score) > 0:
            # Without one of two such parents, the additive model may be the better one again.
            nats = np.minimum([own.loss(together, p) for p in range(len(parents))], alone + gain)
            likelihood, fit = own, together
    return likelihood, fit, nats.clip(0) * len(rows) / len(likelihood.rows)


def _interacting(likelihood: Likelihood, fit: Fit, nats: Floats) -> Bools:
    """The parents worth a joint kernel: those of no use alone, and pairs that fail a score test.

    The test is of the residuals against products of the two parents' leading features.
    """
    errors, squares = (own[:SAMPLE_ROWS] for own in likelihood.residuals(fit))
    free = ~likelihood.data.context[list(likelihood.parents)]
    widths = free * [basis.rank if basis.kind != "numeric" else 3 for basis in likelihood.bases]
    blocks = [q[:SAMPLE_ROWS, :m] for q, m in zip(likelihood.features, widths, strict=True)]
    x = np.tanh(np.hstack(blocks) / 2)
    x -= x.mean(axis=0)
    statistics = sum(
        ((x.T * error) @ x) ** 2 / ((x.T**2 * square) @ x**2 + 1e-12)
        for error, square in zip(errors.T, squares.T, strict=True)
    )
    owner = np.repeat(np.eye(len(blocks)), [block.shape[1] for block in blocks], axis=0)
    freedom = np.outer(owner.sum(axis=0), owner.sum(axis=0)) * errors.shape[1]
    p = chdtrc(freedom.clip(1), owner.T @ statistics @ owner) + np.eye(len(blocks))
    return free & ((p.min(axis=1) * (free.sum() - 1) < _PAIR_LEVEL) | (nats < CURVE_ODDS))


def _slopes(data: Data, posterior: Posterior) -> Floats:
    """The root-mean-square slope in each parent, over the rows and in standard deviations.

    Between a parent's values a curve is unknown, so a slope is the step to the next value. For a
    categorical parent it is the standard deviation of the effects of its levels. The target's
    levels, if any, count by their chances, in units of the deviation of their indicators.
    """
    equation, design = posterior.equation, posterior.equation.design
    bases = [data.bases[k] for k in design.sources]
    if isinstance(equation, Equation) and design.joint is None:
        parts = zip(bases, design.terms, equation.split(), strict=False)
        return np.array([_slope_of(basis, basis.on_grid(term) @ own) for basis, term, own in parts])
    rows = data.cells(posterior.rows[:_SLOPE_ROWS], tuple(design.sources))
    blocks = [term.features(x) for term, x in zip(design.terms, rows.T, strict=True)]

    def predicted(picked: Ints, place: int, x: Floats) -> Floats:
        """In these rows, with one parent set to x."""
        parents, own = rows[picked], [block[picked] for block in blocks]
        parents[:, place], own[place] = x, design.terms[place].features(x)
        features = np.hstack([*own, design.shared(parents)])
        if isinstance(equation, Logit):
            return equation.chances_at(features)
        return features @ equation.weights[:, None]

    base, squares = predicted(np.arange(len(rows)), 0, rows[:, 0]), []
    for place, basis in enumerate(bases):
        if basis.kind == "categorical":
            levels = len(basis.values)
            some = np.arange(min(len(rows), max(4 * _SLOPE_ROWS // levels, 1)))
            effects = predicted(np.tile(some, levels), place, np.repeat(basis.values, len(some)))
            effects = effects.reshape(levels, -1)
            squares.append(
                (basis.shares @ (effects - basis.shares @ effects) ** 2).sum() / len(some)
            )
        else:
            seen = np.flatnonzero(~np.isnan(rows[:, place]))
            steps = _steps(basis, rows[seen, place])
            rises = predicted(seen, place, rows[seen, place] + steps) - base[seen]
            squares.append(((rises / steps[:, None]) ** 2).sum() / max(len(seen), 1))
    variance = max(1 - (base.mean(axis=0) ** 2).sum(), 1e-9) if isinstance(equation, Logit) else 1
    return np.sqrt(np.array(squares) / variance)


def _slope_of(basis: Basis, curve: Floats) -> float:
    """Of one additive curve, given at the grid's points or the levels."""

    def at(x: Floats) -> Floats:
        return basis.stencil(x).times(curve[:, None])[:, 0]

    effects = at(basis.values)
    if basis.kind == "categorical":
        return float(np.sqrt(basis.shares @ (effects - basis.shares @ effects) ** 2))
    steps = _steps(basis, basis.values)
    return float(np.sqrt(basis.shares @ ((at(basis.values + steps) - effects) / steps) ** 2))


def _steps(basis: Basis, x: Floats) -> Floats:
    """From each x to the next of the variable's values, and from the last to the one before."""
    above = np.searchsorted(basis.values, x, side="right")
    steps = basis.values[np.where(above < len(basis.values), above, -2)] - x
    return np.where(np.abs(steps) < 1e-3, 1e-3, steps)
