"""One more block for parents that act together: an RBF GP on all of them at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nedag.arrays import Bools, Floats
from nedag.model.roots import inverse_root, thin_root

JOINT_PRICE = 3.0  # nats
LEAST_NOISE = 1e-7


def coordinates(parents: Floats, levels: Sequence[int]) -> Floats:
    """Rows of parents as points. A category is one-hot, and a missing number is the mean."""
    return np.hstack(
        [
            x[:, None] == np.arange(count) if count else np.nan_to_num(x)[:, None]
            for x, count in zip(parents.T, levels, strict=True)
        ]
    ).astype(float)


def rbf(left: Floats, right: Floats, lengthscale: float) -> Floats:
    """The kernel between two sets of points, each (points, dimensions)."""
    left, right = left / lengthscale, right / lengthscale
    exponent = left @ right.T
    exponent -= 0.5 * np.einsum("ij,ij->i", left, left)[:, None]
    exponent -= 0.5 * np.einsum("ij,ij->i", right, right)
    return np.exp(exponent, out=exponent)


@dataclass(frozen=True)
class Joint:
    """A Nyström approximation on `centres`, with its amplitude in noise deviations."""

    centres: Floats
    lengthscale: float
    amplitude: float = 1.0

    @classmethod
    def among(cls, points: Floats, lengthscale: float, most: int) -> "Joint":
        """Centres on the first `most` distinct points, less those that the others make needless."""
        some = points[: 10 * most]
        first = np.sort(np.unique(some @ np.cos(np.arange(some.shape[1])), return_index=True)[1])
        centres = some[first[:most]]
        return cls(centres[thin_root(rbf(centres, centres, lengthscale), 1e-5)[1]], lengthscale)

    def features(self, points: Floats) -> Floats:
        return rbf(points, self.centres, self.lengthscale)

    def on(self, dimensions: Bools) -> "Joint":
        """The kernel is a product over dimensions; this is the factor for some of them."""
        return replace(self, centres=self.centres[:, dimensions])

    def root(self) -> Floats:
        """The matrix that turns the features into ones with a unit prior."""
        return inverse_root(self.precision())

    def precision(self) -> Floats:
        """The prior precision of the features' weights."""
        inner = self.features(self.centres) + 1e-6 * np.eye(len(self.centres))
        return inner / self.amplitude**2
