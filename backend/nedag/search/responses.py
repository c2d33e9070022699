"""What moves when an experiment sets one variable. Matrices have [k, j] for the edge k → j.

A response shows that k is upstream of j, even from one row. Unless it passed through a third
variable, it is evidence for the edge, and lowers its price. Symbols: c experiments, d variables.
"""

from dataclasses import dataclass

import numpy as np
from scipy.stats import t as student

from nedag.arrays import Bools, Floats, Ints
from nedag.model.data import Data, is_tied
from nedag.search.gram import cost

_CLEAR = 3.0  # standard errors, beyond which a variable is taken to have moved
_SHOWN = 2.0  # standard errors
_MAD, _TRIMMED = 1.4826, 0.9866  # a normal's SD by its MAD, and what trimming at _CLEAR leaves
_TAILS = (3, 4, 6, 10, 20, 50)  # degrees of freedom of the noise
_BORROWED = 4  # experiments' worth that a variable's null takes from all variables
_WEIGHT = cost.py_func(1)  # type: ignore[attr-defined]
_LOWEST = -10.0  # price: the rows can still overrule any response


@dataclass(frozen=True)
class Responses:
    """The experiments that set a single variable.

    experiments  (c,)    their numbers in the data
    targets      (c,)    the variable that each set
    rows         (c,)
    shifts       (c, d)  from the usual level, in standard deviations of the noise
    z            (c, d)  the same in standard errors
    upstream     (d, d)  the nats for a response of j to k
    direct       (d, d)  the same, or 0 where another variable accounts for it
    """

    experiments: Ints
    targets: Ints
    rows: Ints
    shifts: Floats
    z: Floats
    upstream: Floats
    direct: Floats

    def supporting(self, source: int, target: int) -> Ints:
        """The places of the experiments on the source in which the target moved, clearest first."""
        size = (
            abs(self.z[:, target]) * (self.targets == source) * (self.upstream[source, target] > 0)
        )
        return np.argsort(-size, kind="stable")[: (size > _SHOWN).sum()]

    def priced(self, prices: Floats) -> Floats:
        """A direct response pays for its edge, and any response counts against the reverse.

        A Bayes factor has paid for the edge's weight, so the rows need not pay for it again.
        """
        paid = self.direct + np.minimum(self.direct, _WEIGHT)
        against = np.clip(self.upstream.T - self.upstream, 0, -_LOWEST)
        return np.maximum(prices - paid, _LOWEST) + against


def responses_in(data: Data) -> Responses:
    d, group = len(data.names), data.experiments
    single = data.targeted.sum(axis=1) == 1
    if group is None or not single.any():
        none, nothing = np.zeros(0, np.int64), np.zeros((d, d))
        return Responses(none, none, none, nothing[:0], nothing[:0], nothing, nothing)
    found = np.unique(group[single])
    members = [np.flatnonzero(group == number) for number in (*found, -1)]  # the controls last
    targets = np.array([data.targeted[rows[0]].argmax() for rows in members[:-1]])
    is_target = np.append(targets, -1)[:, None] == np.arange(d)
    x = _without_batches(data)
    x = x / _spread(np.where(data.targeted, np.nan, x))
    # Each group's mean, with its outliers pulled in.
    means, counts, within = np.zeros((len(members), d)), np.zeros((len(members), d)), []
    for place, rows in enumerate(members):
        cells = np.ma.masked_invalid(x[rows])
        middle = np.ma.median(cells, axis=0).filled(0) if len(rows) else np.zeros(d)
        cells = np.ma.masked_invalid(x[rows].clip(middle - _CLEAR, middle + _CLEAR))
        means[place], counts[place] = cells.mean(axis=0).filled(0), cells.count(axis=0)
        within.append((cells - means[place]).filled(0))
    usual, z, widening = _standardised(means, counts, is_target)
    shifts, z, sizes = (means - usual)[:-1], z[:-1], np.array(list(map(len, members[:-1])))

    # A target's experiments, such as a knockout and a knockdown, count by how far each moved it.
    moved = shifts[is_target[:-1]]
    weights = np.zeros((d, len(targets)))
    weights[targets, np.arange(len(targets))] = np.copysign(abs(moved) + 1, moved) * np.sqrt(sizes)
    effects = weights @ z / np.linalg.norm(weights, axis=1, keepdims=True).clip(1e-9)
    np.fill_diagonal(effects, 0)
    controls = (x - usual)[members[-1]]
    tails = _tails(controls if np.isfinite(controls).sum() >= 30 else x - usual)
    # To sway a group's mean, half of its rows must be outliers together.
    swaying = np.ceil(((weights != 0) * sizes).max(axis=1, keepdims=True) / 2).clip(1)
    # And few groups tell only roughly how far groups differ by themselves (Satterthwaite).
    nats = _nats(effects, 1 / (1 / (tails * swaying) + (1 - widening**-2) ** 2 / len(targets)))
    indirect = _indirect(effects, np.vstack(within), len(members), np.isin(np.arange(d), targets))
    return Responses(found, targets, sizes, shifts, z, nats, nats * ~indirect)


def _without_batches(data: Data) -> Floats:
    """The numbers, less what the context other than the condition explains. Others are NaN."""
    values = np.where(
        data.searched & [not v.level_count for v in data.variables], data.values, np.nan
    )
    known = [
        data.bases[k].features(data.values[:, k], data.bases[k].rank if v.level_count else 1)
        for k, v in enumerate(data.variables)
        if v.context and v.role != "condition" and data.usable[k]
    ]
    if not known:
        return values
    design = np.hstack(known)
    return values - design @ np.linalg.lstsq(design, np.nan_to_num(values))[0]


def _spread(x: Floats) -> Floats:
    """Each column's standard deviation, without the cells that respond."""
    spreads = np.ones(x.shape[1])
    for j, column in enumerate(x.T):
        cells = column[~np.isnan(column)]
        if len(cells) < 2 or not cells.std():
            continue
        centre, spreads[j] = np.median(cells), cells.std()
        spread = _MAD * np.median(abs(cells - centre))
        for _ in range(4):
            body = cells[abs(cells - centre) <= _CLEAR * spread]
            centre, spread = body.mean(), body.std() / _TRIMMED
        # Where most cells hold one value, such as 0, the others are its noise.
        if spread > 0 and not (is_tied(cells) and len(np.unique(body)) < 6):
            spreads[j] = spread
    return spreads


def _standardised(means: Floats, counts: Floats, is_target: Bools) -> tuple[Floats, ...]:
    """The usual level, which the controls and the groups that agree with them give, and z.

    Where a variable differs between most groups, its errors are widened to that, by the last.
    """
    counts = counts * ~is_target
    others = np.ma.median(np.ma.array(means, mask=counts == 0), axis=0).filled(0)
    usual = np.where(counts[-1] > 0, means[-1], others)
    for _ in range(3):
        agree = abs(means - usual) * np.sqrt(counts) <= _CLEAR
        agree[-1] = True
        rows = (agree * counts).sum(axis=0)
        usual = np.where(rows > 0, (agree * counts * means).sum(axis=0) / rows.clip(1), usual)
    z = (means - usual) / np.sqrt(1 / counts.clip(1e-9) + ~agree / rows.clip(1))
    sizes = np.ma.array(abs(z[:-1]), mask=counts[:-1] == 0)
    typical = np.full((_BORROWED, z.shape[1]), np.ma.median(sizes) if sizes.count() else 0.0)
    widening = _MAD * np.ma.median(np.ma.vstack([sizes, typical]), axis=0).filled(0)
    return usual, z / widening.clip(1), widening.clip(1)


def _tails(cells: Floats) -> int:
    """The degrees of freedom of the t distribution that fits these standardised cells best."""
    cells = cells[np.isfinite(cells)][:20_000]
    return max(_TAILS, key=lambda df: student.logpdf(cells, df).sum())


def _nats(z: Floats, df: Floats) -> Floats:
    """The log Bayes factor of a response, whose size has a wide Cauchy prior, against noise."""
    return (student.logpdf(z, 1, scale=_CLEAR) - student.logpdf(z, df)).clip(0)


def _indirect(effects: Floats, within: Floats, groups: int, is_set: Bools) -> Bools:
    """Where k moves a variable m, which would move j the way that it went.

    That m moves j is known from an experiment on m. Lacking one, it is enough that the two go
    together within the groups, and that m moved further.
    """
    products = within.T @ within
    sizes = np.sqrt(products.diagonal()).clip(1e-9)
    together = products / np.outer(sizes, sizes) * np.sqrt(max(len(within) - groups, 0))
    onward = np.where(is_set[:, None], effects, together)
    onward = np.sign(onward) * (abs(onward) > _CLEAR + 1) * ~np.eye(len(effects), dtype=bool)
    indirect = np.zeros(effects.shape, dtype=bool)
    for k in np.flatnonzero(is_set):
        z = effects[k]
        passes = (abs(z) > _CLEAR + 1)[:, None] & (is_set[:, None] | (abs(z)[:, None] > abs(z)))
        indirect[k] = (passes & (z[:, None] * onward * z > 0)).any(axis=0)
    return indirect
