"""A variable's units: from standardised values back to the table's, and their names."""

from collections.abc import Callable
from typing import Any

import numpy as np
from pydantic import BaseModel

from nedag.dataset import Variable
from nedag.errors import NedagError
from nedag.fitted.answers import Measure, Range
from nedag.look import with_unit
from nedag.notices import listed

_FORWARD: dict[str | None, Callable[[Any], Any]] = {None: float, "log": np.log, "log1p": np.log1p}
_BACK: dict[str | None, Callable[[Any], Any]] = {"log": np.exp, "log1p": np.expm1}


class Column(BaseModel):
    """A variable and its units. `low` and `high`, its observed range, are standardised.

    So are the values that experiments gave it, in `tried`.
    """

    variable: Variable
    centre: float
    scale: float
    low: float
    high: float
    tried: list[float] = []

    @property
    def caption(self) -> str:
        """The name of the table's values, with their unit."""
        return with_unit(self.variable.title, self.variable.unit)

    @property
    def label(self) -> str:
        """The name of what `in_units` gives."""
        name, transform = self.caption, self.variable.transform
        return {None: name, "log": f"log({name})", "log1p": f"log(1 + {name})"}[transform]

    @property
    def measure(self) -> Measure:
        """What a mean of standardised values is, once it is back in the table's units."""
        return "geometric mean" if self.variable.transform else "mean"

    @property
    def level_names(self) -> list[str]:
        """Its levels. Two numbers are their own names."""
        if self.variable.kind == "binary" and not self.variable.levels:
            return [f"{end:.10g}" for end in (self.range().low, self.range().high)]
        return list(self.variable.levels)

    def chance_of(self, level: int) -> str:
        """Such as "chance that relapse is yes"."""
        return f"chance that {self.variable.title} is {self.level_names[level]}"

    def in_units(self, standardised: Any) -> Any:
        """The table's values, or their logarithms if those were learned from."""
        return self.centre + self.scale * standardised

    def in_table(self, standardised: Any) -> Any:
        """The table's values."""
        values = self.in_units(standardised)
        return _BACK[self.variable.transform](values) if self.variable.transform else values

    def range(self) -> Range:
        low, high, mean = (self._tidy(self.in_table(z)) for z in (self.low, self.high, 0))
        name, levels = self.variable.name, list(self.variable.levels)
        return Range(
            variable=name,
            low=low,
            high=high,
            mean=mean,
            levels=levels,
            measure=self.measure,
        )

    def standardised(self, value: float | str) -> float:
        """`value` is a level, or a number in the table's own units."""
        name, levels = self.variable.name, self.variable.levels
        label = value if isinstance(value, str) else f"{value:.15g}"
        if label in levels:
            return (levels.index(label) - self.centre) / self.scale
        try:
            with np.errstate(all="ignore"):
                z = (_FORWARD[self.variable.transform](float(value)) - self.centre) / self.scale
        except (ValueError, OverflowError):
            z = np.nan
        if self.variable.kind == "categorical" or (levels and np.isnan(z)):
            message = f"{name} has no level {value}. Choose from {listed(levels)}."
            raise NedagError("bad_value", message)
        if not abs(z) < 1e6:
            seen = self.range()
            raise NedagError(
                "bad_value",
                f"{name} cannot be set to {value}. Give a number near those observed, which run "
                f"from {seen.low:.4g} to {seen.high:.4g}.",
            )
        return z

    def _tidy(self, value: float) -> float:
        """Without the digits that standardising left behind."""
        if self.variable.transform:
            return round(float(f"{value:.5g}"), 12 if self.variable.transform == "log" else 5)
        return round(value, 5 - int(np.ceil(np.log10(self.scale)))) + 0.0
