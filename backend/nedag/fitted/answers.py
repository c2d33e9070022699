"""What a fitted model answers. Values are in the data's units, after any logarithm."""

from typing import Literal

from pydantic import BaseModel


class Curve(BaseModel):
    """One edge's effect on its target, centred on 0, with a 95% band and partial residuals.

    Where the source has levels, `x` numbers them and `levels` labels them.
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


class Residuals(BaseModel):
    """Residuals against fitted values, on a sample of the rows."""

    variable: str
    fitted: list[float]
    residuals: list[float]


class Effect(BaseModel):
    """The mean of a downstream variable before and after, with a 95% interval for the change."""

    variable: str
    label: str
    before: float
    after: float
    change: float
    low: float
    high: float
    warnings: list[str] = []


class WhatIf(BaseModel):
    variable: str
    value: float | str
    effects: list[Effect]
    warnings: list[str] = []


class Range(BaseModel):
    """What a variable can be set to: one of `levels`, or a number in the table's own units."""

    variable: str
    low: float
    high: float
    mean: float
    levels: list[str] = []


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
