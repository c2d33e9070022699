"""The joint kernel, for parents that act together: an RBF kernel with a length scale for each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nedag.arrays import Bools, Floats
from nedag.model.linalg import inverse_root, thin_root


def coordinates(parents: Floats, levels: Sequence[int]) -> Floats:
    """Rows of parents as points. A category is one-hot, and a missing number is the mean."""
    return np.hstack(
        [
            x[:, None] == np.arange(count) if count else np.nan_to_num(x)[:, None]
            for x, count in zip(parents.T, levels, strict=True)
        ]
    ).astype(float)


@dataclass(frozen=True)
class Joint:
    """A Nyström approximation on `centres`, with its amplitude σ in noise deviations.

    `relevances` are 1/ℓ for each coordinate, and 0 for one that takes no part.
    """

    centres: Floats
    relevances: Floats
    amplitude: float = 1.0

    @classmethod
    def among(cls, points: Floats, relevances: Floats, most: int, amplitude: float = 1) -> "Joint":
        """At most `most` of the first points as centres, each the least like those before it."""
        some = cls(points[: 2 * most], relevances, amplitude)
        chosen = thin_root(some.features(some.centres), 1e-5)[1][:most]
        return replace(some, centres=some.centres[chosen])

    @property
    def lengthscale(self) -> float:
        """The one ℓ for which σ/ℓ is the root-mean-square length of the gradient."""
        return float(1 / np.linalg.norm(self.relevances))

    def features(self, points: Floats, precision: type = np.float64) -> Floats:
        """The kernel between the points and the centres."""
        left: Floats = (points * self.relevances).astype(precision)
        right: Floats = (self.centres * self.relevances).astype(precision)
        exponent = left @ right.T
        exponent -= 0.5 * np.einsum("ij,ij->i", left, left)[:, None]
        exponent -= 0.5 * np.einsum("ij,ij->i", right, right)
        return np.exp(
            np.maximum(exponent, -40, out=exponent), out=exponent
        )  # tiny numbers are slow

    def whitened(self, points: Floats) -> Floats:
        """Features whose weights have a unit prior. Single precision is enough to compare fits."""
        return self.features(points, np.float32) @ self.root().astype(np.float32)

    def gradient(self, points: Floats, weights: Floats) -> Floats:
        """(points, coordinates): that of `whitened`·weights."""
        parts = self.features(points) * (self.root() @ weights)
        return (parts @ self.centres - parts.sum(axis=1)[:, None] * points) * self.relevances**2

    def on(self, coordinates: Bools) -> "Joint":
        """The kernel is a product over the coordinates; this is the factor for some of them."""
        return Joint(self.centres[:, coordinates], self.relevances[coordinates], self.amplitude)

    def root(self) -> Floats:
        """The matrix that turns the features into ones with a unit prior."""
        inner = self.features(self.centres) + 1e-6 * np.eye(len(self.centres))
        return self.amplitude * inverse_root(inner)
