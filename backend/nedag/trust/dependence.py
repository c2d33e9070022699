"""The one test of dependence: do two sets of residuals covary?

It is the generalised covariance measure (Shah and Peters, 2020) on a few features of each side. It
is unbiased if either side's regression is right. The model checks apply it to a fit's residuals,
and `dependence` to two variables given some others.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from scipy.special import betaincc
from scipy.stats import rankdata

from nedag.arrays import Floats, Ints
from nedag.model.basis import Basis
from nedag.model.data import Data

_FEWEST_ROWS = 10  # beyond those that the regressions use up
_MOST_ROWS = 5000
_STRAIGHT = 0.9  # the share of the test's level that is spent on a straight line
_ENTRY, _PENALTY = 4.0, 4.0  # the χ² that a curve must gain, and each of its regressors


def chi_squares(
    left: Floats, right: Floats, rows: Floats | float, room: Floats | float = 1
) -> Floats:
    """The squared z of each column of `left` with each of `right`.

    Columns are residuals with a mean square of 1 over their `rows`, and 0 in any other row. `room`
    is 1 less each row's leverage. The variance is that of the products, which allows for a spread
    that both share, but never less than under independence, which allows for rare values.
    """
    return (left.T @ right) ** 2 / np.maximum((left.T**2 / room) @ right**2, rows)


def p_value(
    total: Floats | float, left: Ints | int, right: Ints | int, rows: Floats | float
) -> Floats:
    """For a sum of `chi_squares` between so many uncorrelated columns, by Pillai's trace."""
    few, many = np.minimum(left, right).clip(1), np.maximum(left, right).clip(1)
    share = np.clip(total / (few * rows), 0, 1)
    return betaincc(few * many / 2, few * np.maximum(rows - many, 1e-9) / 2, share).clip(1e-300)


class Regression:
    """Least squares on a constant and on the columns added so far."""

    def __init__(self, rows: int) -> None:
        self.basis = np.full((rows, 1), rows**-0.5)

    @property
    def freedom(self) -> int:
        return len(self.basis) - self.basis.shape[1]

    def residuals(self, x: Floats) -> Floats:
        return x - self.basis @ (self.basis.T @ x)

    def news(self, x: Floats) -> Floats:
        """What these columns add, made orthonormal in their order. Those that add nothing go."""
        left, sizes = self.residuals(x), np.linalg.norm(x, axis=0) + 1e-12
        root = np.linalg.cholesky(left.T @ left / np.outer(sizes, sizes) + 1e-11 * np.eye(len(x.T)))
        return np.linalg.qr(self.residuals(left[:, root.diagonal() > 1e-4]))[0]

    def add(self, x: Floats) -> None:
        self.basis = np.hstack([self.basis, self.news(x)])

    def test(self, left: Floats, right: Floats) -> float:
        """The p-value that no column of `left` goes with one of `right`, given the regressors."""
        one, other = (self.news(x) * np.sqrt(self.freedom) for x in (left, right))
        room = (1 - (self.basis**2).sum(axis=1)).clip(1e-9)
        total = chi_squares(one, other, self.freedom, room).sum()
        return float(p_value(total, one.shape[1], other.shape[1], self.freedom))


def dependence(data: Data, a: int, b: int, given: Sequence[int] = ()) -> float | None:
    """The p-value that a and b are independent given these variables and the context.

    It uses the rows that have them all, where no experiment set a or b. It is None if those are too
    few, or if the given variables leave nothing of a or b.
    """
    given = sorted({*given, *np.flatnonzero(data.context & data.usable).tolist()})
    whole = data.own[:, a] & data.own[:, b] & ~np.isnan(data.values[:, given]).any(axis=1)
    rows = np.flatnonzero(whole)[:_MOST_ROWS]
    if len(rows) <= _FEWEST_ROWS:
        return None
    ends = [_level(data, k, rows) for k in (a, b)]
    regression = adjusted_for(data, given, rows, ends)
    if regression.freedom < _FEWEST_ROWS or not all(regression.news(x).size for x in ends):
        return None
    # Under the hypothesis these parts are independent, so their smallest p has a known law.
    parts = [(regression.test(*ends), _STRAIGHT)]
    for k, own, other in zip((a, b), ends, ends[::-1], strict=True):
        if data.bases[k].kind == "numeric":
            curves = _cosines(data.values[rows, k], 5)[:, 1:]
            bends = regression.news(np.hstack([own, curves]))[:, 1:]
            if bends.size:
                parts.append((regression.test(bends, other), (1 - _STRAIGHT) / 2))
    p, weights = np.array(parts).T
    weights /= weights.sum()
    return float(-np.expm1((np.log1p(-p.clip(0, 1 - 1e-12)) / weights).max()))


def adjusted_for(data: Data, given: Sequence[int], rows: Ints, ends: list[Floats]) -> Regression:
    """On the given variables: their lines and levels, and what else helps to predict any end."""
    regression = Regression(len(rows))
    lines = [_level(data, k, rows) for k in given]
    regression.add(np.hstack([np.zeros((len(rows), 0)), *lines]))
    offers = list(_offers(data, given, rows, lines))
    for _ in range(2):  # the second pass sees what the first one's noise hid
        for offer in offers:
            _add_what_helps(regression, offer, ends)
    # If an end is its fit plus noise, then any function of it follows a function of that fit.
    for end in ends if len(given) > 1 else ():
        fit = end - regression.residuals(end)
        if end.shape[1] == 1 and fit.std() > 1e-6:
            x = (fit[:, 0] - fit.mean()) / fit.std()
            basis = Basis(x, "numeric")
            regression.add(basis.features(x, min(basis.rank, int(len(rows) ** 0.3))))
    return regression


def _offers(data: Data, given: Sequence[int], rows: Ints, lines: list[Floats]) -> Iterator[Floats]:
    """Each variable's curves, smoothest first, and the products of each pair."""
    for k in given:
        if (basis := data.bases[k]).kind == "numeric":
            yield basis.features(data.values[rows, k], min(basis.rank, 20))[:, 1:]
    own = [line for k, line in zip(given, lines, strict=True) if not data.context[k]]
    for one, other in combinations(own, 2):
        if one.shape[1] * other.shape[1] < len(rows) / 10:
            yield (one[:, :, None] * other[:, None]).reshape(len(rows), -1)


def _add_what_helps(regression: Regression, offer: Floats, ends: list[Floats]) -> None:
    """The leading columns of the offer that gain more than their penalty, for any end."""
    news, count = regression.news(offer)[:, : regression.freedom // 3], 0
    for end in ends if news.size else ():
        left = regression.news(end)
        explained = ((news.T @ left) ** 2).sum(axis=1).cumsum() / max(left.shape[1], 1)
        sizes = np.arange(1, len(explained) + 1)
        gains = -regression.freedom * np.log1p(-explained.clip(0, 1 - 1e-9))
        gains -= sizes + (_ENTRY + sizes * (_PENALTY - 1)) / np.sqrt(max(left.shape[1], 1))
        count = max(count, int(np.append(0, gains).argmax()))
    regression.basis = np.hstack([regression.basis, news[:, :count]])


def _level(data: Data, k: int, rows: Ints) -> Floats:
    """A variable itself, or the contrasts of its levels."""
    basis = data.bases[k]
    return basis.features(data.values[rows, k], basis.rank if basis.kind == "categorical" else 1)


def _cosines(x: Floats, count: int) -> Floats:
    """Bounded functions of the ranks: a rise, a U, and so on."""
    return np.cos(np.pi * np.outer((rankdata(x) - 0.5) / len(x), np.arange(1, count + 1)))
