"""The parts of a family's score that read rows: noise shape, and parents that act together."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from nedag.arrays import Bools, Floats
from nedag.gp.joint import Joint, add_joint
from nedag.learn.families import Families, members
from nedag.learn.noise import binary_credit, continuous_credit, spread_ties
from nedag.learn.partners import partners

ROWS = 2000
JOINT_PRICE = 3.0
_CENTRES = 60
_JOINT_SCALE = 0.8
_STRONG_HINT = 20.0
_FEWEST_ROWS = 30


@dataclass(frozen=True)
class Credit:
    """Nats on the sample: what the joint block gains beyond its price, and the noise's shape.

    `partners` are sets of variables that the residuals hint at, most promising first.
    """

    joint: float = 0.0
    shape: float = 0.0
    partners: tuple[int, ...] = ()
    strong_hint: bool = False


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
        self._bounded = np.tanh(self._features[:, 0] / 1.5)
        self.credit = cache(self._credit)

    def _credit(self, target: int, parents: int, joint: bool) -> Credit:
        sources = members(parents)
        if not self._data.can_have_parents[target] or not (joint or self._flexible):
            return Credit()
        fit, features = self._families.fit(target, parents), self._features[list(sources)]
        z, stretch = self._values[target], 1.0
        kept: Bools | slice = slice(None)
        if not self._whole:
            kept = self._own[target] & self._seen[list(sources)].all(axis=0)
            features, z = features[..., kept], z[kept]
            stretch = self._own[target].sum() / max(len(z), 1)
        if len(z) < _FEWEST_ROWS:
            return Credit()
        effects = (fit.weights[:, None, :] @ features)[:, 0]
        residuals, gain = z - effects.sum(axis=0), 0.0
        if joint and len(sources) > 1:
            used = (fit.factors**2).sum(axis=1) * len(z) > 0.02
            additive = (fit.factors.transpose(0, 2, 1) @ features)[used].T
            points = self._data.points(self._rows[kept], sources)
            block = Joint(points[:_CENTRES], _JOINT_SCALE * np.sqrt(len(sources)))
            together = add_joint(additive, z, points, block)
            if together.gain > JOINT_PRICE:
                effects = np.vstack([effects, residuals - together.residuals])
                residuals, gain = together.residuals, together.gain - JOINT_PRICE
        shape = self._shape(target, z, effects, residuals, self._offsets[target][kept])
        if not joint:
            return Credit(0.0, shape * stretch)
        known = features[:, :4].reshape(-1, len(z))
        hints = partners(residuals, self._bounded[:, kept], known, [target, *sources])
        strong = bool(hints) and hints[0][0] > _STRONG_HINT
        return Credit(gain * stretch, shape * stretch, tuple(hint for _, hint in hints), strong)

    def _shape(
        self, target: int, z: Floats, effects: Floats, residuals: Floats, offsets: Floats
    ) -> float:
        if not self._flexible:
            return 0.0
        if self._data.variables[target].kind == "binary":
            return binary_credit(z, effects, residuals)
        return continuous_credit(residuals + offsets, z - residuals if len(effects) else None)
