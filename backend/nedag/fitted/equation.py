"""One variable's posterior, on standardised values: z = intercept + features(parents)·weights."""

from dataclasses import dataclass

import numpy as np

from nedag.arrays import Floats
from nedag.gp.basis import one_hot
from nedag.gp.grid import Grid
from nedag.gp.joint import Joint, coordinates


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

    def averaged(self, parents: Floats, place: int, x: Floats) -> Floats:
        """The mean features over the rows with one parent set to each x, up to a constant."""
        term = self.terms[place]
        blocks = [np.zeros((len(x), other.table.shape[1])) for other in self.terms]
        blocks[place] = term.features(x)
        if self.joint is not None and self.joint_root is not None:
            levels = [other.levels for other in self.terms]
            own = np.repeat(np.arange(len(levels)), np.maximum(levels, 1)) == place
            others = self.joint.on(~own).features(coordinates(parents, levels)[:, ~own])
            alone = self.joint.on(own).features(coordinates(x[:, None], [term.levels]))
            blocks.append(alone * others.mean(axis=0) @ self.joint_root)
        return np.hstack(blocks)


@dataclass(frozen=True)
class Equation:
    """The weights' posterior is normal, with covariance `root`·`root`ᵀ."""

    design: Design
    intercept: float
    weights: Floats
    root: Floats

    def predict(self, values: Floats) -> Floats:
        """`values` is (rows, all variables)."""
        return self.intercept + self.design.features(values[:, self.design.sources]) @ self.weights

    def effect(self, values: Floats, source: int, x: Floats) -> tuple[Floats, Floats]:
        """One parent's mean effect at x, and its standard error, both about the rows' mean."""
        parents, place = values[:, self.design.sources], self.design.sources.index(source)
        seen = parents[~np.isnan(parents[:, place]), place]
        features = self.design.averaged(parents, place, np.concatenate([x, seen]))
        features = features[: len(x)] - features[len(x) :].sum(axis=0) / max(len(seen), 1)
        return features @ self.weights, np.linalg.norm(features @ self.root, axis=1)
