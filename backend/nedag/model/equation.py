"""One variable's posterior, on standardised values: z = intercept + features(parents)·weights."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from nedag.arrays import Floats, Ints
from nedag.model.grid import Grid, one_hot
from nedag.model.joint import Joint, coordinates
from nedag.model.logit import log_chances, sensitivity

_LEAST = 1e-9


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
            return one_hot(x, self.levels) @ self.table
        if self.grid is None:
            return np.nan_to_num(x)[:, None] * self.table
        return self.grid.weights(x) @ self.table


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
        if self.joint is not None and self.joint_root is not None:
            points = coordinates(parents, [term.levels for term in self.terms])
            blocks.append(self.joint.features(points) @ self.joint_root)
        return np.hstack(blocks)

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


def _less_mean(rows: Floats, count: int) -> Floats:
    """The first `count` rows, less the mean of the rest."""
    return rows[:count] - np.ones(len(rows) - count) @ rows[count:] / max(len(rows) - count, 1)
