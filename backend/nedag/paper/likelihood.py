"""The likelihood of all variables at once, from moments, so that its cost does not grow with n.

With Λ = blockdiag((σ/ℓ)²·M(ℓ))/s² = L·Lᵀ and C = I + LᵀGL, a variable's loss is
½[(n−1)·log s² + log det C + (zᵀz − bᵀL·C⁻¹·Lᵀb)/s²]. Its gradient in Λ is ½(H − v·vᵀ/s²), where
H and v are G and b with the parents projected out.

Variables are worked on in batches, so every block has the same width. A parent with more levels
than that fills several blocks, which share its strength.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.linalg import lapack

from nedag.arrays import Bools, Floats, Ints
from nedag.constraints import Parents, parents_in
from nedag.model.basis import Basis, centred_gram, values_of
from nedag.model.data import Data
from nedag.model.linalg import slices

_MOST_COLUMNS = 8  # for the levels of a categorical target
_BATCH_CELLS = 100_000  # a batch of Gram matrices of this size stays in the processor's cache
_MOST_PADDING = 16


class Loss(Protocol):
    """The negative log marginal likelihood of several variables, each given its parents.

    The constant mean is integrated out, and the term in log 2π is left out. A categorical variable
    is a few columns that share their kernel and their noise.
    """

    def __call__(
        self, strength: Floats, log_lengthscale: Floats, log_noise: Floats
    ) -> tuple[Floats, Floats]:
        """One loss a variable, and the gradient of their sum in the three arguments, joined.

        `strength` (σ/ℓ) and `log_lengthscale` have one entry an edge, variable after variable.
        `log_noise` is each variable's log noise variance.
        """
        ...


class Moments:
    """Each variable's Gram matrix with its candidate parents, over its own rows among the first.

    A missing parent counts as having its average effect.
    """

    def __init__(self, data: Data, candidates: Bools, width: int, rows: int) -> None:
        self._bases, self._width, self._whole = data.bases, width, []
        self._maps = {b: _prior_map(b, width) for b in data.bases if b.kind == "numeric"}
        tables = [basis.table_of(blocks_of(basis, width) * width) for basis in data.bases]
        for j, sources in enumerate(parents_in(candidates)):
            own = _rows(data, j)[:rows]
            x, basis = data.values[own, j], data.bases[j]
            target = values_of(x)
            if basis.kind == "categorical":
                target = basis.stencil(x), basis.table[:, :_MOST_COLUMNS]
            stencils = [data.bases[k].stencil(data.values[own, k]) for k in sources]
            blocks = [target[1], *(tables[k] for k in sources)]
            gram = centred_gram([target[0], *stencils], blocks)[0]
            places = slices([table.shape[1] for table in blocks])
            self._whole.append((gram, len(own), dict(zip((j, *sources), places, strict=True))))

    def likelihood(self, parents: Parents) -> Loss:
        grams = []
        for j, (own, (gram, rows, places)) in enumerate(zip(parents, self._whole, strict=True)):
            kept = np.concatenate([np.arange(places[k].start, places[k].stop) for k in (j, *own)])
            bases = [self._bases[k] for k in own]
            grams.append(Gram(bases, gram[kept][:, kept], rows, places[j].stop))
        return FastLikelihood(grams, self._width, self._maps)


def whole_exact_likelihood(data: Data, parents: Parents) -> Loss:
    """Of every variable, on the rows that `Moments` gives it."""
    return exact_likelihood(data, [(j, own, _rows(data, j)) for j, own in enumerate(parents)])


def exact_likelihood(data: Data, families: Sequence[tuple[int, tuple[int, ...], Ints]]) -> Loss:
    """Of some variables, each given with its parents and its rows."""
    from nedag.paper.exact import ExactLikelihood, Rows  # PyTorch is slow to import

    variables = []
    for j, parents, rows in families:
        x, basis = np.nan_to_num(data.values[rows, j]), data.bases[j]
        columns: Floats = x[:, None]
        if basis.kind == "categorical":
            columns = basis.features(x, min(basis.rank, _MOST_COLUMNS))
        kinds = [data.bases[k].kind for k in parents]
        variables.append(Rows(rows, columns, data.values[:, parents], kinds))
    return ExactLikelihood(variables)


def _rows(data: Data, target: int) -> Ints:
    own = np.flatnonzero(data.own[:, target])
    return own if len(own) > 1 else np.arange(len(data.own))


def blocks_of(basis: Basis, width: int) -> int:
    """How many blocks an edge from this variable fills."""
    return -(-basis.rank // width) if basis.kind == "categorical" else 1


class BlockPriors:
    """M(ℓ) for the blocks of many edges at once, from one matrix product a source."""

    def __init__(self, edges: Sequence[Basis], width: int, maps: dict[Basis, Floats]) -> None:
        sources = {basis: place for place, basis in enumerate(dict.fromkeys(edges))}
        size = max((basis.grid.size for basis in sources if basis.kind == "numeric"), default=1)
        self._maps, lags = np.zeros((len(sources), size, width**2)), np.zeros((len(sources), size))
        fixed = {}
        for basis, place in sources.items():
            variances = np.zeros(blocks_of(basis, width) * width)
            if basis.kind == "numeric":
                self._maps[place, : basis.grid.size] = maps[basis]
                lags[place, : basis.grid.size] = basis.lags
            else:
                own = basis.prior(width).factor(-1).diagonal() ** 2
                variances[: len(own)] = own
            fixed[basis] = variances.reshape(-1, width, 1) * np.eye(width)
        source = [sources[basis] for basis in edges for _ in fixed[basis]]
        taken: Counter[int] = Counter()
        slot = []
        for place in source:
            slot.append(taken[place])
            taken[place] += 1
        self._place = (np.array(source, dtype=np.int64), np.array(slot, dtype=np.int64))
        self._slots = (len(sources), max(taken.values(), default=0))
        self._fixed = np.concatenate([np.zeros((0, width, width)), *(fixed[b] for b in edges)])
        self._exponent = -0.5 * lags[self._place[0]] ** 2

    def __call__(self, log_lengthscale: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
        """Each block's M, and the function that takes a gradient in M to one in log ℓ."""
        square = np.exp(2 * log_lengthscale)[:, None]
        fall = np.expm1(self._exponent / square)
        kernel = square * fall

        def towards_scale(slope: Floats) -> Floats:
            flat = slope.reshape(len(slope), self._maps.shape[2])
            by_lag = self._through(flat, self._maps.swapaxes(1, 2))
            return 2 * np.einsum("bg,bg->b", by_lag, kernel - self._exponent * (fall + 1))

        shape = self._through(kernel, self._maps).reshape(self._fixed.shape) + self._fixed
        return shape, towards_scale

    def _through(self, rows: Floats, maps: Floats) -> Floats:
        by_source = np.zeros((*self._slots, rows.shape[1]))
        by_source[self._place] = rows
        return (by_source @ maps)[self._place]


def _prior_map(basis: Basis, width: int) -> Floats:
    """(g, width²): the linear map from the kernel's values at the basis's lags to M."""
    size = basis.grid.size
    spectrum = np.fft.rfft(basis.projection(width), 2 * size, axis=0)
    shifted = np.fft.irfft(spectrum[:, :, None].conj() * spectrum[:, None, :], axis=0)[:size]
    both_ways = shifted + shifted.transpose(0, 2, 1)
    both_ways[0] /= 2
    return both_ways.reshape(size, -1)


@dataclass(frozen=True)
class Gram:
    """One variable on some parents: the centred Gram matrix of [Z, Q₁, Q₂, …] over `rows` rows.

    Z has `columns` columns, and each Q is padded to whole blocks.
    """

    bases: Sequence[Basis]
    matrix: Floats
    rows: int
    columns: int = 1


@dataclass(frozen=True)
class _Batch:
    targets: Ints
    blocks: Ints  # (targets, most blocks); -1 is padding
    gram: Floats  # [G, b]
    diagonal: Floats


class FastLikelihood:
    def __init__(self, grams: Sequence[Gram], width: int, maps: dict[Basis, Floats]) -> None:
        edges = [basis for gram in grams for basis in gram.bases]
        counts = np.array([(len(r.matrix) - r.columns) // width for r in grams])
        self._width, self._priors = width, BlockPriors(edges, width, maps)
        self._edge = np.repeat(np.arange(len(edges)), [blocks_of(basis, width) for basis in edges])
        self._target = np.repeat(np.arange(len(counts)), counts)
        self._columns = np.array([r.columns for r in grams])
        self._freedom = self._columns * [r.rows - 1.0 for r in grams]
        self._total = np.array([r.matrix.diagonal()[: r.columns].sum() for r in grams])
        self._batches = [self._batch(group, grams, counts) for group in self._groups(counts)]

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

    def _batch(self, targets: list[int], grams: Sequence[Gram], counts: Ints) -> _Batch:
        most, width, ends = counts[targets[0]], self._width, np.cumsum(counts)
        blocks, full = np.full((len(targets), most), -1), most * width
        gram = np.zeros((len(targets), full, full + self._columns[targets].max()))
        for place, target in enumerate(targets):
            z, size = grams[target].columns, counts[target] * width
            own = grams[target].matrix[z:]
            blocks[place, : counts[target]] = range(ends[target] - counts[target], ends[target])
            gram[place, :size, :size], gram[place, :size, full : full + z] = own[:, z:], own[:, :z]
        square = gram[..., :full].reshape(len(targets), most, width, most, width)
        return _Batch(np.array(targets), blocks, gram, np.einsum("tkikj->tkij", square).copy())
