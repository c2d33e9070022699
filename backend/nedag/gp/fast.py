"""The likelihood from moments alone, so that its cost does not grow with the rows.

With Λ = blockdiag((σ/ℓ)²·M(ℓ))/s² = L·Lᵀ and C = I + LᵀGL, a variable's loss is
½[(n−1)·log s² + log det C + (zᵀz − bᵀL·C⁻¹·Lᵀb)/s²]. Its gradient in Λ is ½(H − v·vᵀ/s²), where
H and v are G and b with the parents projected out. Autograd carries that on to σ/ℓ, ℓ and s.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from nedag.gp.basis import Basis
from nedag.gp.moments import Regression

_BATCH_CELLS = 400_000  # a batch of Gram matrices of this size stays in the processor's cache


class FastLikelihood:
    def __init__(self, regressions: Sequence[Regression], width: int) -> None:
        counts = np.array([len(regression.bases) for regression in regressions])
        self._width = width
        self._priors = _EdgePriors([basis for r in regressions for basis in r.bases], width)
        self._target = torch.from_numpy(np.repeat(np.arange(len(counts)), counts))
        self._freedom = torch.tensor([r.rows - 1.0 for r in regressions], dtype=torch.float64)
        self._total = torch.tensor([r.gram[-1, -1] for r in regressions], dtype=torch.float64)
        self._batches = [self._batch(group, regressions, counts) for group in self._groups(counts)]

    def __call__(self, strength: Tensor, log_lengthscale: Tensor, log_noise: Tensor) -> Tensor:
        precision = torch.exp(-log_noise)
        losses = self._freedom * log_noise
        if not self._batches:
            return 0.5 * (losses + self._total * precision)
        shape = self._priors(log_lengthscale)
        scale = strength**2 * precision[self._target]
        with torch.no_grad():
            log_det, left, slope = self._solve(shape, scale, precision)
        # Worth 0, with the gradient that _solve found.
        linear = (slope * shape).sum(dim=(1, 2)) * scale
        losses = losses.index_add(0, self._target, linear - linear.detach())
        return 0.5 * (losses + log_det + left * precision)

    def _solve(self, shape: Tensor, scale: Tensor, precision: Tensor) -> tuple[Tensor, ...]:
        width = self._width
        jitter = 1e-10 * torch.eye(width, dtype=torch.float64)
        factors = torch.linalg.cholesky(shape + jitter) * scale.sqrt()[:, None, None]
        factors = torch.cat([factors, torch.zeros_like(factors[:1])]).mT  # the last is padding
        slope = torch.zeros_like(factors)
        log_det, left = torch.zeros_like(self._total), self._total.clone()
        for targets, edges, gram, diagonal in self._batches:
            count, size = len(targets), gram.shape[1]
            blocks, own = (count, -1, width), factors[edges]
            scaled = (own @ gram.view(*blocks, size + 1)).view(count, size, size + 1)
            matrix = (own @ scaled[..., :-1].mT.reshape(*blocks, size)).view(count, size, size)
            matrix.diagonal(dim1=1, dim2=2).add_(1)
            root = torch.linalg.cholesky(matrix)
            half = torch.linalg.solve_triangular(root, scaled, upper=False)
            of_z, of_features = half[..., -1:], half[..., :-1].mT
            log_det[targets] = 2 * root.diagonal(dim1=1, dim2=2).log().sum(dim=1)
            left[targets] -= of_z.square().sum(dim=(1, 2))
            v = (gram[..., -1:] - of_features @ of_z).view(*blocks, 1)
            by_block = of_features.reshape(*blocks, size)
            outer = v * v.mT * precision[targets, None, None, None]
            slope[edges] = diagonal - by_block @ by_block.mT - outer
        return log_det, left, slope[:-1]

    def _groups(self, counts: np.ndarray) -> list[list[int]]:
        """Variables with about as many parents, few enough to a group."""
        groups: list[list[int]] = []
        for target in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]:
            if groups:
                size, own = counts[groups[-1][0]] * self._width, counts[target] * self._width
                if size - own <= 40 and (len(groups[-1]) + 1) * size**2 <= _BATCH_CELLS:
                    groups[-1].append(target)
                    continue
            groups.append([target])
        return groups

    def _batch(
        self, targets: list[int], regressions: Sequence[Regression], counts: np.ndarray
    ) -> tuple[Tensor, ...]:
        most, width, ends = counts[targets[0]], self._width, np.cumsum(counts)
        edges = np.full((len(targets), most), ends[-1])
        gram = np.zeros((len(targets), most * width, most * width + 1))
        for place, target in enumerate(targets):
            own, size = regressions[target].gram, counts[target] * width
            edges[place, : counts[target]] = range(ends[target] - counts[target], ends[target])
            gram[place, :size, :size], gram[place, :size, -1] = own[:-1, :-1], own[:-1, -1]
        square = gram[..., :-1].reshape(len(targets), most, width, most, width)
        diagonal = np.einsum("tkikj->tkij", square).copy()
        return tuple(map(torch.from_numpy, (np.array(targets), edges, gram, diagonal)))


class _EdgePriors:
    """M(ℓ) for every edge, from one matrix product a source."""

    def __init__(self, edges: list[Basis], width: int) -> None:
        sources = list(dict.fromkeys(edges))
        size = max((basis.grid.size for basis in sources), default=0)
        maps, lags = np.zeros((len(sources), size, width**2)), np.zeros((len(sources), size))
        fixed = np.zeros((len(sources), width, width))
        for place, basis in enumerate(sources):
            if basis.kind == "numeric":
                maps[place, : basis.grid.size] = basis.prior_map(width)
                lags[place, : basis.grid.size] = basis.lags
            else:
                fixed[place] = basis.prior(1.0, width)
        source = np.array([sources.index(basis) for basis in edges], dtype=np.int64)
        slot = np.array([(source[:e] == source[e]).sum() for e in range(len(edges))], np.int64)
        self._shape = (len(sources), slot.max(initial=0) + 1, size)
        self._place = (torch.from_numpy(source), torch.from_numpy(slot))
        self._maps, self._fixed = torch.from_numpy(maps), torch.from_numpy(fixed[source])
        self._exponent = torch.from_numpy(-0.5 * lags[source] ** 2)

    def __call__(self, log_lengthscale: Tensor) -> Tensor:
        square = torch.exp(2 * log_lengthscale)[:, None]
        kernel = square * torch.expm1(self._exponent / square)
        by_source = kernel.new_zeros(self._shape).index_put(self._place, kernel)
        return (by_source @ self._maps)[self._place].view_as(self._fixed) + self._fixed
