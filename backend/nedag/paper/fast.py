"""The likelihood from moments alone, so that its cost does not grow with the rows.

With Λ = blockdiag((σ/ℓ)²·M(ℓ))/s² = L·Lᵀ and C = I + LᵀGL, a variable's loss is
½[(n−1)·log s² + log det C + (zᵀz − bᵀL·C⁻¹·Lᵀb)/s²]. Its gradient in Λ is ½(H − v·vᵀ/s²), where
H and v are G and b with the parents projected out.

Variables are worked on in batches, so every block has the same width. A parent with more levels
than that fills several blocks, which share its strength.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from nedag.arrays import Floats, Ints
from nedag.model.basis import Basis
from nedag.paper.block_priors import BlockPriors, blocks_of

_BATCH_CELLS = 100_000  # a batch of Gram matrices of this size stays in the processor's cache
_MOST_PADDING = 16


@dataclass(frozen=True)
class Regression:
    """One variable on some parents: the centred Gram matrix of [Z, Q₁, Q₂, …] over `rows` rows.

    Z has `columns` columns, and each Q is padded to whole blocks.
    """

    bases: Sequence[Basis]
    gram: Floats
    rows: int
    columns: int = 1


@dataclass(frozen=True)
class _Batch:
    targets: Ints
    blocks: Ints  # (targets, most blocks); -1 is padding
    gram: Floats  # [G, b]
    diagonal: Floats


class FastLikelihood:
    def __init__(self, regressions: Sequence[Regression], width: int) -> None:
        edges = [basis for regression in regressions for basis in regression.bases]
        counts = np.array([(len(r.gram) - r.columns) // width for r in regressions])
        self._width, self._priors = width, BlockPriors(edges, width)
        self._edge = np.repeat(np.arange(len(edges)), [blocks_of(basis, width) for basis in edges])
        self._target = np.repeat(np.arange(len(counts)), counts)
        self._columns = np.array([r.columns for r in regressions])
        self._freedom = self._columns * [r.rows - 1.0 for r in regressions]
        self._total = np.array([r.gram.diagonal()[: r.columns].sum() for r in regressions])
        self._batches = [self._batch(group, regressions, counts) for group in self._groups(counts)]

    def __call__(
        self, strength: Floats, log_lengthscale: Floats, log_noise: Floats
    ) -> tuple[Floats, Floats]:
        precision, edges = np.exp(-log_noise), len(strength)
        shape, towards_scale = self._priors(log_lengthscale[self._edge])
        own, noise = strength[self._edge], precision[self._target]
        log_det, left, slope = self._solve(shape, own * np.sqrt(noise), precision)
        along = np.einsum("bij,bij->b", slope, shape) * own * noise
        through_prior = np.bincount(self._target, along * own, len(precision))
        gradient = [
            np.bincount(self._edge, along, edges),
            np.bincount(self._edge, 0.5 * towards_scale(slope) * own**2 * noise, edges),
            0.5 * (self._freedom - left * precision - through_prior),
        ]
        losses = self._freedom * log_noise + self._columns * log_det + left * precision
        return 0.5 * losses, np.concatenate(gradient)

    def _solve(self, shape: Floats, scale: Floats, precision: Floats) -> tuple[Floats, ...]:
        width = self._width
        factors = np.zeros((len(shape) + 1, width, width))  # the last is padding
        factors[:-1] = np.linalg.cholesky(shape + 1e-10 * np.eye(width)).swapaxes(1, 2)
        factors[:-1] *= scale[:, None, None]
        slope, log_det, left = np.zeros_like(factors), np.zeros(len(precision)), self._total.copy()
        for batch in self._batches:
            count, size, full = batch.gram.shape
            blocks, own = (count, -1, width), factors[batch.blocks]
            scaled = (own @ batch.gram.reshape(*blocks, full)).reshape(count, size, full)
            matrix = own @ scaled[..., :size].swapaxes(1, 2).reshape(*blocks, size)
            matrix = matrix.reshape(count, size, size) + np.eye(size)
            for square in matrix:
                square[:] = lapack.dtrtri(lapack.dpotrf(square.T, overwrite_a=1)[0])[0].T
            half = matrix @ scaled
            of_z, of_features = half[..., size:], half[..., :size].swapaxes(1, 2)
            log_det[batch.targets] = -2 * np.log(matrix.diagonal(axis1=1, axis2=2)).sum(axis=1)
            left[batch.targets] -= (of_z**2).sum(axis=(1, 2))
            v = (batch.gram[..., size:] - of_features @ of_z).reshape(*blocks, full - size)
            by_block = of_features.reshape(*blocks, size)
            seen = batch.diagonal - by_block @ by_block.swapaxes(2, 3)
            outer = v @ v.swapaxes(2, 3) * precision[batch.targets, None, None, None]
            slope[batch.blocks] = seen * self._columns[batch.targets, None, None, None] - outer
        return log_det, left, slope[:-1]

    def _groups(self, counts: Ints) -> list[list[int]]:
        """Variables with about as many blocks, few enough to a group."""
        groups: list[list[int]] = []
        for target in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]:
            if groups:
                size, own = counts[groups[-1][0]] * self._width, counts[target] * self._width
                if size - own <= _MOST_PADDING and (len(groups[-1]) + 1) * size**2 <= _BATCH_CELLS:
                    groups[-1].append(target)
                    continue
            groups.append([target])
        return groups

    def _batch(self, targets: list[int], regressions: Sequence[Regression], counts: Ints) -> _Batch:
        most, width, ends = counts[targets[0]], self._width, np.cumsum(counts)
        blocks, full = np.full((len(targets), most), -1), most * width
        gram = np.zeros((len(targets), full, full + self._columns[targets].max()))
        for place, target in enumerate(targets):
            z, size = regressions[target].columns, counts[target] * width
            own = regressions[target].gram[z:]
            blocks[place, : counts[target]] = range(ends[target] - counts[target], ends[target])
            gram[place, :size, :size], gram[place, :size, full : full + z] = own[:, z:], own[:, :z]
        square = gram[..., :full].reshape(len(targets), most, width, most, width)
        return _Batch(np.array(targets), blocks, gram, np.einsum("tkikj->tkij", square).copy())
