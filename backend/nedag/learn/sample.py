"""The parts of a family's score that read rows: noise shape, and parents that act together."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from nedag.arrays import Bools, Floats, Ints
from nedag.gp.joint import Joint, JointFit, add_joint
from nedag.learn.discrete import has_few_values, is_tied, ordered_gain
from nedag.learn.families import Families, members
from nedag.learn.gaps import partial_rows
from nedag.learn.noise import gaussian, shape_credit, spread_ties
from nedag.learn.partners import partners

ROWS = 2000
JOINT_PRICE = 3.0
_CENTRES = 60
_JOINT_SCALE = 0.8
_FEWEST_ROWS = 30  # for a density or a joint block
_SAMPLING_ERROR = 6.0  # nats on the sample, which scaling up multiplies
_ORDERED_ERROR = 0.02  # nats a row that an ordered model may lose on a count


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
        self._few = [has_few_values(x) for x in self._values]
        self._tied = [is_tied(x) for x in self._values]
        self.credit, self.joint_gain = cache(self._credit), cache(self._joint_gain)
        self._together = lru_cache(256)(self._fit_together)

    def doubt(self, source: int, target: int) -> float:
        """The nats by which the credits may flatter this edge against its reverse."""
        ends = (source, target)
        credited = any(self._tied[k] or self.credit(k, 0, False).shape > 0 for k in ends)
        doubt = credited * _SAMPLING_ERROR * np.sqrt(self.scale * (self.scale - 1))
        if self._tied[source] and self._data.variables[source].kind == "numeric":
            doubt += _ORDERED_ERROR * self._data.shared_rows[source, target]
        return doubt

    def _whole(self, target: int, parents: int) -> Bools:
        own = self._own[target]
        return own & self._families.whole_rows(target, members(parents))[: len(own)]

    def _joint_gain(self, target: int, parents: int) -> float:
        """`Credit.joint` alone, which is all that pruning asks of most families."""
        if (together := self._together(target, parents)) is None:
            return 0.0
        return (together.gain - JOINT_PRICE) * (self._own[target].sum() / len(together.residuals))

    def _credit(self, target: int, parents: int, joint: bool) -> Credit:
        sources, own, whole = members(parents), self._own[target], self._whole(target, parents)
        if not self._data.can_have_parents[target] or whole.sum() < 5:
            return Credit()
        kept = slice(None) if whole.all() else np.flatnonzero(whole)
        fit, everywhere = self._families.fit(target, parents), self._features[list(sources)]
        all_effects = (fit.weights[:, None, :] @ everywhere)[:, 0]
        features, effects = everywhere[..., kept], all_effects[:, kept]
        z = self._values[target, kept]
        residuals, gain = z - effects.sum(axis=0), 0.0
        score = gaussian(residuals) - gaussian(z) - fit.complexity / self.scale
        joint = joint and len(z) >= _FEWEST_ROWS
        if joint and (together := self._together(target, parents)):
            effects = np.vstack([effects, residuals - together.residuals])
            residuals, gain = together.residuals, together.gain - JOINT_PRICE
        shape = self._density(target, kept, residuals, z - residuals)
        if self._tied[target]:
            # Both are measured from a variable without parents, where ties earn nothing.
            lines = features[:, 0]
            ordered = self._ordered(sources, z, lines, effects, residuals, score + gain)
            shape -= self._density(target, kept, z, 0 * z)
            shape = ordered if self._few[target] else max(ordered, shape)
        partial, lacking = 0.0, own.sum() - len(z)
        if lacking:
            seen = ~np.isnan(self._values[list(sources)][:, own])
            z_own = self._values[target, own]
            partial, worth = partial_rows(z_own, all_effects[:, own], seen, whole[own])
            # A row that lacks its main parents has the noise of a variable without any.
            alone = self.credit(target, 0, False).shape / own.sum()
            shape += worth * shape / len(z) + (lacking - worth) * alone
        if not joint:
            return Credit(0.0, partial, shape)
        known = features[:, :4].reshape(-1, len(z))
        hints = partners(residuals, self._bounded[:, kept], known, [target, *sources])
        return Credit(self.joint_gain(target, parents), partial, shape, tuple(hints))

    def _fit_together(self, target: int, parents: int) -> JointFit | None:
        """None unless the joint block is worth its price."""
        sources, whole = members(parents), self._whole(target, parents)
        if len(sources) < 2 or whole.sum() < _FEWEST_ROWS:
            return None
        kept = slice(None) if whole.all() else np.flatnonzero(whole)
        fit, z = self._families.fit(target, parents), self._values[target, kept]
        features = self._features[list(sources)][..., kept]
        used = (fit.factors**2).sum(axis=1) * len(z) > 0.02
        additive = (fit.factors.transpose(0, 2, 1) @ features)[used].T
        points = self._data.points(self._rows[kept], sources)
        block = Joint(points[:_CENTRES], _JOINT_SCALE * np.sqrt(len(sources)))
        together = add_joint(additive, z, points, block)
        return together if together.gain > JOINT_PRICE else None

    def _density(self, target: int, kept: Ints | slice, residuals: Floats, fitted: Floats) -> float:
        if not self._flexible or self._few[target] or len(residuals) < _FEWEST_ROWS:
            return 0.0
        return shape_credit(residuals + self._offsets[target][kept], fitted)

    def _ordered(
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
        complexity = len(sources) / 2 * np.log(len(z) * self.scale) / self.scale
        return max(curved, ordered_gain(z, lines) - complexity - score)
