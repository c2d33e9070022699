"""Model checks: whether residuals still depend on parents, or on each other.

The tests use bounded features, so outliers cannot decide them. Together they raise a false alarm
in few runs on data that fit the model.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from nedag.arrays import Floats
from nedag.fitted.state import State
from nedag.notices import Notice, listed

_LEVEL = 0.01  # for each of the two families of tests, over the whole graph
_SMALLEST_SHARE = 0.01  # of the variance: a dependence below this does not matter
_FEWEST_ROWS = 30


@dataclass(frozen=True)
class Checks:
    """`misfit` is the nats, on the sample, that each variable's model leaves in plain sight."""

    warnings: dict[int, list[str]]
    notices: list[Notice]
    misfit: Floats


def model_checks(state: State) -> Checks:
    names = state.names
    warnings: dict[int, list[str]] = {j: [] for j in range(len(names))}
    on_parents, pairs = _dependence_on_parents(state), _dependent_pairs(state)
    for j, sources in on_parents.items():
        warnings[j].append(
            f"What the model leaves unexplained in {names[j]} still depends on "
            f"{listed([names[k] for k in sources])}. Its noise may grow with its level (try a log "
            "transform), or they may share a cause that is not in the table."
        )
    for j in warnings:
        if others := [names[a + b - j] for a, b in pairs if j in (a, b)]:
            warnings[j].append(
                f"What the model leaves unexplained in {names[j]} is linked to what it leaves in "
                f"{listed(others)}. They may share a cause that is not in the table, or an edge "
                "may be missing or reversed."
            )
    failed = [names[j] for j, found in warnings.items() if found]
    notice = Notice(
        code="model_checks",
        level="warning",
        message=f"The model does not fully fit {listed(failed)}. Around there, take edges as "
        "associations: even a direction marked as fixed by the data may be wrong.",
        columns=failed,
    )
    misfit = np.array([sum(on_parents.get(j, {}).values()) for j in warnings])
    return Checks(warnings, [notice] if failed else [], misfit)


def _level_and_spread(x: Floats) -> Floats:
    """Two bounded, uncorrelated features of unit variance, (rows, 2); zeros where x is missing."""
    features, seen = np.zeros((len(x), 2)), ~np.isnan(x)
    if seen.sum() >= _FEWEST_ROWS and np.ptp(x[seen]) > 1e-9:
        centred = x[seen] - np.median(x[seen])
        level = np.tanh(centred / (2 * np.abs(centred).mean()))
        features[seen, 0] = unit = (level - level.mean()) / level.std()
        size = level**2 - (level**2).mean()
        size -= unit * (size @ unit) / len(unit)
        if size.std() > 0.01:
            features[seen, 1] = size / size.std()
    return features


def _inflation(residuals: Floats, features: Floats) -> Floats:
    """How much the fitted curves' own error widens each feature's test; 1 for symmetric noise."""
    order = np.argsort(residuals)
    x = residuals[order]
    rises = np.diff(features[order], axis=0) / np.diff(x).clip(1e-12)[:, None]
    return np.maximum(1.0, (features - np.outer(residuals, rises.mean(axis=0))).std(axis=0))


def _dependence_on_parents(state: State) -> dict[int, dict[int, float]]:
    """For each variable that fails, the nats that its residuals owe to each parent."""
    tests = []
    for j in state.equations:
        rows = ~np.isnan(state.residuals[:, j])
        # A binary variable's spread always follows its mean.
        if state.columns[j].variable.kind != "numeric" or rows.sum() < _FEWEST_ROWS:
            continue
        left = _level_and_spread(state.residuals[rows, j])
        left /= _inflation(state.residuals[rows, j], left)
        for k in state.parents(j):
            x, levels = state.sample[rows, k], state.columns[k].variable.level_count
            design = (x[:, None] == np.arange(levels)) * 1.0 if levels else _level_and_spread(x)
            design -= design.mean(axis=0)
            weights, _, rank, _ = np.linalg.lstsq(design, left, rcond=1e-8)
            explained = ((design @ weights) ** 2).sum()
            tests.append((j, k, chdtrc(2 * max(rank, 1), explained), explained, rows.sum()))
    found: dict[int, dict[int, float]] = {}
    for j, k, chance, explained, count in tests:
        if chance * len(tests) < _LEVEL and explained > _SMALLEST_SHARE * count:
            found.setdefault(j, {})[k] = explained / 2
    return found


def _dependent_pairs(state: State) -> list[tuple[int, int]]:
    kinds = [column.variable.kind for column in state.columns]
    tested = [j for j, kind in enumerate(kinds) if kind != "categorical"]
    if len(tested) < 2:
        return []
    residuals, binary = state.residuals[:, tested], np.array(kinds)[tested] == "binary"
    features = np.hstack([_level_and_spread(x) for x in residuals.T])
    for place in np.flatnonzero(binary):
        # Its residual is only uncorrelated with its causes, and a function of it is not even that.
        x = np.nan_to_num(residuals[:, place])
        features[:, 2 * place], features[:, 2 * place + 1] = x / (x.std() or 1.0), 0.0
    seen = 1.0 * ~np.isnan(residuals)
    rows, d = (seen.T @ seen).clip(1), len(tested)
    share = ((features.T @ features) ** 2).reshape(d, 2, d, 2).sum(axis=(1, 3)) / rows**2
    chance = chdtrc(np.outer(2 - binary, 2 - binary), share * rows)
    dependent = (chance * d * (d - 1) / 2 < _LEVEL) & (share > _SMALLEST_SHARE)
    return [
        (tested[a], tested[b])
        for a, b in np.argwhere(np.triu(dependent, 1))
        if tested[a] not in state.parents(tested[b]) and tested[b] not in state.parents(tested[a])
    ]
