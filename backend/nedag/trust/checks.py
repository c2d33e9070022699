"""Model checks, graded by how much each misfit matters, and with what to do about it.

They test whether the level or the spread of a variable's residuals depends on a parent, or on
another variable's residuals. The features are bounded, so that outliers cannot decide.
With thousands of rows nearly every test rejects. So all misfits are recorded, and only the few
worst become warnings.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from nedag.arrays import Floats
from nedag.fitted.state import State
from nedag.model.equation import Equation
from nedag.notices import Notice, listed
from nedag.result import Misfit
from nedag.trust.dependence import Regression, chi_squares, p_value

Grade = Literal["slight", "marked", "serious"]

_LEVEL = 0.01  # for each of the two kinds of test, over the whole graph
_FEWEST_ROWS = 30
_SLIGHT, _MARKED, _SERIOUS = 0.01, 0.04, 0.2  # shares of the variance
_GRADES: list[Grade] = ["serious", "marked", "slight"]
_FEWEST_WARNED, _SHARE_WARNED = 3, 0.2


@dataclass(frozen=True)
class Dependence:
    """The shares of the level and of the spread of a variable's residuals that `other` explains."""

    variable: int
    other: int
    level: float
    spread: float

    @property
    def size(self) -> float:
        return self.level + self.spread


@dataclass(frozen=True)
class Checks:
    warnings: dict[int, list[str]]
    notices: list[Notice]
    misfits: list[Misfit]


def model_checks(state: State) -> Checks:
    """`state.evidence` must hold the evidence of the graph's own edges too."""
    left = {
        j: _features(
            state.residuals[:, j], column.variable.kind == "binary" or bool(column.variable.event)
        )
        for j, column in enumerate(state.columns)
        if column.variable.kind != "categorical"
        and not (column.variable.context or column.variable.lag or column.variable.steady)
    }
    names, pairs = state.names, list(_between_residuals(state, left))
    tests = list(_on_each_parent(state, left))
    on_parents = [own for p, own in tests if p * len(tests) < _LEVEL and own.size > _SLIGHT]
    found = []
    for j in sorted({own.variable for own in on_parents}):
        found.append(_on_parents(state, j, [own for own in on_parents if own.variable == j]))
    # A pair is told once, under the end that has more of them.
    degree = np.bincount(
        [j for own in pairs for j in (own.variable, own.other)], minlength=len(names)
    )
    pairs = [
        replace(own, variable=own.other, other=own.variable)
        if degree[own.other] > degree[own.variable]
        else own
        for own in pairs
    ]
    for j in sorted({own.variable for own in pairs}):
        found.append(_between(state, j, [own for own in pairs if own.variable == j]))
    found.sort(key=lambda own: (_GRADES.index(own.grade), -own.size))
    matter = [own for own in found if own.grade != "slight"]
    worst = matter[: max(_FEWEST_WARNED, int(_SHARE_WARNED * len(names)))]
    warnings: dict[int, list[str]] = {j: [] for j in range(len(names))}
    for one in worst:
        warnings[names.index(one.variable)].append(f"{one.message} {one.remedy}")
    return Checks(warnings, [_notice(state, worst, len(found))] if found else [], found)


def _on_each_parent(state: State, left: dict[int, Floats]) -> Iterator[tuple[float, Dependence]]:
    """Only for numbers: the spread of a variable with levels always follows its mean."""
    for j in state.equations:
        rows = np.flatnonzero(~np.isnan(state.residuals[:, j]))
        variable = state.columns[j].variable
        if (
            j not in left
            or variable.kind != "numeric"
            or variable.event
            or len(rows) < _FEWEST_ROWS
        ):
            continue
        own, plain = left[j][:, rows], Regression(len(rows))
        inflation = _inflation(state.residuals[rows, j], own)
        for k in state.parents(j):
            x, levels = state.sample[rows, k], state.columns[k].variable.level_count
            design = plain.news(1.0 * (x[:, None] == range(levels)) if levels else _features(x).T)
            found = chi_squares(design * np.sqrt(len(rows)), own.T, len(rows)) / inflation**2
            p = p_value(found.sum(), design.shape[1], 2, len(rows))
            level, spread = ((own @ design) ** 2).sum(axis=1) / (len(rows) * inflation**2)
            yield float(p), Dependence(j, k, level, spread)


def _between_residuals(state: State, left: dict[int, Floats]) -> Iterator[Dependence]:
    """The clear ones between variables that no edge joins."""
    tested, d = list(left), len(left)
    if d < 2:
        return
    features, seen = np.vstack(list(left.values())).T, 1.0 * ~np.isnan(state.residuals[:, tested])
    counts, rows = features.any(axis=0).reshape(d, 2).sum(axis=1), (seen.T @ seen).clip(1)
    each = np.kron(rows, np.ones((2, 2)))
    totals = chi_squares(features, features, each).reshape(d, 2, d, 2).sum(axis=(1, 3))
    shares = ((features.T @ features / each) ** 2).reshape(d, 2, d, 2)
    level, size = shares[:, 0, :, 0], shares.sum(axis=(1, 3))
    clear = p_value(totals, counts[:, None], counts, rows) * d * (d - 1) / 2 < _LEVEL
    for a, b in np.argwhere(np.triu(clear & (size > _SLIGHT) & (rows >= _FEWEST_ROWS), 1)).tolist():
        k, j = tested[a], tested[b]
        if k not in state.parents(j) and j not in state.parents(k):
            yield Dependence(k, j, level[a, b], size[a, b] - level[a, b])


def _features(x: Floats, plain: bool = False) -> Floats:
    """Level and spread, (2, rows): bounded, uncorrelated, of unit variance; 0 where x is missing.

    A yes/no variable's residual is only uncorrelated with its causes, and a function of it is not
    even that, so it stays `plain`.
    """
    features, seen = np.zeros((2, len(x))), ~np.isnan(x)
    x = x[seen]
    if len(x) >= _FEWEST_ROWS and np.ptp(x) > 1e-9:
        centred = x - np.partition(x, len(x) // 2)[len(x) // 2]
        level = x if plain else np.tanh(centred / (2 * np.abs(centred).mean()))
        features[0, seen] = unit = _standardised(level)
        size = level**2 - unit * (level**2 @ unit) / len(unit)
        if not plain and size.std() > 0.01:
            features[1, seen] = _standardised(size)
    return features


def _standardised(x: Floats) -> Floats:
    x = x - x.mean()
    return x / np.sqrt(x @ x / len(x))


def _inflation(residuals: Floats, features: Floats) -> Floats:
    """How much the fitted curves' own error widens each feature's test; 1 for symmetric noise."""
    order = np.argsort(residuals)
    rises = np.diff(features.take(order, axis=1)) / np.diff(residuals[order]).clip(1e-12)
    return np.maximum(1.0, (features - np.outer(rises.mean(axis=1), residuals)).std(axis=1))


def _notice(state: State, worst: list[Misfit], count: int) -> Notice:
    if not worst:
        message = (
            "The model checks found only slight misfits, which are unlikely to change the graph."
        )
        return Notice(code="slight_misfits", message=message, public=True)
    columns = [own.variable for own in worst]
    columns += [own.others[0] for own in worst if own.kind in ("link", "shared_spread")]
    columns = list(dict.fromkeys(columns))
    titles = [state.titles[state.names.index(name)] for name in columns]
    rest = f" The checks list {count - len(worst)} lesser ones." if count > len(worst) else ""
    return Notice(
        code="model_checks",
        public=True,
        level="warning",
        message=f"The model fits {listed(titles, 5)} {'worst' if rest else 'poorly'}. Around "
        f"there, take edges as associations. {worst[0].message} {worst[0].remedy}{rest}",
        columns=columns,
    )


def _grade(size: float) -> Grade:
    return "serious" if size >= _SERIOUS else "marked" if size >= _MARKED else "slight"


def _on_parents(state: State, j: int, found: list[Dependence]) -> Misfit:
    found.sort(key=lambda own: -own.size)
    name, others, size = state.titles[j], [state.titles[own.other] for own in found], found[0].size
    spread, shaky = found[0].spread >= found[0].level, _shaky(state, j)
    message = (
        f"The scatter of {name} about its curves is wider at some values of {listed(others, 3)} "
        "than at others, so its bands and the directions of its edges are less sure than they look."
        if spread
        else f"The curves miss how the typical {name} depends on {listed(others, 3)}."
    )
    remedy = (
        "Look at its residual plot for outliers or subgroups, and for a cause that the table lacks."
    )
    if _wants_logarithm(state, j):
        remedy = f"Take the logarithm of {name}, and run again."
    if shaky:
        message += f" That could be all there is to its edge from {listed(shaky, 3)}."
    return Misfit(
        variable=state.names[j],
        others=[state.names[own.other] for own in found],
        kind="spread" if spread else "curve",
        size=size,
        grade="serious" if shaky and size >= _MARKED else _grade(size),
        message=message,
        remedy=remedy,
    )


def _between(state: State, j: int, found: list[Dependence]) -> Misfit:
    found.sort(key=lambda own: -own.size)
    name, others, first = state.titles[j], [state.titles[own.other] for own in found], found[0]
    some = listed(others, 3)
    if first.level >= first.spread:
        message = f"What the model leaves unexplained in {name} goes with what it leaves in {some}."
        remedy = (
            "An edge may be missing or reversed: check any ban or tier between them. Or they share "
            "a cause that is not in the table: add it if you can."
        )
    else:
        message = f"The model's errors in {name} are large in the same rows as those in {some}."
        remedy = (
            "They may share a cause that is not in the table, such as a batch: add it if you can."
        )
        if logs := [state.titles[k] for k in (j, first.other) if _wants_logarithm(state, k)]:
            remedy = f"Take the logarithm of {listed(logs)}, and run again."
    return Misfit(
        variable=state.names[j],
        others=[state.names[own.other] for own in found],
        kind="link" if first.level >= first.spread else "shared_spread",
        size=first.size,
        grade=_grade(first.size),
        message=message,
        remedy=remedy,
    )


def _shaky(state: State, j: int) -> list[str]:
    """The parents whose evidence falls short once each row is given its own noise variance."""
    equation, rows = state.equations[j], ~np.isnan(state.residuals[:, j])
    if not isinstance(equation, Equation) or equation.design.joint is not None:
        return []
    squares, shaky = state.residuals[rows, j] ** 2, []
    for term, weights in zip(equation.design.terms, equation.split(), strict=False):
        k, effect = term.source, term.features(state.sample[rows, term.source]) @ weights
        moved = (effect - effect.mean()) ** 2
        inflation = (moved @ squares) / max(moved.sum() * squares.mean(), 1e-300)
        needed = state.thresholds[k, j]
        if (
            needed < state.evidence[k, j] < needed * inflation
            and not state.columns[k].variable.context
        ):
            shaky.append(state.titles[k])
    return shaky


def _wants_logarithm(state: State, j: int) -> bool:
    """Whether it is a raw amount, with a long upper tail."""
    column, x = state.columns[j], state.sample[:, j]
    raw = column.variable.kind == "numeric" and not column.variable.transform
    return bool(raw and column.range().low >= 0 and np.nanmean(x**3) > 0.75)
