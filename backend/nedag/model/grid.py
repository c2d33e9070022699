"""A regular grid over one standardised variable, and interpolation from it."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from nedag.arrays import Floats

SHORTEST = 0.25
LINEAR = 300.0  # the length scale that stands for a straight line
_SPACING = 0.07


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

    def weights(self, x: Floats) -> sparse.csr_array:
        """Cubic weights B, (len(x), size). A missing value has a zero row; the ends are held."""
        seen = ~np.isnan(x)
        place = np.clip((np.where(seen, x, 0.0) - self.start) / self.step, 1, self.size - 2.001)
        left = place.astype(np.int32)
        t = place - left
        outer, inner = t * (t - 1) * seen / 6, (t + 1) * (t - 2) * seen / 2
        values = np.stack([outer * (2 - t), inner * (t - 1), -inner * t, outer * (t + 1)], axis=1)
        columns = left[:, None] + np.arange(-1, 3, dtype=np.int32)
        starts = np.arange(0, 4 * len(x) + 1, 4, dtype=np.int32)
        return sparse.csr_array((values.ravel(), columns.ravel(), starts), (len(x), self.size))


def one_hot(codes: Floats, levels: int) -> sparse.csr_array:
    """What `Grid.weights` is to a number, for levels."""
    seen = ~np.isnan(codes)
    columns = np.where(seen, codes, 0).astype(np.int32)
    return sparse.csr_array(
        (seen.astype(float), columns, np.arange(len(codes) + 1)), (len(codes), levels)
    )


def slope_kernel(distance: Floats, lengthscale: float) -> Floats:
    """The RBF kernel with σ/ℓ = 1, less its constant, so that it stays finite as ℓ grows."""
    return lengthscale**2 * np.expm1(-0.5 * (distance / lengthscale) ** 2)
