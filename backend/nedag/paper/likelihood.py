"""The interface that the fast and the exact likelihood share."""

from typing import Protocol

from nedag.arrays import Floats


class Likelihood(Protocol):
    """The negative log marginal likelihood of several variables, each given its parents.

    The constant mean is integrated out, and the term in log 2π is left out. A categorical variable
    is a few columns that share their kernel and their noise.
    """

    def __call__(
        self, strength: Floats, log_lengthscale: Floats, log_noise: Floats
    ) -> tuple[Floats, Floats]:
        """One loss a variable, and the gradient of their sum in the three arguments, joined.

        `strength` (σ/ℓ) and `log_lengthscale` have one entry an edge, variable after variable.
        `log_noise` is each variable's log noise variance.
        """
        ...
