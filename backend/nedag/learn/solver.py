"""L-BFGS-B on a PyTorch objective."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from scipy.optimize import Bounds, minimize
from torch import Tensor

from nedag.arrays import Floats


@dataclass(frozen=True)
class Solution:
    x: Floats
    out_of_steps: bool


def solve(
    objective: Callable[[Tensor], Tensor],
    start: Floats,
    low: Floats,
    high: Floats,
    curvature: Floats,
    steps: int,
    tolerance: float,
) -> Solution:
    """`curvature` is a rough second derivative in each parameter. Evening it out saves steps."""
    stretch = np.sqrt(curvature)

    def value_and_gradient(x: Floats) -> tuple[float, Floats]:
        point = torch.tensor(x / stretch, dtype=torch.float64, requires_grad=True)
        value = objective(point)
        gradient = torch.autograd.grad(value, point)[0].numpy()
        if not (torch.isfinite(value) and np.isfinite(gradient).all()):
            raise FloatingPointError("The loss is not finite. This is a fault in NEDAG.")
        return value.item(), gradient / stretch

    found = minimize(
        value_and_gradient,
        start.clip(low, high) * stretch,
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(low * stretch, high * stretch),
        options={"maxiter": steps, "ftol": tolerance},
    )
    return Solution((found.x / stretch).clip(low, high), out_of_steps=found.status == 1)
