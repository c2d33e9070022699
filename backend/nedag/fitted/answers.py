"""What a fitted model answers.

Values are in the data's units, after any logarithm. Each answer's `shown` is for people: it is in
the table's own units, and says what its numbers are.
"""

from typing import Literal

from pydantic import BaseModel

Z95 = 1.96
Measure = Literal["mean", "geometric mean", "probability"]


class Outcome(BaseModel):
    """The chance of one of the target's levels along a curve, with a 95% band."""

    level: str
    mean: list[float]
    low: list[float]
    high: list[float]


class Curve(BaseModel):
    """One edge's effect on its target, centred on 0, with a 95% band and partial residuals.

    Where the source has levels, `x` numbers them and `levels` labels them. Where the target has,
    the curve is the probability of its `level`, the points are that level's shares in bins of rows,
    and `outcomes` has the curves of three or more levels. `baseline` is where no effect lies.
    `points_group` numbers each point's condition among `groups`. `shown` is there if an end was
    logged, and `x_log` and `y_log` ask for logarithmic axes.
    """

    source: str
    target: str
    x_label: str
    y_label: str
    x: list[float]
    mean: list[float]
    low: list[float]
    high: list[float]
    levels: list[str] = []
    points_x: list[float]
    points_y: list[float]
    meaning: str
    scale: Literal["effect", "fold", "value", "probability"] = "effect"
    baseline: float | None = 0.0
    level: str | None = None
    outcomes: list[Outcome] = []
    group_label: str | None = None
    groups: list[str] = []
    points_group: list[int] = []
    x_log: bool = False
    y_log: bool = False
    shown: "Curve | None" = None


class Residuals(BaseModel):
    """Residuals against fitted values, on a sample of the rows. `baseline` is a perfect fit."""

    variable: str
    fitted: list[float]
    residuals: list[float]
    x_label: str = ""
    y_label: str = ""
    baseline: float = 0.0
    x_log: bool = False
    y_log: bool = False
    shown: "Residuals | None" = None


class Change(BaseModel):
    """An effect in the table's units, or in probability. A logged variable's is a `fold` too."""

    label: str
    measure: Measure
    before: float
    after: float
    change: float
    low: float
    high: float
    fold: float | None = None
    fold_low: float | None = None
    fold_high: float | None = None
    sentence: str


class Effect(BaseModel):
    """The mean of a downstream variable before and after, with a 95% interval for the change.

    A categorical variable has one effect a `level`, on that level's probability.
    """

    variable: str
    label: str
    before: float
    after: float
    change: float
    low: float
    high: float
    warnings: list[str] = []
    level: str | None = None
    shown: Change | None = None


class WhatIf(BaseModel):
    variable: str
    value: float | str
    effects: list[Effect]
    warnings: list[str] = []


class Range(BaseModel):
    """What a variable can be set to: one of `levels`, or a number in the table's own units.

    `measure` says what kind of mean `mean` is.
    """

    variable: str
    low: float
    high: float
    mean: float
    levels: list[str] = []
    measure: Measure = "mean"


class Stretch(BaseModel):
    """The change in an edge's target as its source goes from `start` to `end`."""

    start: str
    end: str
    rises: bool
    estimate: float
    low: float
    high: float


class Contrast(BaseModel):
    """What an edge does: one stretch, or one on each side of a turn.

    `unit` is the source's, and `measure` that of the changes.
    """

    stretches: list[Stretch]
    unit: str
    measure: str
    sentence: str


class Absence(BaseModel):
    """Why the graph has no edge from `source` to `target`."""

    source: str
    target: str
    reason: Literal[
        "reversed",
        "forbidden",
        "tiers",
        "categorical",
        "cycle",
        "explained",
        "weak",
        "fragile",
        "unobserved",
    ]
    evidence: float
    threshold: float
    message: str
