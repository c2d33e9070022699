"""Model checks, graded by how much each misfit matters, and with what to do about it.

With thousands of rows nearly every test rejects. So all misfits are recorded, and only the few
worst become warnings.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from nedag.fitted.state import State
from nedag.model.equation import Equation
from nedag.notices import Notice, listed
from nedag.result import Misfit
from nedag.trust.dependence import Dependence, dependences

Grade = Literal["slight", "marked", "serious"]

_MARKED, _SERIOUS = 0.04, 0.2  # shares of the variance
_GRADES: list[Grade] = ["serious", "marked", "slight"]
_FEWEST_WARNED, _SHARE_WARNED = 3, 0.2


@dataclass(frozen=True)
class Checks:
    warnings: dict[int, list[str]]
    notices: list[Notice]
    misfits: list[Misfit]


def model_checks(state: State) -> Checks:
    """`state.evidence` must hold the evidence of the graph's own edges too."""
    names, (on_parents, pairs) = state.names, dependences(state)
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
    return Checks(warnings, [_notice(worst, len(found))] if found else [], found)


def _notice(worst: list[Misfit], count: int) -> Notice:
    if not worst:
        message = (
            "The model checks found only slight misfits, which are unlikely to change the graph."
        )
        return Notice(code="slight_misfits", message=message)
    columns = [own.variable for own in worst]
    columns += [own.others[0] for own in worst if own.kind in ("link", "shared_spread")]
    columns = list(dict.fromkeys(columns))
    rest = f" The checks list {count - len(worst)} lesser ones." if count > len(worst) else ""
    return Notice(
        code="model_checks",
        level="warning",
        message=f"The model fits {listed(columns, 5)} {'worst' if rest else 'poorly'}. Around "
        f"there, take edges as associations. {worst[0].message} {worst[0].remedy}{rest}",
        columns=columns,
    )


def _grade(size: float) -> Grade:
    return "serious" if size >= _SERIOUS else "marked" if size >= _MARKED else "slight"


def _on_parents(state: State, j: int, found: list[Dependence]) -> Misfit:
    found.sort(key=lambda own: -own.size)
    name, others, size = state.names[j], [state.names[own.other] for own in found], found[0].size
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
        variable=name,
        others=others,
        kind="spread" if spread else "curve",
        size=size,
        grade="serious" if shaky and size >= _MARKED else _grade(size),
        message=message,
        remedy=remedy,
    )


def _between(state: State, j: int, found: list[Dependence]) -> Misfit:
    found.sort(key=lambda own: -own.size)
    name, others, first = state.names[j], [state.names[own.other] for own in found], found[0]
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
        if logs := [state.names[k] for k in (j, first.other) if _wants_logarithm(state, k)]:
            remedy = f"Take the logarithm of {listed(logs)}, and run again."
    return Misfit(
        variable=name,
        others=others,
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
            shaky.append(state.names[k])
    return shaky


def _wants_logarithm(state: State, j: int) -> bool:
    """Whether it is a raw amount, with a long upper tail."""
    column, x = state.columns[j], state.sample[:, j]
    raw = column.variable.kind == "numeric" and not column.variable.transform
    return bool(raw and column.range().low >= 0 and np.nanmean(x**3) > 0.75)
