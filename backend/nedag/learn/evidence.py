"""What each parent is worth to a settled family, on the rows that have the whole family."""

from dataclasses import dataclass

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.gp.blocks import Fit, Priors
from nedag.gp.joint import Joint, add_joint
from nedag.learn.prepare import Data
from nedag.learn.sample import JOINT_PRICE

JOINT_ROWS = 10_000
_WIDTH = 32
_LENGTHSCALES = (0.25, 0.4, 0.65, 1.0, 1.4, 2.0)
_CENTRES = 160
_JOINT_SCALES = (0.5, 0.9, 1.6)


@dataclass(frozen=True)
class Evidence:
    """`nats` is what the family loses without each parent; `joint` is set if they interact."""

    nats: Floats
    joint: Joint | None = None


class Judge:
    def __init__(self, data: Data) -> None:
        self.data, self.width = data, data.width(_WIDTH)
        self.priors = Priors(data.bases, _LENGTHSCALES, self.width)

    def fit(self, target: int, parents: tuple[int, ...], rows: Ints) -> Fit:
        regression = self.data.regression(target, parents, rows, self.width)
        return self.priors.fit(parents, regression, sweeps=2)

    def evidence(
        self, target: int, parents: tuple[int, ...], may_interact: bool, rows: Ints | None = None
    ) -> Evidence:
        if rows is None:
            rows = self.data.family_rows(target, parents)
        if may_interact and len(parents) > 1:
            some = rows[:JOINT_ROWS]
            fit = self.fit(target, parents, some)
            scales = np.sqrt(len(parents)) * np.array(_JOINT_SCALES)
            options = [self._joint(target, parents, some, fit, scale) for scale in scales]
            gain, joint = max(options, key=lambda option: option[0])
            if gain > 0:
                nats = []
                for k in parents:
                    rest = tuple(other for other in parents if other != k)
                    without = self.fit(target, rest, some)
                    kept = self._joint(target, rest, some, without, joint.lengthscale)[0]
                    nats.append(fit.score + gain - without.score - kept)
                return Evidence(np.array(nats), joint)
        return Evidence(self.fit(target, parents, rows).gains)

    def _joint(
        self, target: int, parents: tuple[int, ...], rows: Ints, fit: Fit, lengthscale: float
    ) -> tuple[float, Joint]:
        data = self.data
        points = data.points(rows, parents)
        block = Joint(points[:_CENTRES], lengthscale)
        if len(parents) < 2:
            return 0.0, block
        blocks = [
            data.bases[k].features(data.values[rows, k], self.width) @ f[:, f.any(axis=0)]
            for k, f in zip(parents, fit.factors, strict=True)
        ]
        found = add_joint(np.hstack(blocks), data.values[rows, target], points, block)
        return max(0.0, found.gain - JOINT_PRICE), found.joint
