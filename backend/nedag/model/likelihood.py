"""What a family asks of its likelihood, and the Gaussian one, for a variable that is a number."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import block_diag, lapack

from nedag.arrays import Floats, Ints
from nedag.model.basis import SIZE, centred_gram, values_of
from nedag.model.data import Data
from nedag.model.equation import SAMPLE_ROWS, Design, Equation, Posterior
from nedag.model.hyperparameters import (
    CURVE_ODDS,
    LEAST_NOISE,
    Block,
    Prior,
    best_block,
    log_prior_of_lengthscale,
    maximise,
    scale_of,
    vertex,
)
from nedag.model.joint import Joint
from nedag.model.linalg import centred, cholesky, inverse_root, projected

JOINT_ROWS = 10_000
_TUNING_ROWS, _TUNING_CENTRES = 800, 64


@dataclass(frozen=True)
class Fit:
    """A block for each parent, and last the joint kernel's, if there is one.

    `score` is the log of the marginal likelihood times the priors. `fitted` is what the likelihood
    needs to go on from here: the weights, or the chances.
    """

    blocks: list[Block]
    joint: Joint | None
    score: float
    fitted: Floats

    @classmethod
    def of(
        cls, blocks: list[Block], joint: Joint | None, log_marginal: float, fitted: Floats
    ) -> "Fit":
        if joint is not None:
            joint = replace(joint, amplitude=blocks[-1].amplitude * joint.lengthscale)
        return cls(blocks, joint, log_marginal + sum(b.log_prior for b in blocks), fitted)


class Likelihood(ABC):
    """Of one target on some `rows`. Features are computed at `examples`, which stand for those."""

    width: int  # the features of a numeric parent while its kernel is chosen
    term_width: int  # and in the posterior
    centres: int  # of the joint kernel

    def __init__(self, data: Data, target: int, parents: tuple[int, ...], rows: Ints) -> None:
        self.data, self.target, self.parents = data, target, parents
        self.rows, self.examples = rows, rows[:JOINT_ROWS]
        self.bases = [data.bases[k] for k in parents]
        self.priors = [basis.prior(self.width) for basis in self.bases]
        sizes = [max(data.variables[k].level_count, 1) for k in parents]
        self.owners = np.repeat(np.arange(len(parents)), sizes)  # of the points' coordinates

    @cached_property
    def features(self) -> list[Floats]:
        """Each parent's Q."""
        return [
            basis.features(self.data.values[self.examples, k], prior.width)
            for k, basis, prior in zip(self.parents, self.bases, self.priors, strict=True)
        ]

    @cached_property
    def points(self) -> Floats:
        return self.data.points(self.examples, self.parents)

    @abstractmethod
    def fit(self, start: Fit | None = None, joint: Joint | None = None) -> Fit:
        """The best hyperparameters of each parent, and the best σ for a joint kernel."""

    @abstractmethod
    def log_marginal(self, features: Floats, near: Fit) -> float:
        """Of features whose weights have a unit prior, up to a constant."""

    @abstractmethod
    def residuals(self, fit: Fit) -> tuple[Floats, Floats]:
        """(examples, outputs): the sums of an additive fit's residuals, and of their squares."""

    @abstractmethod
    def posterior(self, design: Design, near: Fit) -> Posterior:
        """The design's amplitudes are in noise deviations, or in log odds."""

    def tuned(self, joint: Joint, additive: Fit) -> Joint | None:
        """The joint kernel with better length scales, where σ and ℓ count. None if it is no use."""
        return joint

    def loss(self, fit: Fit, place: int) -> float:
        """The nats lost without one parent. All other hyperparameters stay."""
        kept = list(zip(self.features, fit.blocks, strict=False))
        del kept[place]
        features = [self.features[0][:, :0], *(q @ block.factor for q, block in kept)]
        if fit.joint is not None:
            relevances = fit.joint.relevances * (self.owners != place)
            joint = Joint.among(self.points, relevances, self.centres, fit.joint.amplitude)
            features.append(joint.whitened(self.points))
        log_prior = sum(block.log_prior for block in fit.blocks) - fit.blocks[place].log_prior
        return fit.score - self.log_marginal(np.hstack(features), fit) - log_prior

    def blocks(
        self, start: Fit | None, joint: Joint | None, slope: float
    ) -> tuple[list[Floats], list[Prior], list[Floats]]:
        """Each block's features, its prior, and a factor to begin with: a line of this slope."""
        features, priors = list(self.features), list(self.priors)
        factors = [slope * prior.factor(-1) for prior in priors]
        if start is not None:
            factors = [block.factor for block in start.blocks]
        if joint is not None:
            features.append(joint.whitened(self.points))
            priors.append(_prior_of(joint))
            factors.append(np.zeros((len(joint.centres), 1)))
        return features, priors, factors


def _prior_of(joint: Joint) -> Prior:
    """The priors of a curve, for the joint kernel's overall ℓ and σ/ℓ."""
    prior = Prior.of(joint.lengthscale * np.eye(len(joint.centres)))
    log_odds = prior.log_odds + log_prior_of_lengthscale(joint.lengthscale) - CURVE_ODDS
    variance = joint.lengthscale**2 / (1 + joint.lengthscale**2)  # near enough, for normal parents
    return replace(prior, log_odds=log_odds, scales=np.array([scale_of(variance)]))


class Gaussian(Likelihood):
    """Everything follows in closed form from the Gram matrix of [z, features]."""

    width, term_width, centres = SIZE, 2 * SIZE, 100

    @cached_property
    def _z(self) -> Floats:
        return self.data.values[self.examples, self.target, None]

    def fit(self, start: Fit | None = None, joint: Joint | None = None) -> Fit:
        features, priors, factors = self.blocks(start, joint, 30.0)
        if len(self.examples) < len(self.rows):
            gram = self._gram([basis.table for basis in self.bases])[0]
        else:
            gram = centred(np.hstack([self._z, *features]))[0]
        blocks = maximise(gram, priors, len(self.rows), factors)
        factor = block_diag([[1.0]], *(block.factor for block in blocks))
        score, weights = _solve(factor.T @ gram @ factor, len(self.rows))
        return Fit.of(blocks, joint, score, factor[1:, 1:] @ weights)

    def log_marginal(self, features: Floats, near: Fit) -> float:
        return _solve(centred(np.hstack([self._z, features]))[0], len(features))[0]

    def loss(self, fit: Fit, place: int) -> float:
        if fit.joint is not None and fit.joint.relevances[self.owners == place].any():
            return super().loss(fit, place)
        return fit.blocks[place].gain

    def residuals(self, fit: Fit) -> tuple[Floats, Floats]:
        left = self._z - np.hstack(self.features) @ fit.fitted[:, None]
        left -= left.mean()
        return left, left**2

    def tuned(self, joint: Joint, additive: Fit) -> Joint | None:
        """Each 1/ℓ follows the joint effect's slope in that parent; then all are scaled alike."""
        some = slice(_TUNING_ROWS)
        own = [q[some] @ b.factor for q, b in zip(self.features, additive.blocks, strict=True)]
        known, points, size = np.hstack(own), self.points[some], sum(q.shape[1] for q in own)

        def tried(relevances: Floats) -> tuple[float, Joint, Floats]:
            joint = Joint.among(points, relevances, _TUNING_CENTRES)
            gram = centred(np.hstack([known, self._z[some], joint.whitened(points)]))[0]
            view = projected(gram[size:, size:], gram[:size, size:], gram[:size, :size].copy())
            view[0, 0] = max(view[0, 0], 0.0) + LEAST_NOISE * gram[size, size] + 1e-12
            block = best_block(view, _prior_of(joint), len(points))
            ridge = np.eye(len(view) - 1) / (block.amplitude * joint.lengthscale) ** 2
            weights = np.linalg.solve(view[1:, 1:] + ridge, view[1:, 0]).astype(float)
            return block.gain, joint, weights

        gain, joint, weights = tried(joint.relevances)
        if gain < 0.5 - CURVE_ODDS and len(points) == len(self.rows):
            return None
        squares = (joint.gradient(points, weights) ** 2).mean(axis=0)
        slopes = np.sqrt(np.bincount(self.owners, squares) / np.bincount(self.owners))[self.owners]
        relevances = slopes / (np.linalg.norm(slopes) * joint.lengthscale + 1e-300)
        if not relevances.any():
            return joint
        gains, at = {step: tried(relevances * 1.5**step)[0] for step in (-1, 0)}, 0
        for _ in range(5):
            at = max(gains, key=gains.__getitem__)
            for step in {at - 1, at + 1} - set(gains):
                gains[step] = tried(relevances * 1.5**step)[0]
        shift = np.clip(vertex(gains[at - 1], gains[at], gains[at + 1]), -1, 1)
        return Joint.among(self.points, relevances * 1.5 ** (at + shift), self.centres)

    def posterior(self, design: Design, near: Fit) -> Posterior:
        tables = [b.on_grid(term) for b, term in zip(self.bases, design.terms, strict=True)]
        some = self.rows[:SAMPLE_ROWS] if design.joint is None else self.rows
        parents = self.data.cells(some, self.parents)
        blocks = [
            b.stencil(x).times(t) for b, x, t in zip(self.bases, parents.T, tables, strict=True)
        ]
        sample = np.hstack([self._z[: len(some)], *blocks, design.shared(parents)])
        gram, mean = self._gram(tables) if len(some) < len(self.rows) else centred(sample)
        root = inverse_root(gram[1:, 1:] + np.eye(len(gram) - 1))
        weights = root @ (root.T @ gram[1:, 0])
        total = gram[0, 0] + 1e-12
        left = max(total - weights @ gram[1:, 0], 0.0)
        noise = (left + LEAST_NOISE * total) / (len(self.rows) - 1)
        sample = sample[:SAMPLE_ROWS] - mean
        residuals, whitened = sample[:, 0] - sample[:, 1:] @ weights, sample[:, 1:] @ root
        leverage = np.einsum("ij,ij->i", whitened, whitened) + 1 / len(self.rows)
        held_out = residuals / (1 - leverage).clip(1e-6)
        unexplained = max(left - weights @ weights, 0.0) / total
        inflation = (held_out @ held_out) / max(residuals @ residuals, 1e-300)
        equation = Equation(design, mean[0] - mean[1:] @ weights, weights, root * np.sqrt(noise))
        r2 = 1 - unexplained, 1 - unexplained * inflation
        return Posterior(equation, self.rows[:SAMPLE_ROWS], residuals, noise, *r2)

    def _gram(self, tables: list[Floats]) -> tuple[Floats, Floats]:
        """Over all rows: the Gram matrix of z and each parent's table, and their means."""
        columns = [self.data.values[:, k][self.rows] for k in (self.target, *self.parents)]
        stencils = [basis.stencil(x) for basis, x in zip(self.bases, columns[1:], strict=True)]
        stencil, table = values_of(columns[0])
        return centred_gram([stencil, *stencils], [table, *tables])


def _solve(gram: Floats, rows: int) -> tuple[float, Floats]:
    """The log marginal likelihood, and the weights' posterior mean."""
    root = cholesky(gram[1:, 1:] + np.eye(len(gram) - 1))
    weights = lapack.dpotrs(root, gram[1:, 0], lower=1)[0]
    left = max(gram[0, 0] - weights @ gram[1:, 0], 0.0) + LEAST_NOISE * gram[0, 0] + 1e-12
    return -0.5 * (rows - 1) * np.log(left) - np.log(root.diagonal()).sum(), weights
