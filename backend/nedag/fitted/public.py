"""A fitted model for files that people publish: nothing that it shows rests on one row."""

from dataclasses import replace

import numpy as np

from nedag.arrays import Floats
from nedag.fitted.answers import Curve, Residuals
from nedag.fitted.column import Column
from nedag.fitted.model import FittedModel

FEWEST_ROWS = 5


class PublicModel(FittedModel):
    """Its dots are means of several rows, its curves stop short of the extremes, and it names
    neither rare levels nor the subjects and batches of the rows."""

    def __init__(self, model: FittedModel) -> None:
        state = model._state
        columns = [_column(*each) for each in zip(state.columns, state.sample.T, strict=True)]
        super().__init__(replace(state, columns=columns))

    def curve(self, source: str, target: str) -> Curve:
        """As it is shown."""
        curve = super().curve(source, target)
        curve = (curve.shown or curve).model_copy(update=_NO_GROUPS)
        if curve.scale != "probability":  # Those dots are shares already.
            x, y = _pooled(
                curve.points_x, curve.points_y, by_value=len(curve.x) <= 2 or bool(curve.levels)
            )
            curve.points_x, curve.points_y = x, y
        return curve

    def residuals(self, variable: str) -> Residuals:
        """As they are shown."""
        found = super().residuals(variable)
        found = found.shown or found
        found.fitted, found.residuals = _pooled(found.fitted, found.residuals, by_value=False)
        return found


_NO_GROUPS: dict[str, object] = {"group_label": None, "groups": [], "points_group": []}


def _column(column: Column, sample: Floats) -> Column:
    variable, x = column.variable, np.sort(sample[~np.isnan(sample)])
    if variable.levels:
        codes = column.in_units(x).round()
        levels = tuple(
            level if (codes == at).sum() >= FEWEST_ROWS else f"rare level {at + 1}"
            for at, level in enumerate(variable.levels)
        )
        return column.model_copy(update={"variable": replace(variable, levels=levels)})
    if variable.kind != "numeric" or not len(x):
        return column
    return column.model_copy(
        update={"low": x[:FEWEST_ROWS].mean(), "high": x[-FEWEST_ROWS:].mean()}
    )


def _pooled(xs: list[float], ys: list[float], by_value: bool) -> tuple[list[float], list[float]]:
    """The means of neighbouring points, which keep the shape of their cloud."""
    points = np.column_stack([xs, ys])[np.argsort(xs, kind="stable")]
    if by_value:
        strips = np.split(points, np.flatnonzero(np.diff(points[:, 0])) + 1)
    else:
        strips = np.array_split(points, max(round(np.sqrt(len(points) / FEWEST_ROWS)), 1))
    means = [
        group.mean(axis=0)
        for strip in strips
        if len(strip) >= FEWEST_ROWS
        for group in np.array_split(strip[np.argsort(strip[:, 1])], len(strip) // FEWEST_ROWS)
    ]
    return [float(x) for x, _ in means], [float(y) for _, y in means]
