"""The rows and columns that one estimate rests on."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nedag.arrays import Bools, Floats, Ints
from nedag.dataset import Dataset
from nedag.effects.question import Scale
from nedag.look import counted
from nedag.notices import Notice, listed

_MOST_CELLS = 2_500_000  # rows × variables; each variable becomes several columns


@dataclass(frozen=True)
class Covariate:
    """A `needed` one is never left out. Another's `gaps` are filled, and get a column."""

    name: str
    values: Floats
    levelled: bool
    needed: bool
    gaps: Floats


@dataclass(frozen=True)
class Rows:
    """The exposure `x` may be `levelled`, and the outcome `y` `binary`. Nothing is missing."""

    x: Floats
    y: Floats
    levelled: bool
    binary: bool
    covariates: list[Covariate]
    subjects: Ints | None
    positions: Ints

    def where(self, kept: Bools) -> "Rows":
        """Some of the rows."""
        return replace(
            self,
            x=self.x[kept],
            y=self.y[kept],
            covariates=[
                replace(each, values=each.values[kept], gaps=each.gaps[kept])
                for each in self.covariates
            ],
            subjects=None if self.subjects is None else self.subjects[kept],
            positions=self.positions[kept],
        )


def rows_for(
    dataset: Dataset,
    exposure: Scale,
    outcome: Scale,
    level: float | None,
    sets: tuple[Sequence[str], Sequence[str]],
    mediators: Collection[str],
) -> tuple[Rows, list[Notice]]:
    """The usable rows, and what was left out or filled. `sets` are the needed and further names."""
    context = [variable.name for variable in dataset.variables if variable.context]
    needed = [Scale.of(dataset, name) for name in [*sets[0], *context]]
    further = [Scale.of(dataset, name) for name in sets[1]]
    notices = []

    def note(code: str, message: str) -> None:
        notices.append(Notice(code=code, message=message))

    kept = ~_tampered(dataset, exposure.variable.name, [outcome.variable.name, *mediators])
    if not kept.all():
        note(
            "experiments_left_out",
            f"Left out: {counted(int((~kept).sum()), 'row')} in which an experiment overrode "
            "the way from the exposure to the outcome.",
        )
    lacking = {s.variable.name: np.isnan(s.values) & kept for s in (exposure, outcome, *needed)}
    if (gaps := np.any(list(lacking.values()), axis=0)).any():
        names = listed([name for name, rows in lacking.items() if rows.any()])
        note("rows_left_out", f"Left out: {counted(int(gaps.sum()), 'row')} with a gap in {names}.")
    positions = np.flatnonzero(kept & ~gaps)
    most = max(_MOST_CELLS // min(2 + len(needed) + len(further), 50), 1)
    if len(positions) > most:
        note("rows_sampled", f"A random {most:,} of the {len(positions):,} rows were used.")
        positions = np.sort(np.random.default_rng(0).choice(positions, most, replace=False))

    covariates = [_covariate(scale, positions, True) for scale in needed]
    covariates += [_covariate(scale, positions, False) for scale in further]
    if filled := [each.name for each in covariates if each.gaps.any()]:
        note(
            "gaps_filled",
            f"The graph does not need {listed(filled)} adjusted for, so rows with a gap there "
            "were kept: the gap was filled with the median, and given a term of its own.",
        )
    y = outcome.values[positions]
    rows = Rows(
        exposure.values[positions],
        y if level is None else (y == level).astype(float),
        exposure.levelled,
        level is not None,
        covariates,
        None if dataset.subjects is None else dataset.subjects[positions],
        positions,
    )
    return rows, notices


def _tampered(dataset: Dataset, exposure: str, below: Sequence[str]) -> Bools:
    """A drug that acts on the exposure leaves its measured level meaningless, too."""
    rows = np.zeros(len(dataset.values), dtype=bool)
    for marks, names in ((dataset.intervened, below), (dataset.acted_on, [exposure, *below])):
        if marks is not None:
            rows |= marks[:, [dataset.names.index(name) for name in names]].any(axis=1)
    return rows


def _covariate(scale: Scale, positions: Ints, needed: bool) -> Covariate:
    values = scale.values[positions]
    gaps = np.isnan(values)
    usual = 0.0 if gaps.all() else np.quantile(values[~gaps], 0.5, method="nearest")
    filled = np.where(gaps, usual, values)
    return Covariate(scale.variable.name, filled, scale.levelled, needed, gaps.astype(float))
