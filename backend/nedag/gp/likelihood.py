"""The interface that the fast and the exact likelihood share."""

from typing import Protocol

from torch import Tensor


class Likelihood(Protocol):
    """The negative log marginal likelihood of several variables, each given its parents.

    The constant mean is integrated out, and the term in log 2π is left out.
    """

    def __call__(self, strength: Tensor, log_lengthscale: Tensor, log_noise: Tensor) -> Tensor:
        """One loss a variable, differentiable in every argument.

        `strength` (σ/ℓ) and `log_lengthscale` have one entry an edge, variable after variable.
        `log_noise` is each variable's log noise variance.
        """
        ...
