"""The posterior of a variable with levels: their chances, by a multinomial logit."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from nedag.arrays import Floats
from nedag.fitted.equation import Design
from nedag.gp.logit import log_chances, sensitivity

_LEAST = 1e-9


@dataclass(frozen=True)
class Choice:
    """`weights` is θ of `nedag.gp.logit`. Its posterior is normal, with covariance `root`·`root`ᵀ.

    `codes` holds the value that stands for each level in a standardised row.
    """

    design: Design
    codes: Floats
    contrasts: Floats
    weights: Floats
    root: Floats

    def chances(self, values: Floats, weights: Floats | None = None) -> Floats:
        """(rows, levels), from `values` of (rows, all variables)."""
        return self.chances_at(self.design.features(values[:, self.design.sources]), weights)

    def levels(self, values: Floats) -> Floats:
        """One-hot (rows, levels), from the variable's own values."""
        nearest = np.abs(values[:, None] - self.codes).argmin(axis=1)
        return 1.0 * (nearest[:, None] == np.arange(len(self.codes)))

    def effect(self, values: Floats, source: int, x: Floats, z: float) -> Floats:
        """(3, levels, x): the rows' mean chances with one parent set to x, and a band about them.

        The band reaches `z` standard errors each way in the log odds, so it stays within 0 and 1.
        """
        parents, rows = np.tile(values[:, self.design.sources], (len(x), 1)), len(values)
        parents[:, self.design.sources.index(source)] = np.repeat(x, rows)
        features = self.design.features(parents)
        chances, sizes = self.chances_at(features), np.full(rows, 1 / rows)
        chances = chances.reshape(len(x), rows, -1)
        errors = [
            np.linalg.norm(sensitivity(own, self.contrasts, found, sizes) @ self.root, axis=1)
            for own, found in zip(features.reshape(len(x), rows, -1), chances, strict=True)
        ]
        mean = chances.mean(axis=1).T.clip(_LEAST, 1 - _LEAST)
        reach = z * np.transpose(errors) / (mean * (1 - mean))
        return np.stack([mean, expit(logit(mean) - reach), expit(logit(mean) + reach)])

    def chances_at(self, features: Floats, weights: Floats | None = None) -> Floats:
        """(rows, levels), from the rows' features."""
        theta = self.weights if weights is None else weights
        return np.exp(log_chances(features, self.contrasts, theta))
