"""Parts of one whole, which rise and fall against each other whatever their causes.

Shares keep the logarithms of the amounts only up to each row's unknown total. Centred log-ratios
drop that total, but then add up to zero, and a learner finds that sum. So the row's mean log
amount is put back, as a draw from what the ratios say about it when most pairs are unrelated.
"""

from dataclasses import replace

import numpy as np

from nedag.arrays import Floats
from nedag.notices import listed
from nedag.tables.remarks import info, refusal
from nedag.tables.variables.study import Study

_FEWEST_PARTS = 3
_SEED = 20_240_117  # not one that a simulation of the table would use
_ZERO = 0.65  # of the column's least positive value


def take_log_ratios(study: Study) -> Study:
    """The step for `composition`."""
    wanted = set(study.reading.composition)
    if not wanted or not study.comparable:
        return study
    undo = {"They are no parts of a whole": {"composition": None}}
    parts = sorted((f for f in study.used if f.name in wanted), key=lambda field: field.name)
    if odd := [f.name for f in parts if not f.measured or np.nanmin(f.values) < 0]:
        message = f"{listed(odd)} cannot be part of a whole, which takes numbers of 0 or more."
        raise refusal("invalid_reading", message, undo)
    if len(parts) < _FEWEST_PARTS:
        message = f"Log-ratios need at least {_FEWEST_PARTS} parts in use. Use more of them."
        raise refusal("invalid_reading", message, undo)
    shares = np.column_stack([field.values for field in parts])
    zeros = shares == 0
    logs = np.log(np.where(zeros, _ZERO * np.nanmin(np.where(zeros, np.nan, shares), 0), shares))
    logs -= _row_levels(logs)[:, None]

    names = [field.name for field in parts]
    message = (
        f"{listed(names)} are parts of one whole, and count as log-ratios. Each row's total is "
        "unknown, so it was drawn, with a fixed seed, as if most pairs of parts were unrelated. "
        "A change in all parts at once cannot be seen."
    )
    if zeros.any():
        message += f" Their {zeros.sum():,} zeros count as {_ZERO} of the part's least other value."
    ratios = dict(zip(names, logs.T, strict=True))
    fields = [
        replace(f, transform="log", derived=ratios[f.name]) if f.name in ratios else f
        for f in study.fields
    ]
    notice = info("log_ratios", message, names, undo, warns=bool(zeros.mean() > 0.1), public=True)
    said = f"{listed(names)} are parts of one whole, and were analysed as log-ratios."
    return study.changed(notice, fields=fields, design=study.design | {"composition": said})


def _row_levels(logs: Floats) -> Floats:
    """What to take from each row's log shares to get log amounts, with a mean of zero."""
    centred = logs - np.nanmean(logs, axis=0)
    mean = np.nan_to_num(np.nansum(centred, axis=1) / (~np.isnan(centred)).sum(axis=1))
    ratios = np.nan_to_num(centred - mean[:, None])
    covariance, count = ratios.T @ ratios / len(ratios), logs.shape[1]
    # The amounts' covariance is covariance[i, j] + shift[i] + shift[j], and is mostly zero.
    shift, apart = np.zeros(count), ~np.eye(count, dtype=bool)
    for _ in range(50):
        rest = (covariance + shift[:, None] + shift)[apart].reshape(count, -1)
        shift -= np.median(rest, axis=1) / 2
    variances = np.maximum(covariance.diagonal() + 2 * shift, covariance.diagonal() / 10 + 1e-12)
    precision = (1 / variances).sum()
    noise = np.random.default_rng(_SEED).normal(size=len(logs)) / np.sqrt(precision)
    return mean + ratios @ (1 / variances) / precision - noise + noise.mean()
