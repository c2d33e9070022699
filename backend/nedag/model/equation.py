"""A family's posterior, on standardised values. It is what a fitted model stores.

Each parent has a few features, and parents that act together share some more. The features' weights
have a unit prior and a normal posterior. Their sum is the target's mean, or its log odds.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from nedag.arrays import Floats, Ints
from nedag.model.joint import Joint, coordinates

SAMPLE_ROWS = 2000  # whose residuals are kept
_SPACING = 0.07
_LEAST = 1e-9


@dataclass(frozen=True)
class Grid:
    start: float
    step: float
    size: int

    @classmethod
    def over(cls, x: Floats) -> "Grid":
        """Cover x, with two spare points at each end for the cubic weights."""
        low, high = float(np.nanmin(x)), float(np.nanmax(x))
        size = int(np.clip((high - low) / _SPACING, 48, 256))
        step = max(high - low, 1e-6) / (size - 5)
        return cls(low - 2 * step, step, size)

    @property
    def points(self) -> Floats:
        return self.start + self.step * np.arange(self.size, dtype=float)

    def interpolate(self, table: Floats, x: Floats) -> Floats:
        """Cubic, between the rows of `table`. A missing value gives 0, and the ends are held."""
        seen = ~np.isnan(x)
        place = np.clip((np.where(seen, x, 0.0) - self.start) / self.step, 1, self.size - 2.001)
        left = place.astype(np.int64)
        t = place - left
        outer, inner = t * (t - 1) * seen / 6, (t + 1) * (t - 2) * seen / 2
        weights = np.stack([outer * (2 - t), inner * (t - 1), -inner * t, outer * (t + 1)])
        return np.einsum("an,anm->nm", weights, table.take(left + np.arange(-1, 3)[:, None], 0))


@dataclass(frozen=True)
class Term:
    """One parent's features: rows of `table` by grid point or by level, or a straight line.

    A line has no grid and no levels. Its table holds its one slope.
    """

    source: int
    table: Floats
    grid: Grid | None = None
    levels: int = 0

    def features(self, x: Floats) -> Floats:
        if self.levels:
            return self.table[np.nan_to_num(x).astype(np.int64)] * ~np.isnan(x)[:, None]
        if self.grid is None:
            return np.nan_to_num(x)[:, None] * self.table
        return self.grid.interpolate(self.table, x)


@dataclass(frozen=True)
class Design:
    """`joint_root` turns the joint block's features into ones with a unit prior."""

    terms: tuple[Term, ...]
    joint: Joint | None = None
    joint_root: Floats | None = None

    @classmethod
    def of(cls, terms: tuple[Term, ...], joint: Joint | None) -> "Design":
        return cls(terms, joint, None if joint is None else joint.root())

    @property
    def sources(self) -> list[int]:
        return [term.source for term in self.terms]

    def features(self, parents: Floats) -> Floats:
        """`parents` is (rows, parents), in the order of `terms`."""
        blocks = [term.features(x) for term, x in zip(self.terms, parents.T, strict=True)]
        return np.hstack([*blocks, self.shared(parents)])

    def shared(self, parents: Floats) -> Floats:
        """The joint kernel's features alone."""
        if self.joint is None or self.joint_root is None:
            return parents[:, :0]
        points = coordinates(parents, [term.levels for term in self.terms])
        return self.joint.features(points) @ self.joint_root

    def contrasted(
        self, parents: Floats, place: int, x: Floats, about: Floats
    ) -> tuple[Floats, Ints]:
        """The rows' mean features with one parent set to each x, less their mean at `about`.

        Only the features that this parent moves are given, with their places among all.
        """
        term, ends = self.terms[place], np.cumsum([0, *(t.table.shape[1] for t in self.terms)])
        features = term.features(np.concatenate([x, about]))
        used = np.arange(ends[place], ends[place + 1])
        if self.joint is not None and self.joint_root is not None:
            levels = [other.levels for other in self.terms]
            own = np.repeat(np.arange(len(levels)), np.maximum(levels, 1)) == place
            others = self.joint.on(~own).features(coordinates(parents, levels)[:, ~own])
            points = coordinates(np.concatenate([x, about])[:, None], [term.levels])
            shared = _less_mean(self.joint.on(own).features(points), len(x)) * others.mean(axis=0)
            used = np.append(used, ends[-1] + np.arange(len(self.joint_root)))
            return np.hstack([_less_mean(features, len(x)), shared @ self.joint_root]), used
        return _less_mean(features, len(x)), used


@dataclass(frozen=True)
class Equation:
    """The weights' posterior is normal, with covariance `root`·`root`ᵀ."""

    design: Design
    intercept: float
    weights: Floats
    root: Floats

    def split(self, weights: Floats | None = None) -> list[Floats]:
        """The weights of each term, and last those of the joint block."""
        ends = np.cumsum([term.table.shape[1] for term in self.design.terms])
        return np.split(self.weights if weights is None else weights, ends)

    def predict(self, values: Floats, weights: Floats | None = None) -> Floats:
        """`values` is (rows, all variables). `weights` may stand in for the posterior mean."""
        design, (*own, shared) = self.design, self.split(weights)
        total = np.full(len(values), self.intercept)
        for term, part in zip(design.terms, own, strict=True):
            curve = replace(term, table=term.table @ part[:, None])
            total += curve.features(values[:, term.source])[:, 0]
        if design.joint is not None and design.joint_root is not None:
            points = coordinates(values[:, design.sources], [term.levels for term in design.terms])
            total += design.joint.features(points) @ (design.joint_root @ shared)
        return total

    def effect(self, values: Floats, source: int, x: Floats) -> tuple[Floats, Floats]:
        """One parent's mean effect at x, and its standard error, both about the rows' mean."""
        parents, place = values[:, self.design.sources], self.design.sources.index(source)
        seen = parents[~np.isnan(parents[:, place]), place]
        features, used = self.design.contrasted(parents, place, x, seen)
        return features @ self.weights[used], np.linalg.norm(features @ self.root[used], axis=1)


@dataclass(frozen=True)
class Logit:
    """`weights` is θ of `nedag.model.logit`. It is normal, with covariance `root`·`root`ᵀ.

    `codes` holds the value that stands for each level in a standardised row.
    """

    design: Design
    codes: Floats
    contrasts: Floats
    weights: Floats
    root: Floats

    def chances(self, values: Floats, weights: Floats | None = None) -> Floats:
        """(rows, levels), from `values` of (rows, all variables)."""
        return self.chances_at(self.design.features(values[:, self.design.sources]), weights)

    def levels(self, values: Floats) -> Floats:
        """One-hot (rows, levels), from the variable's own values."""
        nearest = np.abs(values[:, None] - self.codes).argmin(axis=1)
        return 1.0 * (nearest[:, None] == np.arange(len(self.codes)))

    def effect(self, values: Floats, source: int, x: Floats, z: float) -> Floats:
        """(3, levels, x): the rows' mean chances with one parent set to x, and a band about them.

        The band reaches `z` standard errors each way in the log odds, so it stays within 0 and 1.
        """
        parents, rows = np.tile(values[:, self.design.sources], (len(x), 1)), len(values)
        parents[:, self.design.sources.index(source)] = np.repeat(x, rows)
        features = self.design.features(parents)
        chances, sizes = self.chances_at(features), np.full(rows, 1 / rows)
        chances = chances.reshape(len(x), rows, -1)
        errors = [
            np.linalg.norm(sensitivity(own, self.contrasts, found, sizes) @ self.root, axis=1)
            for own, found in zip(features.reshape(len(x), rows, -1), chances, strict=True)
        ]
        mean = chances.mean(axis=1).T.clip(_LEAST, 1 - _LEAST)
        reach = z * np.transpose(errors) / (mean * (1 - mean))
        return np.stack([mean, expit(logit(mean) - reach), expit(logit(mean) + reach)])

    def chances_at(self, features: Floats, weights: Floats | None = None) -> Floats:
        """(rows, levels), from the rows' features."""
        theta = self.weights if weights is None else weights
        return np.exp(log_chances(features, self.contrasts, theta))


@dataclass(frozen=True)
class Posterior:
    """An equation, and how well it fits. `rows` are the first fitted rows, and `residuals` theirs.

    A categorical variable has no residual, so its level stands there. `noise` is the variance left,
    and `r2_held_out` judges each row by a fit that leaves it out.
    """

    equation: Equation | Logit
    rows: Ints
    residuals: Floats
    noise: float
    r2: float
    r2_held_out: float


def log_chances(features: Floats, contrasts: Floats, theta: Floats) -> Floats:
    """(n, c), in column order, which makes sums over the levels quick."""
    levels, count = contrasts.shape
    logits = contrasts @ theta[levels:].reshape(-1, count).T @ features.T + theta[:levels, None]
    logits -= logits.max(axis=0)
    return (logits - np.log(np.exp(logits).sum(axis=0))).T


def sensitivity(features: Floats, contrasts: Floats, chances: Floats, sizes: Floats) -> Floats:
    """(c, len θ): how the expected count of each level moves with θ, where rows have `sizes`."""
    expected = chances * sizes[:, None]
    own = (expected.T @ features)[:, :, None] * contrasts[:, None, :]
    shared = [(expected.T * mean) @ features for mean in (chances @ contrasts).T]
    on_weights = (own - np.stack(shared, axis=2)).reshape(len(contrasts), -1)
    return np.hstack([np.diag(expected.sum(axis=0)) - expected.T @ chances, on_weights])


def _less_mean(rows: Floats, count: int) -> Floats:
    """The first `count` rows, less the mean of the rest."""
    return rows[:count] - np.ones(len(rows) - count) @ rows[count:] / max(len(rows) - count, 1)
