"""L-BFGS-B, on parameters of very different curvature."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import Bounds, minimize

from nedag.arrays import Floats


@dataclass(frozen=True)
class Solution:
    x: Floats
    out_of_steps: bool


def solve(
    objective: Callable[[Floats], tuple[float, Floats]],
    start: Floats,
    low: Floats,
    high: Floats,
    curvature: Floats,
    steps: int,
    tolerance: float,
) -> Solution:
    """`objective` gives a value and its gradient.

    `curvature` is a rough second derivative in each parameter. Evening it out saves steps.
    """
    stretch = np.sqrt(curvature)

    def stretched(x: Floats) -> tuple[float, Floats]:
        value, gradient = objective(x / stretch)
        if not (np.isfinite(value) and np.isfinite(gradient).all()):
            raise FloatingPointError("The loss is not finite. This is a fault in NEDAG.")
        return value, gradient / stretch

    found = minimize(
        stretched,
        start.clip(low, high) * stretch,
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(low * stretch, high * stretch),
        options={"maxiter": steps, "maxfun": 2 * steps, "ftol": tolerance},
    )
    return Solution((found.x / stretch).clip(low, high), out_of_steps=found.status == 1)
