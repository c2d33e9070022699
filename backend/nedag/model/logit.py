"""The multinomial logit, for a variable with levels, with Laplace's approximation.

X  (n, m)  features whose weights have a unit prior
V  (c, q)  orthonormal contrasts between the c levels: all c − 1, or the few that matter most
θ          c intercepts b, then the (m, q) weights W, row by row

The chances of the levels are softmax(b + X·W·Vᵀ). Rows with equal parents form one cell, so
`counts`, (n, c), says how often each level came up in it.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import block_diag, lapack
from scipy.special import rel_entr

from nedag.arrays import Floats, Ints
from nedag.model.data import Data
from nedag.model.equation import SAMPLE_ROWS, Design, Logit, Posterior, log_chances, sensitivity
from nedag.model.hyperparameters import LINE_SCALE, Prior, maximise
from nedag.model.joint import Joint
from nedag.model.likelihood import Fit, Likelihood
from nedag.model.linalg import cholesky, inverse_root

INTERCEPT_PRECISION = 0.01
_LOG_ODDS_SCALE = 4.0  # how much wider a curve's prior on σ/ℓ is on the log odds
_MOST_WEIGHTS = 120  # for the parents' own kernels; a joint kernel may have twice as many
_WORK = 5e7  # cells times weights squared
_KNOWN_NOISE = 1e12  # with this many rows and zᵀz the same, profiling leaves the noise at 1


@dataclass(frozen=True)
class Mode:
    """`score` is the log marginal likelihood, up to a constant, and `precision` the posterior's."""

    theta: Floats
    precision: Floats
    chances: Floats
    score: float


class Multinomial(Likelihood):
    """On the first rows, or on them all if they make few cells. Row i lies in `_cell[i]`."""

    width = term_width = 8  # levels say less than numbers do, so their curves are coarser

    def __init__(self, data: Data, target: int, parents: tuple[int, ...], rows: Ints) -> None:
        super().__init__(data, target, parents, rows)
        column, width = data.values[:, target], sum(prior.width for prior in self.priors)
        self._codes = np.arange(float(data.variables[target].level_count))
        if not len(self._codes):
            self._codes = np.array([np.nanmin(column), np.nanmax(column)])
        levels = len(self._codes)
        count = min(levels - 1, max(2, _MOST_WEIGHTS // width))
        most = max(SAMPLE_ROWS, int(_WORK / (levels + count * width) ** 2))
        first, self._cell = _cells(data.cells(rows, parents), most)
        self.rows, self.examples = rows[: len(self._cell)], rows[first]
        self._level = np.searchsorted((self._codes[1:] + self._codes[:-1]) / 2, column[self.rows])
        tally = np.bincount(self._level * len(first) + self._cell, minlength=levels * len(first))
        self._counts = tally.reshape(levels, -1).T.astype(float)
        self._contrasts = leading_contrasts(np.hstack(self.features), self._counts, count)
        self.centres = min(60, 2 * _MOST_WEIGHTS // count)

    def fit(self, start: Fit | None = None, joint: Joint | None = None) -> Fit:
        """Hyperparameters on the quadratic that touches the likelihood, then the mode, in turns."""
        features, priors, factors = self.blocks(start, joint, 1.0)
        whole, count, best = np.hstack(features), self._contrasts.shape[1], None
        chances = (
            self._laplace(whole @ block_diag(*factors)).chances if start is None else start.fitted
        )
        wide = [_for_contrasts(prior, count) for prior in priors]
        for _ in range(4):
            gram = _working_gram(whole, self._contrasts, self._counts, chances)
            begin = [np.kron(factor, np.eye(count)).astype(float) for factor in factors]
            blocks = [
                replace(block, factor=block.factor[::count, ::count])
                for block in maximise(gram, wide, _KNOWN_NOISE, begin, sweeps=1)
            ]
            factors = [block.factor for block in blocks]
            mode = self._laplace(whole @ block_diag(*factors), chances)
            found = Fit.of(blocks, joint, mode.score, mode.chances)
            if best is not None and found.score < best.score + 0.5:
                return max(best, found, key=lambda fit: fit.score)
            if self._counts.sum(axis=1) @ rel_entr(mode.chances, chances).sum(axis=1) < 3:
                break  # the quadratic has hardly moved
            best, chances = found, mode.chances
        return found

    def log_marginal(self, features: Floats, near: Fit) -> float:
        return self._laplace(features, near.fitted).score

    def residuals(self, fit: Fit) -> tuple[Floats, Floats]:
        sizes, chances = self._counts.sum(axis=1, keepdims=True), fit.fitted
        apart = self._contrasts - (chances @ self._contrasts)[:, None]
        squares = np.einsum("nc,ncq->nq", self._counts, apart**2)
        return (self._counts - sizes * chances) @ self._contrasts, squares

    def posterior(self, design: Design, near: Fit) -> Posterior:
        """R² is the share of the levels' squared errors that the chances remove."""
        features = design.features(self.data.cells(self.examples, self.parents))
        mode, codes = laplace(features, self._contrasts, self._counts, near.fitted), self._codes
        logit = Logit(design, codes, self._contrasts, mode.theta, inverse_root(mode.precision))
        cell, level = self._cell[:SAMPLE_ROWS], self._level[:SAMPLE_ROWS]
        seen, chances = np.eye(len(codes))[level], mode.chances[cell]
        held_out = _held_out_chances(features, logit, mode.chances, cell, seen)
        total = seen.var(axis=0).sum() * len(seen) or 1.0
        left, unforeseen = (((seen - own) ** 2).sum() / total for own in (chances, held_out))
        categorical = self.data.variables[self.target].level_count
        residuals = codes[level] - (0 if categorical else chances @ codes)
        return Posterior(logit, self.rows[: len(cell)], residuals, left, 1 - left, 1 - unforeseen)

    def _laplace(self, features: Floats, near: Floats | None = None) -> Mode:
        """Near enough to the mode to compare fits."""
        return laplace(features, self._contrasts, self._counts, near, tolerance=0.5)


def _cells(parents: Floats, most: int) -> tuple[Ints, Ints]:
    """A row for each cell, the commonest first, and each row's cell."""
    keys = np.nan_to_num(parents, nan=np.pi) @ np.cos(np.arange(parents.shape[1]))
    if len(np.unique(keys[: 2 * most])) > most or len(np.unique(keys)) > most:
        keys = keys[:most]
    _, first, cell, sizes = np.unique(keys, True, True, True)
    order = np.lexsort((first, -sizes))
    return first[order], order.argsort()[cell]


def leading_contrasts(features: Floats, counts: Floats, count: int) -> Floats:
    """V: the `count` contrasts between levels that go most with the features."""
    levels = counts.shape[1]
    excess = counts - np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    link = excess.T @ features
    return np.linalg.eigh(link @ link.T + np.eye(levels) - 1 / levels)[1][:, -count:]


def _for_contrasts(prior: Prior, count: int) -> Prior:
    """All contrasts share a parent's kernel."""
    factors = np.asarray(np.kron(prior.factors, np.eye(count)), float)
    scales = np.minimum(_LOG_ODDS_SCALE * prior.scales, LINE_SCALE)
    return Prior(factors, prior.ranks * count, prior.log_odds, scales)


def laplace(
    features: Floats,
    contrasts: Floats,
    counts: Floats,
    near: Floats | None = None,
    tolerance: float = 0.01,
) -> Mode:
    """Newton's method on a concave log posterior, halving any step that overshoots.

    `near` are the chances of a similar fit, which save a few steps.
    """
    levels, count = contrasts.shape
    prior = np.append(np.full(levels, INTERCEPT_PRECISION), np.ones(features.shape[1] * count))

    def at(theta: Floats) -> tuple[float, Floats, Floats]:
        logs = log_chances(features, contrasts, theta)
        return float((counts * logs).sum() - 0.5 * prior @ theta**2), theta, logs

    flat = np.log(counts.sum(axis=0) + 0.5)
    starts = [np.append(flat - flat.mean(), np.zeros(len(prior) - levels))]
    if near is not None:
        pull, curvature = _quadratic(features, contrasts, counts, near)
        starts.append(lapack.dpotrs(cholesky(curvature + np.diag(prior)), pull, lower=1)[0])
    value, theta, logs = max(map(at, starts), key=lambda found: found[0])
    for _ in range(40):
        chances = np.exp(logs)
        gradient, precision = derivatives(features, contrasts, counts, chances)
        gradient -= prior * theta
        precision.flat[:: len(prior) + 1] += prior
        root = cholesky(precision)
        step = lapack.dpotrs(root, gradient, lower=1)[0]
        if (left := gradient @ step) < tolerance:
            break
        while (tried := at(theta + step))[0] < value - 1e-6:
            step /= 2
        value, theta, logs = tried
    return Mode(theta, precision, chances, value + left / 2 - np.log(root.diagonal()).sum())


def derivatives(
    features: Floats, contrasts: Floats, counts: Floats, chances: Floats
) -> tuple[Floats, Floats]:
    """The log likelihood's gradient in θ, and its curvature: the Hessian, negated."""
    (levels, count), sizes = contrasts.shape, counts.sum(axis=1)
    errors, weights = counts - chances * sizes[:, None], _covariance(contrasts, chances) * sizes
    gradient = np.append(errors.sum(axis=0), features.T @ (errors @ contrasts))
    curvature = np.empty((len(gradient), len(gradient)))
    curvature[:levels] = sensitivity(features, contrasts, chances, sizes)
    curvature[:, :levels] = curvature[:levels].T
    for s in range(count):
        one, scaled = slice(levels + s, None, count), features.T * np.sqrt(weights[s, s].clip(0))
        curvature[one, one] = scaled @ scaled.T
        for t in range(s):
            other = slice(levels + t, None, count)
            curvature[one, other] = curvature[other, one] = (features.T * weights[s, t]) @ features
    return gradient, curvature


def _covariance(contrasts: Floats, chances: Floats) -> Floats:
    """(q, q, n): the covariance of the contrasts in each row."""
    mean = contrasts.T @ chances.T
    second = (contrasts.T[:, None] * contrasts.T) @ chances.T
    return second - mean[:, None] * mean


def _quadratic(
    features: Floats, contrasts: Floats, counts: Floats, chances: Floats
) -> tuple[Floats, Floats]:
    """b and H in the log likelihood's expansion about these chances, bᵀθ − θᵀHθ/2."""
    logs = np.log(chances.clip(1e-300))
    logs -= (chances * logs).sum(axis=1, keepdims=True)
    working = counts + counts.sum(axis=1, keepdims=True) * chances * logs  # rows keep their sums
    return derivatives(features, contrasts, working, chances)


def _working_gram(features: Floats, contrasts: Floats, counts: Floats, chances: Floats) -> Floats:
    """The Gram matrix of the regression that has this quadratic, with the intercepts taken out."""
    (pull, curvature), levels = _quadratic(features, contrasts, counts, chances), len(contrasts)
    whole = np.column_stack([pull, curvature[:, levels:]])
    inner = curvature[:levels, :levels] + INTERCEPT_PRECISION * np.eye(levels)
    rest = whole[levels:] - curvature[levels:, :levels] @ np.linalg.solve(inner, whole[:levels])
    return np.vstack([np.append(_KNOWN_NOISE, rest[:, 0]), rest])


def _held_out_chances(
    features: Floats, logit: Logit, chances: Floats, cell: Ints, seen: Floats
) -> Floats:
    """Each row's chances after one Newton step away from it. `seen` is its level, one-hot."""
    contrasts, root = logit.contrasts, logit.root
    (levels, count), (used, cell) = contrasts.shape, np.unique(cell, return_inverse=True)
    chances = chances[used]
    moves = features[used] @ root[levels:].reshape(features.shape[1], -1)
    moves = moves.reshape(len(used), count, -1) + contrasts.T @ root[:levels]
    doubt = moves @ moves.transpose(0, 2, 1)
    leverage = doubt @ _covariance(contrasts, chances).transpose(2, 0, 1)
    pull = np.linalg.solve(np.eye(count) * (1 + 1e-9) - leverage, doubt)[cell]
    shift = (pull @ ((seen - chances[cell]) @ contrasts)[:, :, None])[:, :, 0] @ contrasts.T
    moved = chances[cell] * np.exp(-shift.clip(-30, 30))
    return moved / moved.sum(axis=1, keepdims=True)
