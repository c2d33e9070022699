"""A variable's residuals against its fitted values."""

import numpy as np

from nedag.fitted.answers import Residuals
from nedag.fitted.curves import POINTS
from nedag.fitted.state import State


def residuals(state: State, target: int) -> Residuals:
    """A logged variable's are also shown as ratios, and a yes/no one's in probability."""
    column, name = state.columns[target], state.names[target]
    if column.variable.kind == "categorical":
        return Residuals(variable=name, fitted=[], residuals=[])
    rows = np.flatnonzero(~np.isnan(state.residuals[:, target]))[:POINTS]
    errors = state.residuals[rows, target]
    fitted = state.sample[rows, target] - errors
    found = Residuals(
        variable=name,
        fitted=column.in_units(fitted).tolist(),
        residuals=(column.scale * errors).tolist(),
        x_label=f"Fitted {column.label}",
        y_label="Observed − fitted",
    )
    if column.variable.kind == "binary":
        span = column.high - column.low or 1.0
        found.shown = Residuals(
            variable=name,
            fitted=((fitted - column.low) / span).tolist(),
            residuals=(errors / span).tolist(),
            x_label=f"Fitted {column.chance_of(1)}",
            y_label="Outcome (0 or 1) − fitted chance",
        )
    elif column.variable.transform:
        plain = column.variable.transform == "log"
        found.shown = Residuals(
            variable=name,
            fitted=column.in_table(fitted).tolist(),
            residuals=np.exp(found.residuals).tolist(),
            x_label=f"Fitted {column.caption}",
            y_label="Observed ÷ fitted" if plain else "(1 + observed) ÷ (1 + fitted)",
            baseline=1.0,
            x_log=plain,
            y_log=True,
        )
    return found
