"""What each parent is worth to a numeric variable, with its best length scale and amplitude."""

from dataclasses import dataclass, replace

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.model.additive import LEAST_NOISE, STEEPEST, Block, settle
from nedag.model.amplitude import best_amplitudes
from nedag.model.data import Data
from nedag.model.joint import JOINT_PRICE, Joint
from nedag.model.roots import projected
from nedag.model.sums import centred, centred_gram, values_of

JOINT_ROWS = 10_000
_FIRST_ROWS = 1500
_BEYOND_DOUBT = 20.0  # nats on the first rows
_CENTRES = 160
_JOINT_SCALES = (0.5, 0.9, 1.6)


@dataclass(frozen=True)
class Weighed:
    """`nats` is what the family loses without each parent; `joint` is set if they interact."""

    nats: Floats
    blocks: list[Block]
    joint: Joint | None = None


def weigh(data: Data, target: int, parents: tuple[int, ...], interact: bool, rows: Ints) -> Weighed:
    """With `interact`, the joint block stays if it gains more than its price."""
    bases = [data.bases[k] for k in parents]
    gram = gram_of(data, target, parents, [basis.table for basis in bases], rows)[0]
    blocks = settle(gram, [basis.priors for basis in bases], len(rows))
    additive = Weighed(np.array([block.gain for block in blocks]), blocks)
    if not interact or len(parents) < 2:
        return additive
    first = _Together(data, target, parents, blocks, rows[:_FIRST_ROWS])
    options = [first.score(parents, scale * np.sqrt(len(parents))) for scale in _JOINT_SCALES]
    _, scale, joint = max(options, key=lambda option: option[0])
    nats = np.zeros(len(parents))
    # A bounded number of rows settles the clear cases, and their evidence is scaled up to all.
    for count in sorted({min(len(rows), _FIRST_ROWS), min(len(rows), JOINT_ROWS)}):
        own = (
            first
            if count <= _FIRST_ROWS
            else _Together(data, target, parents, blocks, rows[:count])
        )
        score, _, joint = own.score(parents, scale)
        if joint is None:
            continue
        for place in np.flatnonzero(nats < _BEYOND_DOUBT * len(rows) / _FIRST_ROWS).tolist():
            rest = parents[:place] + parents[place + 1 :]
            nats[place] = (score - own.score(rest, scale)[0]) * len(rows) / count
    return additive if joint is None else Weighed(nats, blocks, joint)


def gram_of(
    data: Data, target: int, parents: tuple[int, ...], tables: list[Floats], rows: Ints
) -> tuple[Floats, Floats]:
    """The centred Gram matrix of the target, then of each parent's `tables`, and their means."""
    stencils = [data.bases[k].stencil(data.values[:, k][rows]) for k in parents]
    own = values_of(data.values[:, target][rows])
    return centred_gram([own[0], *stencils], [own[1], *tables])


class _Together:
    """Scores of some of a family's parents, at fixed additive priors, with a joint block."""

    def __init__(
        self, data: Data, target: int, parents: tuple[int, ...], blocks: list[Block], rows: Ints
    ) -> None:
        self._data, self._rows, self._z = data, rows, data.values[rows, target, None]
        self._features = {}
        for k, block in zip(parents, blocks, strict=True):
            used = (block.factor**2).sum(axis=0) * len(rows) > 0.02
            table = data.bases[k].table @ block.factor[:, used]
            self._features[k] = data.bases[k].stencil(data.values[rows, k]).times(table)

    def score(self, parents: tuple[int, ...], scale: float) -> tuple[float, float, Joint | None]:
        """The log marginal likelihood, the length scale as given, and the block if it pays."""
        columns, joint = [self._features[k] for k in parents], None
        size, rows = sum(own.shape[1] for own in columns), len(self._rows)
        columns.append(self._z)
        if len(parents) > 1:
            points = self._data.points(self._rows, parents)
            joint = Joint.among(points, scale, _CENTRES)
            columns.append(joint.features(points))
        gram = centred(np.hstack(columns))[0]
        inner = gram[:size, :size].copy()
        view = projected(gram[size:, size:], gram[:size, size:], inner).copy()
        view[0, 0] = max(view[0, 0], 0.0) + LEAST_NOISE * gram[size, size] + 1e-12
        score = -0.5 * ((rows - 1) * np.log(view[0, 0]) + np.linalg.slogdet(inner)[1])
        if joint is None:
            return score, scale, None
        root = joint.root()
        view[1:] = root.T @ view[1:]
        view[:, 1:] = view[:, 1:] @ root
        ranks = np.array([len(root)], dtype=np.int64)
        gain, log_amplitude = best_amplitudes(view[None], ranks, float(rows), STEEPEST)[0]
        if gain <= JOINT_PRICE:
            return score, scale, None
        return score + gain - JOINT_PRICE, scale, replace(joint, amplitude=np.exp(log_amplitude))
