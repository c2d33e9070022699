"""Put a dataset in the form that the learner works on, and say what that took."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from nedag.arrays import Bools, Floats, Ints
from nedag.dataset import Dataset, Variable, varies
from nedag.gp.basis import Basis
from nedag.gp.joint import coordinates
from nedag.gp.moments import Regression, centred_gram
from nedag.notices import Notice, listed

FEWEST_SHARED_ROWS = 10
_WILD_SPANS = 2.0


@dataclass(frozen=True)
class Data:
    """Standardised columns in order of their names, so that the table's order has no say.

    values  (n, d)  NaN is missing; a categorical column holds level numbers. Rows are shuffled, so
                    any leading rows are a random sample.
    own     (n, d)  the rows that count towards each variable's own likelihood
    """

    variables: tuple[Variable, ...]
    values: Floats
    own: Bools
    centres: Floats
    scales: Floats
    row_numbers: Ints
    notices: tuple[Notice, ...] = ()

    @property
    def names(self) -> list[str]:
        return [variable.name for variable in self.variables]

    @cached_property
    def usable(self) -> Bools:
        """False for a column with nothing to learn from, as can happen in a subsample."""
        return np.array([varies(column) for column in self.values.T])

    @cached_property
    def can_have_parents(self) -> Bools:
        numeric = np.array([variable.kind != "categorical" for variable in self.variables])
        return numeric & [varies(x[own]) for x, own in zip(self.values.T, self.own.T, strict=True)]

    @cached_property
    def scored(self) -> Bools:
        """`own`, but with every row for a variable whose likelihood no graph can change."""
        return self.own | ~self.can_have_parents

    @cached_property
    def shared_rows(self) -> Floats:
        """[k, j] counts j's own rows in which k was measured."""
        return (~np.isnan(self.values)).T.astype(np.float32) @ self.own.astype(float)

    @cached_property
    def bases(self) -> list[Basis]:
        stand_in = np.array([-1.0, 1.0])
        return [
            Basis(column, variable.kind) if usable else Basis(stand_in, "binary")
            for column, variable, usable in zip(
                self.values.T, self.variables, self.usable, strict=True
            )
        ]

    def width(self, wanted: int) -> int:
        """A block width that also holds every level of the categorical variables."""
        return max([wanted, *(b.rank for b in self.bases if b.kind == "categorical")])

    def family_rows(self, target: int, parents: tuple[int, ...]) -> Ints:
        """The target's rows that have all these parents, or all its rows if those are too few."""
        own = self.own[:, target]
        complete = own & ~np.isnan(self.values[:, parents]).any(axis=1)
        enough = enough_rows(int(complete.sum()), int(own.sum()), len(parents))
        return np.flatnonzero(complete if enough else own)

    def cells(self, rows: Ints, columns: tuple[int, ...]) -> Floats:
        return self.values[rows[:, None], np.array(columns, dtype=np.int64)]

    def points(self, rows: Ints, parents: tuple[int, ...]) -> Floats:
        levels = [self.variables[k].level_count for k in parents]
        return coordinates(self.cells(rows, parents), levels)

    def regression(
        self, target: int, parents: tuple[int, ...], rows: Ints, width: int
    ) -> Regression:
        def features(chunk: Ints) -> Floats:
            blocks = [self.bases[k].features(self.values[chunk, k], width) for k in parents]
            return np.hstack([*blocks, self.values[chunk, target, None]])

        bases = [self.bases[k] for k in parents]
        return Regression(bases, centred_gram(features, rows)[0], len(rows))

    def normal_scores(self) -> "Data":
        values = self.values.copy(order="F")
        for j, variable in enumerate(self.variables):
            if variable.kind == "numeric" and self.usable[j]:
                seen = ~np.isnan(values[:, j])
                values[seen, j] = _normal_scores(values[seen, j])
        return replace(self, values=values)


def enough_rows(complete: int, own: int, parents: int) -> bool:
    """Whether a family can be fitted on its complete rows alone."""
    return complete >= min(5 + 5 * parents, 0.8 * own)


def _normal_scores(x: Floats) -> Floats:
    scores = ndtri((rankdata(x) - 0.5) / len(x))
    return (scores - scores.mean()) / (scores.std() or 1.0)


def prepare(dataset: Dataset, seed: int) -> Data:
    columns = sorted(range(len(dataset.variables)), key=lambda j: dataset.variables[j].name)
    rows = np.random.default_rng(seed).permutation(len(dataset.values))
    values = np.empty((len(rows), len(columns)), order="F")
    centres, scales = np.zeros(len(columns)), np.ones(len(columns))
    variables, notices, numbers = [], [], dataset.row_numbers[rows]
    for j, column in enumerate(columns):
        variable, x = dataset.variables[column], dataset.values[rows, column]
        if variable.kind == "numeric" and (wild := _wild(x)).any():
            notices.append(_wild_notice(variable, x[wild], numbers[wild]))
            x[wild] = np.nan
        if variable.kind == "categorical":
            variable, x = _renumber(variable, x)
        elif varies(x):
            size = np.nanmax(np.abs(x))  # so that squares neither overflow nor vanish
            centres[j], scales[j] = np.nanmean(x / size) * size, np.nanstd(x / size) * size
            # Rounding makes a change of units give the very same numbers.
            x = np.round((x - centres[j]) / scales[j] * 2**20) / 2**20
        else:
            x = x * 0
        values[:, j] = x
        variables.append(variable)
    own = ~np.isnan(values)
    if dataset.intervened is not None:
        own &= ~dataset.intervened[rows][:, columns]
    return Data(tuple(variables), values, own, centres, scales, numbers, tuple(notices))


def _wild(x: Floats) -> Bools:
    """Cells far beyond the column's central 98%, and beyond where its own tail is heading."""
    ordered = np.sort(x[~np.isnan(x)])
    if len(ordered) < 10:
        return np.zeros(len(x), dtype=bool)
    middle, tail = np.median(ordered), max(1, round(0.01 * len(ordered)))
    span = ordered[-1 - tail] - ordered[tail] or np.inf

    def fence(outwards: Floats) -> float:
        far, near = outwards[-1 - tail], outwards[-1 - len(outwards) // 10]
        growth = min(far / near, 4.0) if near > 0 else 4.0
        return max(far + _WILD_SPANS * span, far * growth**2)

    return (x - middle > fence(ordered - middle)) | (middle - x > fence(middle - ordered[::-1]))


def _wild_notice(variable: Variable, values: Floats, rows: Ints) -> Notice:
    cells = [f"{values[i]:.6g} in row {rows[i]}" for i in np.argsort(rows)]
    scale = f" (after {variable.transform})" if variable.transform else ""
    one = len(cells) == 1
    return Notice(
        code="wild_cells",
        level="warning",
        message=f"{variable.name} has {'a value' if one else f'{len(cells)} values'} far outside "
        f"its other values{scale}: {listed(cells, 5)}. So that a few outliers cannot decide the "
        f"graph, {'it was' if one else 'they were'} treated as missing. Correct any typing error; "
        "if such values are real, a log transform usually brings them in.",
        columns=[variable.name],
        rows=sorted(rows.tolist())[:100],
    )


def _renumber(variable: Variable, codes: Floats) -> tuple[Variable, Floats]:
    """Number the levels as they first appear, so that their names have no say."""
    seen = ~np.isnan(codes)
    present, first, inverse = np.unique(codes[seen], return_index=True, return_inverse=True)
    order = np.argsort(first)
    codes[seen] = np.argsort(order)[inverse]
    return replace(variable, levels=tuple(variable.levels[int(c)] for c in present[order])), codes
