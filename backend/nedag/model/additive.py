"""Each parent's length scale and amplitude, chosen in turn on the closed-form likelihood.

A parent is a block of m features whose weights have the prior a²·F·Fᵀ, in units of the noise
variance: a is σ/ℓ in noise deviations, and F·Fᵀ = M(ℓ). Blocks may differ in width. The Gram matrix
is that of [z, Q₁, Q₂, …].
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.model.amplitude import best_amplitudes
from nedag.model.grid import LINEAR
from nedag.model.roots import projected, thin_root
from nedag.model.sums import slices

LEAST_NOISE = 1e-6  # as a share of the variance: an exact copy must not score without bound
STEEPEST = 5.0  # σ/ℓ; steeper priors fit curves that cancel each other, or single clusters of rows
_CURVE_PRICE = 0.5  # nats, so that lines win ties
_SWEEPS = 6
_SETTLED = 0.3  # nats


@dataclass(frozen=True)
class Priors:
    """One block's F at each length scale, (scales, m, columns), of which `ranks` are not zero.

    The length scales rise in equal ratios. The last is `LINEAR`, and may be the only one.
    """

    lengthscales: Floats
    factors: Floats
    ranks: Ints

    @classmethod
    def of(cls, factors: Sequence[Floats], curved: Sequence[float] = ()) -> "Priors":
        ranks = np.array([factor.shape[1] for factor in factors], dtype=np.int64)
        padded = np.zeros((len(factors), len(factors[0]), ranks.max()))
        for place, factor in enumerate(factors):
            padded[place, :, : ranks[place]] = factor
        return cls(np.array([*curved, LINEAR]), padded, ranks)

    def coarse(self, width: int) -> "Priors":
        """The priors of the first `width` features, at every other length scale."""
        scales = [*range(len(self.ranks) % 2, len(self.ranks) - 1, 2)]
        leading = [self.factor(scale)[:width] for scale in (*scales, -1)]
        factors = [thin_root(factor @ factor.T, 1e-5)[0] for factor in leading]
        return Priors.of(factors, self.lengthscales[scales].tolist())

    def factor(self, scale: int) -> Floats:
        return self.factors[scale, :, : self.ranks[scale]]


@dataclass(frozen=True)
class Block:
    """A block at its best. `gain` is the nats lost without it, and `factor` is a·F."""

    gain: float
    lengthscale: float
    amplitude: float
    factor: Floats


def best_block(view: Floats, priors: Priors, rows: float, ceiling: float = STEEPEST) -> Block:
    """`view` is the Gram matrix of [z, Q], with the other blocks projected out."""
    count, width, columns = priors.factors.shape
    bordered = np.zeros((count, width + 1, columns + 1))
    bordered[:, 0, 0], bordered[:, 1:, 1:] = 1.0, priors.factors
    views = bordered.transpose(0, 2, 1) @ view @ bordered
    gains, log_amplitudes = best_amplitudes(views, priors.ranks, float(rows), ceiling).T
    scale = int(gains.argmax()) if gains.max() > gains[-1] + _CURVE_PRICE else count - 1
    lengthscale, log_amplitude = priors.lengthscales[scale], log_amplitudes[scale]
    factor = np.exp(log_amplitude) * priors.factor(scale)
    if 0 < scale < count - 2:
        # Off the grid, to the top of the parabola through three length scales.
        before, at, after = gains[scale - 1 : scale + 2]
        shift = 0.5 * (after - before) / max(2 * at - before - after, 1e-9)
        lengthscale *= (priors.lengthscales[1] / priors.lengthscales[0]) ** shift
        log_amplitude += abs(shift) * (log_amplitudes[scale + int(np.sign(shift))] - log_amplitude)
    return Block(gains[scale], lengthscale, np.exp(log_amplitude), factor)


def settle(
    gram: Floats,
    priors: Sequence[Priors],
    rows: float,
    start: Sequence[Floats] | None = None,
    sweeps: int = _SWEEPS,
    ceiling: float = STEEPEST,
) -> list[Block]:
    """Give each block its best prior given the others', until no gain moves much.

    Without the factors to `start` from, every parent begins as a loose straight line.
    """
    places = slices([own.factors.shape[1] for own in priors], start=1)
    factors = list(start or [30 * own.factor(-1) for own in priors])
    strips = [factor.T @ gram[place] for factor, place in zip(factors, places, strict=True)]
    blocks = [Block(-np.inf, LINEAR, 0.0, factor) for factor in factors]
    floor, quiet = LEAST_NOISE * gram[0, 0] + 1e-12, 0
    for step in range(sweeps * len(priors)):
        k = step % len(priors)
        own = np.append(0, np.arange(places[k].start, places[k].stop))
        view = gram[own][:, own]
        if others := [other for other in range(len(priors)) if other != k]:
            stacked = np.vstack([strips[other] for other in others])
            inner = np.hstack([stacked[:, places[o]] @ blocks[o].factor for o in others])
            view = projected(view, stacked[:, own], inner)
        view[0, 0] = max(view[0, 0], 0.0) + floor
        before, blocks[k] = blocks[k].gain, best_block(view, priors[k], rows, ceiling)
        strips[k] = blocks[k].factor.T @ gram[places[k]]
        moved = abs(blocks[k].gain - before) > _SETTLED + 0.01 * abs(blocks[k].gain)
        quiet = 1 if moved else quiet + 1
        if quiet == len(priors):
            break
    return blocks
