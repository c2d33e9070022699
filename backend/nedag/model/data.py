"""Put a dataset in the form that the learner works on, and say what that took."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from nedag.arrays import Bools, Floats, Ints
from nedag.dataset import EVENT, Dataset, Variable, varies
from nedag.model.basis import Basis
from nedag.model.hazard import survival_scores
from nedag.model.joint import coordinates

FEWEST_SHARED_ROWS = 10
MOST_LEVELS = 20  # of a category that may have causes
COUNTED_ROWS = 20_000
_FEW_VALUES = 12
_TIED_SHARE, _SPARSE = 0.05, 0.75  # of the rows, on one value
_TELLING_ROWS = 200


@dataclass(frozen=True)
class Data:
    """Standardised columns, in an order that their values decide and their names do not.

    values  (n, d)  NaN is missing; a categorical column holds level numbers. Rows are shuffled, so
                    any leading rows are a random sample.
    own     (n, d)  the rows that count towards each variable's own likelihood
    targeted     (n, d)  where an experiment set a variable, or acted on it
    experiments  (n,)    as in `Dataset`
    """

    variables: tuple[Variable, ...]
    values: Floats
    own: Bools
    centres: Floats
    scales: Floats
    row_numbers: Ints
    targeted: Bools
    experiments: Ints | None = None
    experiment_names: tuple[str, ...] = ()
    subjects: Ints | None = None
    absorbed: int = 0

    @property
    def names(self) -> list[str]:
        return [variable.name for variable in self.variables]

    @cached_property
    def usable(self) -> Bools:
        """False for a column with nothing to learn from, as can happen in a subsample."""
        return np.array([varies(column) for column in self.values.T])

    @cached_property
    def context(self) -> Bools:
        return np.array([variable.context for variable in self.variables])

    @cached_property
    def steady(self) -> Bools:
        return np.array([variable.steady for variable in self.variables])

    @cached_property
    def searched(self) -> Bools:
        """The variables that the search over rows sees."""
        return self.usable & ~self.context & ~self.steady

    @cached_property
    def varies_freely(self) -> Bools:
        """Whether a variable of the graph varies where no experiment set it."""
        free = [varies(x[own]) for x, own in zip(self.values.T, self.own.T, strict=True)]
        return ~self.context & free

    @cached_property
    def can_have_parents(self) -> Bools:
        """Whether the search looks for a variable's causes."""
        return self.varies_freely & [
            v.level_count <= MOST_LEVELS and not v.lag for v in self.variables
        ]

    @cached_property
    def levelled(self) -> Bools:
        """True for a category, a yes or no, and a score or stage with few values."""
        columns = zip(self.variables, self.values[:COUNTED_ROWS].T, strict=True)
        return np.array([v.kind != "numeric" or _has_few_values(x) for v, x in columns])

    @cached_property
    def measured(self) -> Bools:
        """Neither that nor a follow-up, whose noise has the shape of its censoring."""
        return ~self.levelled & [not variable.event for variable in self.variables]

    @cached_property
    def natural(self) -> Bools:
        """The rows that count towards each variable's likelihood once its gaps are filled."""
        return self.scored | np.isnan(self.values) | self.steady

    @cached_property
    def scored(self) -> Bools:
        """`own`, but with every row for a variable whose likelihood no graph can change."""
        return self.own | ~self.varies_freely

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

    def normal_scores(self, values: Floats) -> "Data":
        """The table cut to these leading rows, each number replaced by its rank's quantile.

        One that is nearly always the same would still have extreme rows. It becomes a yes or no.
        """
        values, variables = values.copy(order="F"), list(self.variables)
        for j, variable in enumerate(self.variables):
            if variable.kind == "numeric" and self.usable[j] and not variable.event:
                seen = ~np.isnan(values[:, j])
                x = values[seen, j]
                if (usual := x == np.median(x)).mean() > _SPARSE:
                    x, variables[j] = ~usual, replace(variable, kind="binary")
                values[seen, j] = _normal_scores(x)
        return replace(
            self,
            variables=tuple(variables),
            values=values,
            own=self.own[: len(values)],
            absorbed=self.absorbed * len(values) // len(self.own),
        )


def _has_few_values(x: Floats) -> bool:
    x = x[~np.isnan(x)]
    return len(np.unique(x)) <= min(_FEW_VALUES, len(x) / 2)


def is_tied(x: Floats) -> bool:
    """Whether any one value stands in many rows."""
    counts = np.unique(x[~np.isnan(x)], return_counts=True)[1]
    return bool(counts.max(initial=0) >= max(5, _TIED_SHARE * counts.sum()))


def enough_rows(complete: int, own: int, parents: int) -> bool:
    """Whether a family can be fitted on its complete rows alone."""
    return complete >= min(5 + 5 * parents, 0.8 * own)


def _normal_scores(x: Floats) -> Floats:
    scores = ndtri((rankdata(x) - 0.5) / len(x))
    return (scores - scores.mean()) / (scores.std() or 1.0)


def _predictors(dataset: Dataset, rows: Ints) -> Floats:
    """Of a hazard: each level of a category, and each number with its square."""
    columns = []
    for variable, x in zip(dataset.variables, dataset.values[rows].T, strict=True):
        if 0 < variable.level_count <= MOST_LEVELS:
            columns += [x == level for level in range(variable.level_count)]
        elif varies(x) and not (variable.event or variable.level_count):
            z = np.nan_to_num((x - np.nanmean(x)) / np.nanstd(x)).clip(-4, 4)
            columns += [z, z**2 / 2] if variable.kind == "numeric" else [z]
    return np.column_stack([np.zeros(len(rows)), *columns])


def prepare(dataset: Dataset, seed: int) -> Data:
    rows = np.random.default_rng(seed).permutation(len(dataset.values))
    values = np.empty(dataset.values.shape, order="F")
    centres, scales = np.zeros(len(dataset.variables)), np.ones(len(dataset.variables))
    variables = []
    for j, variable in enumerate(dataset.variables):
        x = dataset.values[rows, j]
        if variable.event and dataset.status is not None:
            x = survival_scores(x, dataset.status[rows] == EVENT, _predictors(dataset, rows))
            variable = replace(variable, unit="−log hazard")
        if dataset.wild is not None and (wild := dataset.wild[rows, j]).any():
            x = np.clip(x, np.nanmin(x[~wild]), np.nanmax(x[~wild]))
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
        own &= ~dataset.intervened[rows]
    targeted = np.zeros_like(own)
    for mask in (dataset.intervened, dataset.acted_on):
        targeted |= False if mask is None else mask[rows]
    subjects = None if dataset.subjects is None else dataset.subjects[rows]
    for j, variable in enumerate(variables):
        if variable.steady and subjects is not None:  # each subject counts once
            seen = np.flatnonzero(own[:, j])
            first = seen[np.unique(subjects[seen], return_index=True)[1]]
            own[:, j] = np.isin(np.arange(len(own)), first)
    # Wide categories come first, so that the search factors their columns once.
    kinds = [[-v.level_count for v in variables], [v.context for v in variables]]
    order = np.lexsort(np.vstack([values[:_TELLING_ROWS][::-1], np.array(kinds)]))
    return Data(
        tuple(variables[j] for j in order),
        np.asfortranarray(values[:, order]),
        own[:, order],
        centres[order],
        scales[order],
        dataset.row_numbers[rows],
        targeted[:, order],
        None if dataset.experiments is None else dataset.experiments[rows],
        dataset.experiment_names,
        subjects,
        dataset.absorbed,
    )


def _renumber(variable: Variable, codes: Floats) -> tuple[Variable, Floats]:
    """Number the levels as they first appear, so that their names have no say."""
    seen = ~np.isnan(codes)
    present, first, inverse = np.unique(codes[seen], return_index=True, return_inverse=True)
    order = np.argsort(first)
    codes[seen] = np.argsort(order)[inverse]
    return replace(variable, levels=tuple(variable.levels[int(c)] for c in present[order])), codes
