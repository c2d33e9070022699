"""Turn a table without gaps into the arrays that the kernels read.

Symbols: d variables, D features in all, m sample rows.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nedag.arrays import Bools, Floats, Ints
from nedag.model.data import COUNTED_ROWS, MOST_LEVELS, Data

WIDTH = 14
SAMPLE_ROWS = 2000
_MOST_CELLS = 40_000_000  # in the Gram matrices, before the curves get fewer features
_CHUNK = 4096
_EVEN = 0.38  # the power that evens out the levels' shares

Singles = NDArray[np.float32]


class Moments(NamedTuple):
    """Sums over all rows. Variable k has the features from `start[k]` up to `start[k + 1]`.

    grams    (views, D, D)  centred; targets that experiments leave the same rows share a view
    gram_of  (d,)  each target's view
    rows     (d,)  each target's number of rows, less what centring and adjusting use up
    outputs  (d,)  how many of its first features stand for a variable as a target
    nested   (d,)  whether any leading features may serve alone: a line, then ever rougher curves
    """

    grams: Floats
    gram_of: Ints
    rows: Floats
    start: Ints
    outputs: Ints
    nested: Bools


class Sample(NamedTuple):
    """Some rows, for the scores that moments cannot give.

    features  (D, m)
    own       (d, more than m)  whether a row counts towards the variable's own likelihood
    spread    (d, m)  offsets that spread tied values out
    level     (d, more than m)  the number of a row's value
    levels    (d,)  how many there are; 0 for a measurement
    shares    (d, levels)  each level's share of the rows, a little evened out
    coding    (d, levels, outputs)  the outputs at each level
    dense     (d,)  whether its noise may have a density of any shape
    counted   (d,)  whether its levels are all that it is, so that a table of counts can score it
    logit     (d,)  whether it is a category or a yes or no
    """

    features: Singles
    own: Bools
    spread: Singles
    level: NDArray[np.int16]
    levels: Ints
    shares: Floats
    coding: Floats
    dense: Bools
    counted: Bools
    logit: Bools


def summarise(data: Data, values: Floats, flexible: bool, seed: int) -> tuple[Moments, Sample]:
    """Every variable is adjusted for the context variables, which get no features themselves."""
    natural = data.natural
    masks: dict[bytes, int] = {}
    view = np.array([masks.setdefault(np.packbits(x).tobytes(), len(masks)) for x in natural.T])
    kept = natural[:, np.unique(view, return_index=True)[1]]
    widths = _widths(data, len(masks))
    context = np.repeat([variable.context for variable in data.variables], widths)
    grams, features = _grams(data, values, widths, kept)
    rows = kept.sum(axis=0) * (1 - data.absorbed / len(kept)) - 1.0
    if context.any():
        grams, features, rows = _adjusted(grams, features, rows, kept[:SAMPLE_ROWS], context)
    widths *= [not variable.context for variable in data.variables]
    nested = np.array([variable.kind != "categorical" for variable in data.variables])
    outputs = np.where(nested, widths > 0, widths) * data.can_have_parents
    start = np.append(0, np.cumsum(widths))
    moments = Moments(grams, view, rows[view].clip(1), start, outputs, nested)
    return moments, _sample(data, values, moments, features, flexible, seed)


def as_lines(moments: Moments, sample: Sample) -> tuple[Moments, Sample]:
    """The same table for a search with straight lines and Gaussian noise."""
    widths = np.diff(moments.start)
    widths = np.where(moments.nested, widths.clip(0, 1), widths)
    start = np.append(0, np.cumsum(widths))
    kept = np.repeat(moments.start[:-1] - start[:-1], widths) + np.arange(start[-1])
    grams = np.array([gram[np.ix_(kept, kept)] for gram in moments.grams])
    return moments._replace(grams=grams, start=start), sample._replace(
        features=sample.features[kept],
    )


def _widths(data: Data, views: int) -> Ints:
    width = int(np.clip(np.sqrt(_MOST_CELLS / views) / len(data.names), 1, WIDTH))
    return (data.usable & ~data.steady) * [
        basis.rank if variable.level_count else min(basis.rank, 1 if variable.context else width)
        for basis, variable in zip(data.bases, data.variables, strict=True)
    ]


def _grams(data: Data, values: Floats, widths: Ints, kept: Bools) -> tuple[Floats, Singles]:
    """A Gram matrix for each column of `kept`, in one pass, and the features of the first rows."""
    size = widths.sum()
    grams, totals = np.zeros((kept.shape[1], size, size)), np.zeros((kept.shape[1], size))
    for low in range(0, len(values), _CHUNK):
        some = values[low : low + _CHUNK]
        blocks = [b.features(x, w) for b, x, w in zip(data.bases, some.T, widths, strict=True) if w]
        table = np.hstack([some[:, :0], *blocks])
        if low == 0:
            features = np.ascontiguousarray(table[:SAMPLE_ROWS].T, dtype=np.float32)
        grams += table.T @ table
        for view, own in enumerate(kept[low : low + _CHUNK].T):
            lost = table[~own]
            totals[view] += table.sum(axis=0) - lost.sum(axis=0)
            if len(lost):
                grams[view] -= lost.T @ lost
    for gram, total, rows in zip(grams, totals, kept.sum(axis=0), strict=True):
        gram -= np.outer(total, total / rows)
    return grams, features


def _adjusted(
    grams: Floats, features: Singles, rows: Floats, kept: Bools, context: Bools
) -> tuple[Floats, Singles, Floats]:
    """What is left of everything once the `context` features are regressed out."""
    left, rows = [], rows.copy()
    for view, gram in enumerate(grams):
        inner, across = gram[np.ix_(context, context)], gram[np.ix_(context, ~context)]
        weights, _, rank, _ = np.linalg.lstsq(inner, across, rcond=1e-9)
        left.append(gram[np.ix_(~context, ~context)] - across.T @ weights)
        rows[view] -= rank
    # The sample serves all views, so it is adjusted on its own rows.
    known = np.vstack([features[context], np.ones(len(kept))]).T
    weights = np.linalg.lstsq(known, features[~context].T, rcond=1e-6)[0]
    return np.array(left), (features[~context] - (known @ weights).T).astype(np.float32), rows


def _sample(
    data: Data,
    values: Floats,
    moments: Moments,
    features: Singles,
    flexible: bool,
    seed: int,
) -> Sample:
    values, d = np.nan_to_num(values[:COUNTED_ROWS]), len(data.names)
    level, levels = np.zeros((d, len(values)), np.int16), np.zeros(d, np.int64)
    coding = np.zeros((d, MOST_LEVELS, max(moments.outputs.max(), 1)))
    shares = np.zeros((d, MOST_LEVELS))
    spread, few = np.zeros((d, features.shape[1]), np.float32), data.levelled
    rng = np.random.default_rng(seed)
    for j, x in enumerate(values.T):
        if not data.searched[j] or data.variables[j].level_count > MOST_LEVELS:
            continue
        if not few[j]:
            spread[j] = _spread_ties(x[:SAMPLE_ROWS], rng)
        if few[j]:
            _, level[j], counts = np.unique(x, False, True, True)
            levels[j] = len(counts)
            shares[j, : len(counts)] = counts**_EVEN / (counts**_EVEN).sum()
            for c, own in enumerate(data.bases[j].features(x, 1 + moments.outputs[j]).T[:-1]):
                coding[j, : len(counts), c] = np.bincount(level[j], own) / counts
    own = np.ascontiguousarray(data.natural[:COUNTED_ROWS].T)
    counted = few & (levels > 1) & (not data.context.any())
    logit = (levels > 1) & [variable.kind != "numeric" for variable in data.variables]
    dense = data.measured & flexible
    return Sample(features, own, spread, level, levels, shares, coding, dense, counted, logit)


def _spread_ties(z: Floats, rng: np.random.Generator) -> Floats:
    """Offsets that spread tied values out, since ties would look like a very sharp density.

    A tied value is spread over the gap to its neighbours, or until it is no denser than the peak
    of a normal distribution.
    """
    levels, level, counts = np.unique(z, return_inverse=True, return_counts=True)
    if len(levels) < 2:
        return np.zeros(len(z))
    widths = np.maximum(np.gradient(levels), counts / len(z) / 0.4) * (counts > 1)
    return widths[level] * rng.uniform(-0.5, 0.5, len(z))
