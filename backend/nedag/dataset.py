"""A table that has been read and checked: what the learner takes."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from nedag.notices import Notice

VariableKind = Literal["numeric", "binary", "categorical"]
Transform = Literal["log", "log1p"]
ContextRole = Literal["subject", "batch", "condition", "time"]

# How a row's follow-up ended.
CENSORED, EVENT, COMPETING = 0, 1, 2
# For each role that a column can have in the design.
WHY_NO_VARIABLE = {
    "subject": "It names each row's subject.",
    "condition": "It names each row's condition.",
    "time": "It gives each row's time.",
    "batch": "Every variable is adjusted for it.",
    "event": "It says how each follow-up ended.",
    "weights": "It holds the survey's weights.",
    "strata": "It names the survey's strata.",
    "clusters": "It names the survey's clusters.",
}
_BY_ROW = (
    *("values", "row_numbers", "subjects", "intervened", "acted_on", "experiments", "wild"),
    *("status", "weights", "strata", "clusters"),
)


@dataclass(frozen=True)
class Variable:
    """`levels[i]` labels the value i. It is empty where the values are the user's own numbers.

    Every other variable is adjusted for a `context` variable, such as the condition or the batch.
    It has no causes, and neither the graph nor the knowledge names it. A variable that was
    computed from `inputs` has those as its only causes. One with a `lag` holds the values that the
    variable `of` had so many steps earlier, and has no causes. A `steady` one is constant within
    each subject, where subjects have their own offsets. A context variable's `role` says which
    part of the design it allows for, and one that is `of` a variable stands in for it where that is
    no cause. A follow-up time names its status column as `event`.
    """

    name: str
    kind: VariableKind = "numeric"
    levels: tuple[str, ...] = ()
    transform: Transform | None = None
    context: bool = False
    label: str = ""
    unit: str = ""
    inputs: tuple[str, ...] = ()
    lag: int = 0
    of: str = ""
    steady: bool = False
    role: ContextRole | None = None
    event: str = ""

    @property
    def title(self) -> str:
        """What a reader is shown."""
        return self.label or self.name

    @property
    def level_count(self) -> int:
        """0 unless the variable is categorical."""
        return len(self.levels) if self.kind == "categorical" else 0

    def transformed(self, x: NDArray[np.float64]) -> NDArray[np.float64]:
        """From the table's units to those of `Dataset.values`."""
        return (np.log(x) if self.transform == "log" else np.log1p(x)) if self.transform else x

    def untransformed(self, x: NDArray[np.float64]) -> NDArray[np.float64]:
        """The way back. For a part of a whole it gives an amount, and not the table's share."""
        return (np.exp(x) if self.transform == "log" else np.expm1(x)) if self.transform else x


@dataclass(frozen=True)
class Dataset:
    """n rows of d variables. The context variables come last.

    values       (n, d)  after any transform; NaN is missing; level numbers where there are levels
    row_numbers  (n,)    what a notice calls each row
    subjects     (n,)    equal for rows of one donor or animal
    intervened   (n, d)  True where an experiment set that variable in that row
    acted_on     (n, d)  True where one inhibited or activated it, and did not set its level
    experiments  (n,)    the row's place in `experiment_names`; −1 if its condition has no target
    wild         (n, d)  True for a far outlier. It is a value, which the search pulls in
    status       (n,)    CENSORED, EVENT or COMPETING, for the variable that has an `event`
    weights      (n,)    a survey's sampling weights, all above 0
    strata       (n,)    its strata, numbered from 0
    clusters     (n,)    its clusters, numbered from 0 across the strata
    limits       (n,)    by name: the limit, after any transform, of a cell such as "<1.7", or NaN.
                         `values` has a stand-in there, on the right side of the limit
    left_out             why each column that is not a variable is not
    shares       (n,)    by name: the table's own numbers, for each part of a whole
    design               a sentence for each key of the reading that describes the study
    hidden_factors       how many are still to be estimated
    absorbed             the rows' worth that the context takes up beyond its number of columns
    """

    variables: tuple[Variable, ...]
    values: NDArray[np.float64]
    row_numbers: NDArray[np.int64]
    subjects: NDArray[np.int64] | None = None
    intervened: NDArray[np.bool_] | None = None
    notices: tuple[Notice, ...] = ()
    checksum: str = ""
    file_name: str = ""
    reading: dict[str, Any] = field(default_factory=dict)
    acted_on: NDArray[np.bool_] | None = None
    wild: NDArray[np.bool_] | None = None
    design: dict[str, str] = field(default_factory=dict)
    rows_in_table: int | None = None
    experiments: NDArray[np.int64] | None = None
    experiment_names: tuple[str, ...] = ()
    hidden_factors: int = 0
    absorbed: int = 0
    status: NDArray[np.int64] | None = None
    weights: NDArray[np.float64] | None = None
    strata: NDArray[np.int64] | None = None
    clusters: NDArray[np.int64] | None = None
    limits: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    shares: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        """The name of each column of `values`."""
        return [variable.name for variable in self.variables]

    @property
    def drawn(self) -> tuple[Variable, ...]:
        """The variables of the graph: all but the context."""
        return tuple(variable for variable in self.variables if not variable.context)

    def original(self, name: str) -> NDArray[np.float64]:
        """A variable's values on the table's own scale."""
        at = self.names.index(name)
        return self.shares.get(name, self.variables[at].untransformed(self.values[:, at]))

    def take(self, rows: NDArray[np.int64]) -> "Dataset":
        """The same variables in some of the rows."""
        arrays = {name: getattr(self, name) for name in _BY_ROW}
        taken = {name: a[rows] for name, a in arrays.items() if a is not None}
        for key in ("limits", "shares"):
            taken[key] = {name: a[rows] for name, a in getattr(self, key).items()}
        return replace(self, absorbed=self.absorbed * len(rows) // len(self.values), **taken)

    def with_context(self, names: list[str], values: NDArray[np.float64]) -> "Dataset":
        """The same rows with more numeric context variables."""
        masks = {name: getattr(self, name) for name in ("intervened", "acted_on", "wild")}
        more = ((0, 0), (0, len(names)))
        wider: dict[str, Any] = {k: np.pad(m, more) for k, m in masks.items() if m is not None}
        variables = (*self.variables, *(Variable(name, context=True) for name in names))
        return replace(self, variables=variables, values=np.hstack([self.values, values]), **wider)


def varies(x: NDArray[np.float64]) -> bool:
    """Whether there is anything to learn from: at least five values, not all the same."""
    x = x[~np.isnan(x)]
    return len(x) >= 5 and bool(x.min() < x.max())
