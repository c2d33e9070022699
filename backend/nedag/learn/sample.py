"""The parts of a family's score that read rows: noise shape, and parents that act together."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.gp.blocks import Fit
from nedag.gp.joint import Joint, JointFit, add_joint
from nedag.learn.discrete import MOST_LEVELS, ordered_gain
from nedag.learn.families import Families, members
from nedag.learn.gaps import partial_rows
from nedag.learn.noise import gaussian, shape_credit, spread_ties
from nedag.learn.partners import partners

ROWS = 2000
JOINT_PRICE = 3.0
_CENTRES = 60
_JOINT_SCALE = 0.8
_FEWEST_ROWS = 30


@dataclass(frozen=True)
class Credit:
    """Nats on the sample, beyond the additive Gaussian score of the family's whole rows.

    joint     what the joint block gains beyond its price
    partial   what the rows that lack a parent gain
    shape     what the noise's shape gains
    partners  (promised nats, set of variables) that the residuals hint at, best first
    """

    joint: float = 0.0
    partial: float = 0.0
    shape: float = 0.0
    partners: tuple[tuple[float, int], ...] = ()


class Sample:
    """A bounded number of rows, so that these scores too stop growing with the table."""

    def __init__(self, families: Families, flexible: bool, seed: int) -> None:
        data, width = families.data, families.moments.width
        self._families, self._data, self._flexible = families, data, flexible
        self._rows = families.rows[:ROWS]
        self.scale = len(families.rows) / len(self._rows)
        self._values: Floats = data.values[self._rows].T.copy()
        self._own = data.own[self._rows].T.copy()
        self._features = np.array(
            [b.features(x, width).T for b, x in zip(data.bases, self._values, strict=True)]
        )
        self._bounded = np.tanh(self._features[:, 0] / 1.5)
        rng = np.random.default_rng(seed)
        self._offsets = [spread_ties(x, rng) for x in self._values]
        self._discrete = [len(np.unique(x[~np.isnan(x)])) <= MOST_LEVELS for x in self._values]
        self.credit = cache(self._credit)

    def _credit(self, target: int, parents: int, joint: bool) -> Credit:
        sources, own = members(parents), self._own[target]
        whole = own & self._families.whole_rows(target, sources)[: len(own)]
        if not self._data.can_have_parents[target] or whole.sum() < _FEWEST_ROWS:
            return Credit()
        kept = slice(None) if whole.all() else np.flatnonzero(whole)
        fit, everywhere = self._families.fit(target, parents), self._features[list(sources)]
        all_effects = (fit.weights[:, None, :] @ everywhere)[:, 0]
        features, effects, z = (
            everywhere[..., kept],
            all_effects[:, kept],
            self._values[target, kept],
        )
        residuals, gain = z - effects.sum(axis=0), 0.0
        if joint and len(sources) > 1:
            together = self._together(fit, sources, features, z, self._rows[kept])
            if together.gain > JOINT_PRICE:
                effects = np.vstack([effects, residuals - together.residuals])
                residuals, gain = together.residuals, together.gain - JOINT_PRICE
        if self._discrete[target]:
            score = fit.score / self.scale + gain
            shape = self._discrete_credit(sources, z, features[:, 0], effects, residuals, score)
        elif self._flexible:
            fitted = z - residuals if sources else None
            shape = shape_credit(residuals + self._offsets[target][kept], fitted)
        else:
            shape = 0.0
        partial, lacking = 0.0, own.sum() - len(z)
        if lacking:
            seen = ~np.isnan(self._values[list(sources)][:, own])
            z_own = self._values[target, own]
            partial, worth = partial_rows(z_own, all_effects[:, own], seen, whole[own])
            # A row that lacks its main parents has the noise of a variable without any.
            alone = self.credit(target, 0, False).shape / own.sum()
            shape += worth * shape / len(z) + (lacking - worth) * alone
            gain *= own.sum() / len(z)
        if not joint:
            return Credit(gain, partial, shape)
        known = features[:, :4].reshape(-1, len(z))
        hints = partners(residuals, self._bounded[:, kept], known, [target, *sources])
        return Credit(gain, partial, shape, tuple(hints))

    def _together(
        self, fit: Fit, sources: tuple[int, ...], features: Floats, z: Floats, rows: Ints
    ) -> JointFit:
        used = (fit.factors**2).sum(axis=1) * len(z) > 0.02
        additive = (fit.factors.transpose(0, 2, 1) @ features)[used].T
        points = self._data.points(rows, sources)
        block = Joint(points[:_CENTRES], _JOINT_SCALE * np.sqrt(len(sources)))
        return add_joint(additive, z, points, block)

    def _discrete_credit(
        self,
        sources: tuple[int, ...],
        z: Floats,
        lines: Floats,
        effects: Floats,
        residuals: Floats,
        score: float,
    ) -> float:
        """What an ordered response, to the fitted curves or to straight lines, adds to `score`."""
        if not sources:
            return 0.0
        curved = ordered_gain(z, np.vstack([effects, lines])) - len(sources) / 2
        curved -= gaussian(residuals) - gaussian(z)
        if any(self._data.variables[k].level_count for k in sources):
            return curved
        return max(curved, ordered_gain(z, lines) - len(sources) / 2 * np.log(len(z)) - score)
