"""A question about an effect, and its values as the table has them and as the fit has them."""

import re
from dataclasses import dataclass

import numpy as np

from nedag.arrays import Floats
from nedag.dataset import Dataset, Variable
from nedag.effect_answer import EffectQuestion, Value
from nedag.errors import NedagError
from nedag.knowledge.names import did_you_mean, quoted, suggest
from nedag.look import number

_THERE: dict[str | None, np.ufunc] = {None: np.positive, "log": np.log, "log1p": np.log1p}
_BACK: dict[str | None, np.ufunc] = {None: np.positive, "log": np.exp, "log1p": np.expm1}


def refusal(message: str) -> NedagError:
    """The error for a question that cannot be answered as it stands."""
    return NedagError("invalid_question", message)


@dataclass(frozen=True)
class Scale:
    """One variable's `values`, as fitted, with NaN for a missing cell."""

    variable: Variable
    values: Floats

    @classmethod
    def of(cls, dataset: Dataset, name: str) -> "Scale":
        """Raises for a name that the dataset lacks."""
        if name not in dataset.names:
            hint = did_you_mean(suggest([name], dataset.names)[name])
            raise NedagError("unknown_name", f'This run has no variable "{name}".{hint}')
        at = dataset.names.index(name)
        return cls(dataset.variables[at], dataset.values[:, at])

    @property
    def levelled(self) -> bool:
        """Whether it has two levels, or more without an order."""
        return self.variable.kind != "numeric"

    @property
    def seen(self) -> Floats:
        """The values that are there."""
        return self.values[~np.isnan(self.values)]

    def shown(self, value: float) -> Value:
        """A level's name, or a number in the table's units."""
        if self.variable.levels:
            return self.variable.levels[round(value)]
        return float(f"{_BACK[self.variable.transform](value):.12g}")

    def text(self, value: float) -> str:
        """As a sentence has it."""
        shown = self.shown(value)
        return (
            shown
            if isinstance(shown, str)
            else re.sub(r"\.0+$|(\.\d*[1-9])0+$", r"\1", number(shown, 4))
        )

    def read(self, given: Value) -> float:
        """The fitted value for a level's name or a number in the table's units."""
        name, levels, seen = self.variable.name, self.variable.levels, self.seen
        text = given if isinstance(given, str) else f"{given:.15g}"
        if text in levels and levels.index(text) in seen:
            return float(levels.index(text))
        if not levels:
            try:
                value = self._fitted(float(text.replace("−", "-")))
            except ValueError:
                raise refusal(f'"{text}" is no number. Write it like 1500 or 0.25.') from None
            nearest = float(seen[np.abs(seen - value).argmin()])
            if np.isclose(nearest, value, rtol=1e-9, atol=0):
                return nearest
            if not self.levelled and seen.min() <= value <= seen.max():
                return value
        if levels or self.levelled:
            choices = quoted([self.text(level) for level in np.unique(seen)])
            raise refusal(f'{name} has no level "{text}". Choose among {choices}.')
        span = f"{self.text(seen.min())} to {self.text(seen.max())}"
        raise refusal(f"The table has {name} only from {span}. Choose a value in that range.")

    def _fitted(self, value: float) -> float:
        with np.errstate(all="ignore"):
            return float(_THERE[self.variable.transform](value))

    def contrast(self, start: Value | None, end: Value | None) -> tuple[float, float]:
        """The two values to compare, with defaults for those not given."""
        seen, distinct = self.seen, np.unique(self.seen)
        if len(distinct) < 2:
            raise refusal(f"{self.variable.name} does not vary. Choose another exposure.")
        usual = distinct[:2]
        if not self.levelled:
            usual = np.quantile(
                seen, [0.25, 0.75], method="nearest" if self.variable.levels else "linear"
            )
            if usual[0] == usual[1]:  # most rows have one value: compare it with a typical other
                others = seen[seen != usual[0]]
                usual = np.sort([usual[0], np.quantile(others, 0.5, method="nearest")])
        low, high = (None if given is None else self.read(given) for given in (start, end))
        if low is None:
            low = float(usual[1] if high == usual[0] else usual[0])
        if high is None:
            high = float(usual[0] if low == usual[1] else usual[1])
        if low == high:
            raise refusal(f"Both values of {self.variable.name} are the same. Choose two.")
        return low, high


@dataclass(frozen=True)
class Asked:
    """A question in the fit's terms. `level` is the outcome's value at risk, if it has levels."""

    exposure: Scale
    outcome: Scale
    contrast: tuple[float, float]
    level: float | None

    @classmethod
    def of(cls, dataset: Dataset, question: EffectQuestion) -> "Asked":
        """Raises for a question that this table cannot answer."""
        exposure, outcome = (Scale.of(dataset, n) for n in (question.exposure, question.outcome))
        if question.exposure == question.outcome:
            raise refusal("The exposure and the outcome are the same. Choose two variables.")
        for variable in (exposure.variable, outcome.variable):
            if variable.context:
                raise refusal(
                    f"{variable.name} is adjusted for, and is not in the graph. Choose another."
                )
        if not len(outcome.seen):
            raise refusal(f"{question.outcome} has no values. Choose another outcome.")
        level = None
        if question.level is not None and not outcome.levelled:
            raise refusal(
                f"{question.outcome} is a number, and has no levels. Leave the level out."
            )
        if outcome.levelled:
            level = outcome.seen.max() if question.level is None else outcome.read(question.level)
        if question.by is not None:
            Scale.of(dataset, question.by)
        return cls(exposure, outcome, exposure.contrast(question.from_, question.to), level)

    @property
    def names(self) -> tuple[str, str]:
        """Of the exposure and the outcome."""
        return self.exposure.variable.name, self.outcome.variable.name
