"""The parts of a family's score that read rows: noise shape, and parents that act together."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from nedag.arrays import Bools, Floats
from nedag.gp.joint import Joint, add_joint
from nedag.learn.families import Families, members
from nedag.learn.noise import binary_credit, density_credit, spread_ties

ROWS = 2000
JOINT_PRICE = 3.0
_CENTRES = 60
_FEWEST_ROWS = 30


@dataclass(frozen=True)
class Credit:
    """Nats on the sample: what the joint block gains beyond its price, and the noise's shape."""

    joint: float
    shape: float


class Sample:
    """A bounded number of rows, so that these scores too stop growing with the table."""

    def __init__(self, families: Families, flexible: bool, seed: int) -> None:
        data, width = families.data, families.moments.width
        self._families, self._data, self._flexible = families, data, flexible
        self._rows = families.rows[:ROWS]
        self.scale = len(families.rows) / len(self._rows)
        values, rng = data.values[self._rows], np.random.default_rng(seed)
        self._values: Floats = values.T.copy()
        self._own: Bools = data.own[self._rows].T.copy()
        self._seen: Bools = ~np.isnan(self._values)
        self._whole = bool(self._own.all())
        self._features = np.array(
            [b.features(x, width).T for b, x in zip(data.bases, self._values, strict=True)]
        )
        self._offsets = [spread_ties(x, rng) for x in self._values]
        self.credit = cache(self._credit)

    def _credit(self, target: int, parents: int, joint: bool) -> Credit:
        sources = members(parents)
        joint = joint and len(sources) > 1
        if not self._data.can_have_parents[target] or not (joint or self._flexible):
            return Credit(0.0, 0.0)
        fit, features = self._families.fit(target, parents), self._features[list(sources)]
        z, offsets, rows, stretch = self._values[target], self._offsets[target], self._rows, 1.0
        if not self._whole:
            kept = self._own[target] & self._seen[list(sources)].all(axis=0)
            features, z, offsets, rows = features[..., kept], z[kept], offsets[kept], rows[kept]
            stretch = self._own[target].sum() / max(len(z), 1)
        if len(z) < _FEWEST_ROWS:
            return Credit(0.0, 0.0)
        effects = (fit.weights[:, None, :] @ features)[:, 0]
        residuals, gain = z - effects.sum(axis=0), 0.0
        if joint:
            used = (fit.factors**2).sum(axis=1) * len(z) > 0.02
            additive = (fit.factors.transpose(0, 2, 1) @ features)[used].T
            points = self._data.points(rows, sources)
            block = Joint(points[:_CENTRES], 0.8 * np.sqrt(len(sources)))
            together = add_joint(additive, z, points, block)
            if together.gain > JOINT_PRICE:
                effects = np.vstack([effects, residuals - together.residuals])
                residuals, gain = together.residuals, together.gain - JOINT_PRICE
        return Credit(gain * stretch, self._shape(target, z, effects, residuals, offsets) * stretch)

    def _shape(
        self, target: int, z: Floats, effects: Floats, residuals: Floats, offsets: Floats
    ) -> float:
        if not self._flexible:
            return 0.0
        if self._data.variables[target].kind == "binary":
            return binary_credit(z, effects, residuals)
        return density_credit(residuals + offsets)
