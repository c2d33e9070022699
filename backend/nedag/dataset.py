"""A table that has been read and checked: what the learner takes."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from nedag.notices import Notice

VariableKind = Literal["numeric", "binary", "categorical"]
Transform = Literal["log", "log1p"]


@dataclass(frozen=True)
class Variable:
    """`levels[i]` labels the value i. It is empty where the values are the user's own numbers."""

    name: str
    kind: VariableKind = "numeric"
    levels: tuple[str, ...] = ()
    transform: Transform | None = None

    @property
    def level_count(self) -> int:
        """0 unless the variable is categorical."""
        return len(self.levels) if self.kind == "categorical" else 0


@dataclass(frozen=True)
class Dataset:
    """n rows of d variables.

    values       (n, d)  after any transform; NaN is missing; level numbers where there are levels
    row_numbers  (n,)    what a notice calls each row
    subjects     (n,)    equal for rows of one donor or animal
    intervened   (n, d)  True where an experiment set that variable in that row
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

    @property
    def names(self) -> list[str]:
        return [variable.name for variable in self.variables]

    def take(self, rows: NDArray[np.int64]) -> "Dataset":
        return replace(
            self,
            values=self.values[rows],
            row_numbers=self.row_numbers[rows],
            subjects=None if self.subjects is None else self.subjects[rows],
            intervened=None if self.intervened is None else self.intervened[rows],
        )


def varies(x: NDArray[np.float64]) -> bool:
    """Whether there is anything to learn from: at least five values, not all the same."""
    x = x[~np.isnan(x)]
    return len(x) >= 5 and bool(x.min() < x.max())
