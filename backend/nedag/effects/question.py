"""A question's values, as the table has them and as the fit has them."""

import re
from dataclasses import dataclass, replace

import numpy as np

from nedag.arrays import Bools, Floats
from nedag.dataset import Dataset, Variable
from nedag.effect_answer import Among, EffectQuestion, Value
from nedag.errors import NedagError
from nedag.fitted.public import FEWEST_ROWS
from nedag.knowledge.names import did_you_mean, quoted, suggest
from nedag.look import apart, number
from nedag.tables.variables.levels import is_reversed_pair, natural_order

MOST_LEVELS = 12


def refusal(message: str) -> NedagError:
    """The error for a question that cannot be answered as it stands."""
    return NedagError("invalid_question", message)


def _typed(one: float, other: float) -> tuple[str, str]:
    """Four digits have no comma, so that a year looks like one."""
    a, b = (re.sub(r"^(\d),(\d{3})$", r"\1\2", text) for text in apart(one, other))
    return a, b


def variable_of(dataset: Dataset, name: str) -> Variable:
    """Raises for a name that is no variable of the graph."""
    for variable in dataset.variables:
        if name == variable.event:
            raise refusal(
                f"{name} says how the follow-up in {variable.name} ended, and the two count as one "
                f"variable. Name {variable.name}."
            )
        if name == variable.name:
            return variable
    if name in dataset.left_out:
        raise NedagError("unknown_name", f"{name} is not a variable. {dataset.left_out[name]}")
    hint = did_you_mean(suggest([name], dataset.names)[name])
    raise NedagError("unknown_name", f'The table has no variable "{name}".{hint}')


@dataclass(frozen=True)
class Scale:
    """One variable's `values` after any transform, with NaN for a gap. Shares stay shares."""

    variable: Variable
    values: Floats

    @classmethod
    def of(cls, dataset: Dataset, name: str) -> "Scale":
        variable = variable_of(dataset, name)
        if name in dataset.shares:
            return cls(replace(variable, transform=None), dataset.shares[name])
        return cls(variable, dataset.values[:, dataset.names.index(name)])

    @property
    def name(self) -> str:
        return self.variable.name

    @property
    def levelled(self) -> bool:
        """Whether its values are compared as groups, and not along a curve."""
        return self.variable.kind != "numeric" or 0 < len(self.variable.levels) <= MOST_LEVELS

    @property
    def seen(self) -> Floats:
        """The values that are there."""
        return self.values[~np.isnan(self.values)]

    @property
    def common(self) -> Floats:
        """The values that an answer may name unasked. A rarer one could point to a person."""
        values, counts = np.unique(self.seen, return_counts=True)
        return values[counts >= np.clip(counts.max() / 2, 2, FEWEST_ROWS)]

    def shown(self, value: float) -> Value:
        """A level's name, or a number in the table's units."""
        if self.variable.levels:
            return self.variable.levels[round(value)]
        return float(f"{self.variable.untransformed(np.array(value)):.12g}")

    def text(self, value: float) -> str:
        """As a sentence has it."""
        shown = self.shown(value)
        return shown if isinstance(shown, str) else _typed(shown, 0)[0]

    def texts(self, one: float, other: float) -> tuple[str, str]:
        """With enough digits to tell the two apart."""
        a, b = self.shown(one), self.shown(other)
        return (str(a), str(b)) if isinstance(a, str) or isinstance(b, str) else _typed(a, b)

    def read(self, given: Value) -> float:
        """The fitted value for a level's name or a number in the table's units."""
        levels, seen = self.variable.levels, self.seen
        text = given if isinstance(given, str) else f"{given:.15g}"
        if text in levels and levels.index(text) in seen:
            return float(levels.index(text))
        if not levels:
            try:
                with np.errstate(all="ignore"):
                    value = self.variable.transformed(np.array(float(text.replace("−", "-"))))
            except ValueError:
                raise refusal(f'"{text}" is no number. Write it like 1500 or 0.25.') from None
            nearest = float(seen[np.abs(seen - value).argmin()])
            if np.isclose(nearest, value, rtol=1e-9, atol=0):
                return nearest
            if not self.levelled and seen.min() <= value <= seen.max():
                return float(value)
        if levels or self.levelled:
            choices = quoted([self.text(level) for level in np.unique(seen)])
            raise refusal(f'{self.name} has no level "{text}". Choose among {choices}.')
        span = " to ".join(self.texts(seen.min(), seen.max()))
        raise refusal(f"The table has {self.name} only from {span}. Choose a value in that range.")

    def contrast(self, start: Value | None, end: Value | None) -> tuple[float, float]:
        """The two values to compare, with defaults for those not given."""
        seen, distinct = self.seen, np.unique(self.seen)
        if len(distinct) < 2:
            raise refusal(f"{self.name} does not vary. Choose another exposure.")
        if self.levelled and len(self.common) > 1:
            distinct = self.common
        usual = distinct[:2]
        if self.variable.kind == "categorical":
            labels = [self.text(value) for value in distinct]
            # A control comes first.
            order = natural_order(labels) or labels
            order = sorted(order, key=lambda label: not is_reversed_pair("", label))
            usual = distinct[[labels.index(label) for label in order[:2]]]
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
            raise refusal(f"Both values of {self.name} are the same. Choose two.")
        return low, high


@dataclass(frozen=True)
class Asked:
    """A question in the fit's terms. `level` is the outcome's value at risk, if it has levels."""

    exposure: Scale
    outcome: Scale
    contrast: tuple[float, float]
    level: float | None = None
    among: Among | None = None
    horizon: float | None = None
    instrument: str | None = None

    @classmethod
    def of(cls, dataset: Dataset, question: EffectQuestion) -> "Asked":
        """Raises for a question that this table cannot answer."""
        exposure, outcome = (Scale.of(dataset, n) for n in (question.exposure, question.outcome))
        _ensure_askable(dataset, question)
        if not len(outcome.seen):
            raise refusal(f"{outcome.name} has no values. Choose another outcome.")
        level = None
        if question.level is not None:
            if not outcome.levelled:
                raise refusal(f"{outcome.name} is a number, with no levels. Leave the level out.")
            level = outcome.read(question.level)
        elif outcome.variable.kind != "numeric":
            named = outcome.variable.kind == "categorical" and len(outcome.common) > 1
            level = float((outcome.common if named else outcome.seen).max())
        contrast = exposure.contrast(question.from_, question.to)
        horizon = None
        if outcome.variable.event:
            horizon = _horizon(exposure, outcome, contrast, question.horizon)
        return cls(exposure, outcome, contrast, level, question.among, horizon, question.instrument)

    def compares(self, exposure: Floats) -> Bools:
        """The rows that the comparison rests on: all, but for those at a third level."""
        return np.isin(exposure, self.contrast) | (not self.exposure.levelled)

    def measured(self, outcome: Floats) -> Floats:
        """The outcome as its mean is wanted: 1 for the level at risk, or on the table's scale."""
        if self.level is not None:
            return (outcome == self.level).astype(float)
        return self.outcome.variable.untransformed(outcome)


def _ensure_askable(dataset: Dataset, question: EffectQuestion) -> None:
    parts = [question.exposure, question.outcome, *dict.fromkeys(question.through)]
    parts += filter(None, [question.instrument])
    if question.exposure == question.outcome:
        raise refusal("The exposure and the outcome are the same. Choose two variables.")
    for name in parts:
        variable = variable_of(dataset, name)
        if parts.count(name) > 1 or name == question.by:
            raise refusal(f"{name} has two parts in the question. Give it one.")
        if variable.context:
            raise refusal(f"{name} is adjusted for, and is not in the graph. Choose another.")
        if variable.event and name != question.outcome:
            raise refusal(f"{name} is a follow-up time, so it can only be the outcome.")
    followed = bool(variable_of(dataset, question.outcome).event)
    if question.horizon is not None and not followed:
        raise refusal(
            f"A horizon is for a follow-up, and {question.outcome} is none. Leave it out, or name "
            "the time and its status under follow_up in the reading."
        )
    if followed and (question.through or question.instrument):
        raise refusal(
            "A follow-up cannot be split by mediators or estimated with an instrument. Leave "
            "those out."
        )
    if question.instrument:
        if question.through or question.among:
            raise refusal(
                "An instrument gives one total effect, among those whose exposure it moves. Leave "
                "out the mediators and whose effect is wanted."
            )
        for name in (question.exposure, question.instrument):
            if variable_of(dataset, name).level_count > 2:
                raise refusal(
                    f"With an instrument, {name} must be a number or have two levels. Give its "
                    "levels an order, or filter the table to two of them."
                )


def _horizon(
    exposure: Scale, outcome: Scale, contrast: tuple[float, float], wanted: float | None
) -> float:
    """By default, about when a tenth of the group that is followed less long is left."""
    x, known = exposure.values, ~np.isnan(exposure.values + outcome.values)
    groups = []
    for value in contrast:
        distance = np.abs(x[known] - value)
        near = 0 if exposure.levelled or not known.any() else np.quantile(distance, 0.25)
        groups.append(outcome.values[known][distance <= near])
    if not all(times.any() for times in groups):
        raise refusal(f"No row is followed up at one of the two values of {exposure.name}.")
    if wanted is None:
        late = min(np.quantile(times[times > 0], 0.9, method="lower") for times in groups)
        step = 10 ** (np.floor(np.log10(late)) - 1)
        return float(f"{np.floor(late / step + 1e-9) * step:.2g}")
    if wanted > (last := min(times.max() for times in groups)):
        raise refusal(
            f"At one of the two values of {exposure.name}, no row is followed beyond "
            f"{number(last)}. Choose a horizon up to that."
        )
    return wanted
