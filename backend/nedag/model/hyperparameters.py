"""Each kernel's σ/ℓ and ℓ, at the top of the marginal likelihood times their priors.

A kernel is a block of m features whose weights have the prior a²·F·Fᵀ, in units of the noise
variance: a is σ/ℓ in noise deviations, and F·Fᵀ = M(ℓ). The Gram matrix is that of [z, Q₁, Q₂, …],
and the noise is profiled out. Log priors are in nats below their peak.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.compiled import kernel
from nedag.model.linalg import projected, slices

LEAST_NOISE = 1e-6  # as a share of the variance: an exact copy must not score without bound
LENGTHSCALES = 1.5 ** np.arange(-5.0, 5.0)  # where the likelihood is computed
CURVE_ODDS = 3.5  # the log odds against a curve where a line would do, and against a joint kernel
LENGTHSCALE_PRIOR = (1.2, 3.0)  # the likeliest ℓ, and the prior's curvature in log ℓ
LINE_SCALE = 16.0  # of the prior on a line's σ/ℓ
_STEEP, _WIDE = 4.0, 0.95  # of that on a curve's σ/ℓ, and on its deviation over the rows
_POWER = 6  # of that prior, which is flat within its scale and then falls fast
_SWEEPS = 6
_SETTLED = 0.3  # nats


def log_prior_of_lengthscale(lengthscale: Floats | float) -> Floats:
    """Generalised inverse Gaussian in ℓ²: it falls steeply towards both 0 and infinity."""
    mode, curvature = LENGTHSCALE_PRIOR
    return curvature / 4 * (1 - np.cosh(2 * np.log(lengthscale / mode)))


def scale_of(variance: float) -> float:
    """The prior's scale for σ/ℓ, given the variance over the rows that σ/ℓ = 1 implies.

    A curve should be neither very steep nor much wider than its target. Then a few far rows cannot
    set its σ/ℓ.
    """
    return float((_STEEP**-2 + variance / _WIDE**2) ** -0.5)


@dataclass(frozen=True)
class Prior:
    """The kernels that one block may have. The last has no ℓ; any before it have `LENGTHSCALES`.

    factors  (kernels, m, columns)  each one's F, of whose columns `ranks` are not zero
    scales   (kernels,)             the scale of each one's prior on σ/ℓ
    """

    factors: Floats
    ranks: Ints
    log_odds: Floats
    scales: Floats

    @classmethod
    def of(cls, line: Floats, curves: Sequence[Floats] = ()) -> "Prior":
        ranks = np.array([factor.shape[1] for factor in (*curves, line)], dtype=np.int64)
        padded = np.zeros((len(ranks), len(line), ranks.max()))
        for place, factor in enumerate((*curves, line)):
            padded[place, :, : ranks[place]] = factor
        log_odds = log_prior_of_lengthscale(LENGTHSCALES[: len(curves)]) - CURVE_ODDS
        scales = np.array([*(scale_of((factor**2).sum()) for factor in curves), LINE_SCALE])
        return cls(padded, ranks, np.append(log_odds, 0.0), scales)

    @property
    def width(self) -> int:
        return self.factors.shape[1]

    def log_density(self, strength: float, lengthscale: float) -> float:
        """At any σ/ℓ and ℓ. A line's ℓ is ∞."""
        if np.isinf(lengthscale):
            return -0.5 * (strength / self.scales[-1]) ** _POWER
        scale = np.interp(np.log(lengthscale), np.log(LENGTHSCALES), self.scales[:-1])
        bends = log_prior_of_lengthscale(lengthscale) - CURVE_ODDS
        return float(bends - 0.5 * (strength / scale) ** _POWER)

    def factor(self, place: int) -> Floats:
        return self.factors[place, :, : self.ranks[place]]


@dataclass(frozen=True)
class Block:
    """A kernel at its best. `gain` is the nats lost without it, `log_prior` included.

    `amplitude` is a, and `factor` is a·F at the nearest of the length scales. A line's ℓ is ∞.
    """

    gain: float
    log_prior: float
    lengthscale: float
    amplitude: float
    factor: Floats


def best_block(view: Floats, prior: Prior, rows: float) -> Block:
    """`view` is the Gram matrix of [z, Q], with the other blocks projected out."""
    count, width, columns = prior.factors.shape
    bordered = np.zeros((count, width + 1, columns + 1))
    bordered[:, 0, 0], bordered[:, 1:, 1:] = 1.0, prior.factors
    views = bordered.transpose(0, 2, 1) @ view @ bordered
    gains, log_priors, log_amplitudes = _best_amplitudes(
        views, prior.ranks, prior.scales, float(rows)
    )
    gains += prior.log_odds
    best = int(gains.argmax())
    lengthscale = np.inf if best == count - 1 else LENGTHSCALES[best]
    log_amplitude = log_amplitudes[best]
    factor = np.exp(log_amplitude) * prior.factor(best)
    if 0 < best < count - 2:
        shift = vertex(*gains[best - 1 : best + 2])
        lengthscale *= (LENGTHSCALES[1] / LENGTHSCALES[0]) ** shift
        log_amplitude += abs(shift) * (log_amplitudes[best + int(np.sign(shift))] - log_amplitude)
    log_prior = log_priors[best] + prior.log_odds[best]
    return Block(gains[best], log_prior, lengthscale, np.exp(log_amplitude), factor)


def vertex(before: float, at: float, after: float) -> float:
    """The top of the parabola through three values, in steps from the middle and highest one."""
    return 0.5 * (after - before) / max(2 * at - before - after, 1e-9)


def maximise(
    gram: Floats,
    priors: Sequence[Prior],
    rows: float,
    start: Sequence[Floats],
    sweeps: int = _SWEEPS,
) -> list[Block]:
    """Coordinate ascent from the factors in `start`, until no gain moves much."""
    places, factors = slices([prior.width for prior in priors], start=1), list(start)
    strips = [factor.T @ gram[place] for factor, place in zip(factors, places, strict=True)]
    blocks = [Block(-np.inf, 0.0, np.inf, 0.0, factor) for factor in factors]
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
        before, blocks[k] = blocks[k].gain, best_block(view, priors[k], rows)
        strips[k] = blocks[k].factor.T @ gram[places[k]]
        moved = abs(blocks[k].gain - before) > _SETTLED + 0.01 * abs(blocks[k].gain)
        quiet = 1 if moved else quiet + 1
        if quiet == len(priors):
            break
    return blocks


@kernel
def _best_amplitudes(views: Floats, ranks: Ints, scales: Floats, rows: float) -> Floats:
    """(3, views): each one's best gain, the log prior in that, and log a.

    Once a view is tridiagonal, its gain at any amplitude is a short continued fraction.
    """
    best = np.empty((3, len(views)))
    for index in range(len(views)):
        view, rank, scale = views[index].copy(), ranks[index], scales[index]
        _tridiagonalise(view, rank + 1)
        top, at, step = -np.inf, 0.0, 1.0
        for point in range(-7, 10):
            gain = _gain(view, rank, rows, scale, float(point))[0]
            if gain > top:
                top, at = gain, float(point)
        while (step := step / 2) > 0.002:
            for tried in (at - step, at + step):
                gain = _gain(view, rank, rows, scale, tried)[0]
                if gain > top:
                    top, at = gain, tried
        best[0, index], best[1, index] = _gain(view, rank, rows, scale, at)
        best[2, index] = at
    return best


@kernel
def _tridiagonalise(matrix: Floats, size: int) -> None:
    """Householder's method, in place. The diagonal and the entries just above it are the result."""
    spare = np.empty(size)
    for k in range(size - 2):
        v, w, norm = matrix[k, k + 1 : size], spare[k + 1 :], 0.0
        for i in range(len(v)):
            norm += v[i] * v[i]
        if norm < 1e-200:
            continue
        length = np.sqrt(norm) if v[0] > 0 else -np.sqrt(norm)
        v[0] += length
        scale, along = 1 / (length * v[0]), 0.0
        for i in range(len(v)):
            row, total = matrix[k + 1 + i, k + 1 : size], 0.0
            for j in range(len(v)):
                total += row[j] * v[j]
            w[i] = scale * total
            along += w[i] * v[i]
        for i in range(len(v)):
            w[i] -= 0.5 * scale * along * v[i]
        for i in range(len(v)):
            row, own_v, own_w = matrix[k + 1 + i, k + 1 : size], v[i], w[i]
            for j in range(len(v)):
                row[j] -= own_v * w[j] + own_w * v[j]
        v[0] = -length


@kernel
def _gain(
    view: Floats, rank: int, rows: float, scale: float, log_amplitude: float
) -> tuple[float, float]:
    square, explained, log_det, product = np.exp(2 * log_amplitude), 0.0, 0.0, 1.0
    for i in range(rank, 0, -1):
        pivot = 1 + square * max(view[i, i] - explained, 0.0)
        explained = square * view[i - 1, i] ** 2 / pivot
        product *= pivot
        if product > 1e200:
            log_det, product = log_det + np.log(product), 1.0
    share = min(explained / view[0, 0], 1 - 1e-7)
    log_prior = -0.5 * (square * view[0, 0] * (1 - share) / (rows * scale**2)) ** (_POWER // 2)
    return log_prior - 0.5 * (log_det + np.log(product) + (rows - 1) * np.log1p(-share)), log_prior
