"""Fit a yes/no or categorical variable: a multinomial logit on its parents' curves."""

from dataclasses import dataclass, replace

import numpy as np

from nedag.arrays import Floats, Ints
from nedag.model.additive import Priors
from nedag.model.cells import Cells, cells_of
from nedag.model.data import Data
from nedag.model.equation import Design, Logit
from nedag.model.joint import JOINT_PRICE, Joint
from nedag.model.logit import Mode, held_out_chances, laplace
from nedag.model.logit_priors import contrasts_for, settle_logit
from nedag.model.posterior import SAMPLE_ROWS, Posterior
from nedag.model.roots import inverse_root
from nedag.model.terms import leading, on_grid, term_of

_WIDTH = 8  # levels say less than numbers do, so their curves are coarser
_MOST_WEIGHTS = 240
_WORK = 5e7  # cells times weights squared
_CENTRES = 60
_JOINT_SCALE = 0.9


@dataclass(frozen=True)
class Chosen:
    """`nats` is what the family loses without each parent."""

    nats: Floats
    lengthscales: Floats
    posterior: Posterior


def fit_choice(
    data: Data, target: int, parents: tuple[int, ...], interact: bool, rows: Ints
) -> Chosen:
    """Parents that all have levels are always offered their joint cells, which cost little."""
    bases = [data.bases[k] for k in parents]
    priors = [b.priors if b.kind == "categorical" else b.priors.coarse(_WIDTH) for b in bases]
    widths = [own.factors.shape[1] for own in priors]
    levels = max(data.variables[target].level_count, 2)
    count = min(levels - 1, max(2, _MOST_WEIGHTS // sum(widths)))
    most = max(SAMPLE_ROWS, int(_WORK / (levels + count * sum(widths)) ** 2))
    cells = cells_of(data, target, parents, rows, most)
    stencils = [data.bases[k].stencil(data.values[cells.examples, k]) for k in parents]
    basic = [s.times(b.table[:, :m]) for s, b, m in zip(stencils, bases, widths, strict=True)]
    contrasts = contrasts_for(np.hstack(basic), cells.counts, count)

    def together(own: tuple[int, ...], amplitude: float) -> tuple[Joint, Floats]:
        points, scale = data.points(cells.examples, own), _JOINT_SCALE * np.sqrt(len(parents))
        commonest = points[np.argsort(-cells.counts.sum(axis=1), kind="stable")]
        joint = Joint.among(commonest, scale, min(_CENTRES, _MOST_WEIGHTS // count))
        joint = replace(joint, amplitude=amplitude)
        return joint, joint.features(points) @ joint.root()

    blocks, mode = settle_logit(basic, priors, contrasts, cells.counts)
    joint, extra = None, []
    if len(parents) > 1 and (interact or all(b.kind != "numeric" for b in bases)):
        shared = together(parents, 1.0)[1]
        priors.append(Priors.of([np.eye(shared.shape[1])]))
        tried, other = settle_logit([*basic, shared], priors, contrasts, cells.counts, blocks)
        if other.score > mode.score + JOINT_PRICE:
            blocks, (joint, shared) = tried[:-1], together(parents, tried[-1].amplitude)
            extra = [shared]
    terms = tuple(
        leading(term_of(k, basis, block.amplitude, block.lengthscale), basis, _WIDTH)
        for k, basis, block in zip(parents, bases, blocks, strict=True)
    )
    own = [s.times(on_grid(t, b)) for s, t, b in zip(stencils, terms, bases, strict=True)]
    features = np.hstack([*own, *extra])
    mode, nats = laplace(features, contrasts, cells.counts), np.zeros(len(parents))
    for place in range(len(parents)):
        rest = [features[:, :0], *own[:place], *own[place + 1 :]]
        if joint is not None:
            rest.append(together(parents[:place] + parents[place + 1 :], joint.amplitude)[1])
        nats[place] = mode.score - laplace(np.hstack(rest), contrasts, cells.counts).score
    design = Design.of(terms, joint)
    choice = Logit(design, cells.codes, contrasts, mode.theta, inverse_root(mode.precision))
    fitted = _posterior(choice, mode, features, cells, rows, data.variables[target].level_count > 0)
    lengthscales = np.array([block.lengthscale for block in blocks])
    return Chosen(nats * len(rows) / len(cells.cell), lengthscales, fitted)


def _posterior(
    choice: Logit, mode: Mode, features: Floats, cells: Cells, rows: Ints, categorical: bool
) -> Posterior:
    """R² is the share of the levels' squared errors that the chances remove."""
    cell, level = cells.cell[:SAMPLE_ROWS], cells.level[:SAMPLE_ROWS]
    seen, chances = np.eye(len(cells.codes))[level], mode.chances[cell]
    held_out = held_out_chances(features, choice.contrasts, mode.chances, choice.root, cell, seen)
    total = seen.var(axis=0).sum() * len(seen) or 1.0
    unexplained, unforeseen = (((seen - own) ** 2).sum() / total for own in (chances, held_out))
    residuals = cells.codes[level] - (0 if categorical else chances @ cells.codes)
    return Posterior(
        choice, rows[: len(cell)], residuals, unexplained, 1 - unexplained, 1 - unforeseen
    )
