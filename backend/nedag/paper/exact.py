"""The exact likelihood, in GPyTorch. Its cost grows with the cube of the rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import gpytorch
import numpy as np
import torch
from torch import Tensor
from torch.func import functional_call
from torch.utils.checkpoint import checkpoint

from nedag.arrays import Floats, Ints
from nedag.dataset import VariableKind


@dataclass(frozen=True)
class Rows:
    """The rows that count, a variable's columns in those, and its parents' values in all rows."""

    kept: Ints
    target: Floats
    parents: Floats
    kinds: Sequence[VariableKind]


class _Rbf(gpytorch.Module):
    def __init__(self) -> None:
        super().__init__()
        by_logarithm = gpytorch.constraints.Positive(torch.exp, torch.log)
        self.kernel = gpytorch.kernels.RBFKernel(lengthscale_constraint=by_logarithm).double()

    def forward(self, x: Tensor) -> Tensor:
        return self.kernel.forward(x[:, None], x[:, None])


class ExactLikelihood:
    def __init__(self, variables: Sequence[Rows]) -> None:
        self._variables = variables
        self._rbf = _Rbf()

    def __call__(
        self, strength: Floats, log_lengthscale: Floats, log_noise: Floats
    ) -> tuple[Floats, Floats]:
        at = [torch.tensor(x, requires_grad=True) for x in (strength, log_lengthscale, log_noise)]
        with torch.enable_grad():
            losses = self._losses(*at)
            losses.sum().backward()
        parts = [np.zeros(len(x)) if x.grad is None else x.grad.numpy() for x in at]
        return losses.detach().numpy(), np.concatenate(parts)

    def _losses(self, strength: Tensor, log_lengthscale: Tensor, log_noise: Tensor) -> Tensor:
        counts = [len(rows.kinds) for rows in self._variables]
        parts = (self._variables, strength.split(counts), log_lengthscale.split(counts), log_noise)
        # Recomputing for the gradient keeps only one variable's n × n matrices in memory.
        return torch.stack(
            [checkpoint(self._loss, *own, use_reentrant=False) for own in zip(*parts, strict=True)]
        )

    def _loss(self, rows: Rows, strength: Tensor, log_scale: Tensor, log_noise: Tensor) -> Tensor:
        kept, z, n = torch.tensor(rows.kept), torch.tensor(rows.target.T), len(rows.kept)
        signal = torch.zeros(n, n, dtype=torch.float64)
        for k, kind in enumerate(rows.kinds):
            x = torch.tensor(rows.parents[:, k])
            kernel = checkpoint(self._kernel, x, kind, log_scale[k], use_reentrant=False)
            signal = signal + strength[k] ** 2 * kernel[kept[:, None], kept]
        covariance = _centred(signal) + log_noise.exp() * torch.eye(n, dtype=torch.float64)
        with gpytorch.settings.fast_computations(False, False, False):
            normal = gpytorch.distributions.MultivariateNormal(z.new_zeros(n), covariance)
            density = normal.log_prob(z - z.mean(dim=1, keepdim=True)).sum()
        # Centring leaves the constant direction with noise alone; it is no observation.
        return -density - 0.5 * len(z) * (log_noise + n * math.log(2 * math.pi))

    def _kernel(self, x: Tensor, kind: VariableKind, log_scale: Tensor) -> Tensor:
        """The kernel at σ/ℓ = 1. A row whose value is missing takes no part in it."""
        seen = torch.nonzero(~x.isnan())[:, 0]
        known = x[seen]
        if kind == "categorical":
            kernel = (known[:, None] == known).double()
        elif kind == "binary":
            kernel = known[:, None] * known
        else:
            parameters = {"kernel.raw_lengthscale": log_scale.view(1, 1)}
            kernel = (functional_call(self._rbf, parameters, (known,)) - 1) * (2 * log_scale).exp()
        if len(seen) == len(x):
            return kernel
        return x.new_zeros(len(x), len(x)).index_put((seen[:, None], seen), _centred(kernel))


def _centred(kernel: Tensor) -> Tensor:
    means = kernel.mean(dim=0)
    return kernel - means - means[:, None] + means.mean()
